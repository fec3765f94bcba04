//! Resolves the names in an expression, and gives each operator and call its type.

use super::coercion::{self, mismatch};
use super::scope::Scope;
use crate::diagnostic::{Diagnostic, Result};
use crate::functions;
use crate::plan::{AggregateCall, AggregateFunction, AggregateMode, Arity, Expr, Function, Op};
use crate::scenario::syntax::{Expression, Kind, Name};
use crate::value::arithmetic::Arithmetic;
use crate::value::{Comparison, DataType, can_cast, decimal};

const AGGREGATES: [(&str, AggregateFunction); 5] = [
    ("count", AggregateFunction::Count),
    ("sum", AggregateFunction::Sum),
    ("avg", AggregateFunction::Average),
    ("min", AggregateFunction::Min),
    ("max", AggregateFunction::Max),
];

#[derive(Clone, Copy)]
pub(super) struct Resolver<'a> {
    /// Searched in turn.
    scopes: &'a [&'a Scope],
    /// What an aggregate's arguments can name, if aggregates are allowed here.
    aggregated: Option<&'a Scope>,
}

impl<'a> Resolver<'a> {
    pub const CONSTANT: Self = Self { scopes: &[], aggregated: None };

    pub fn new(scopes: &'a [&'a Scope]) -> Self {
        Self { scopes, aggregated: None }
    }

    pub fn with_aggregates(self, input: &'a Scope) -> Self {
        Self { aggregated: Some(input), ..self }
    }

    pub fn condition(&self, written: &Expression, class: &str) -> Result<Expr> {
        let condition = self.resolve(written)?;
        match condition.data_type() {
            DataType::Boolean => Ok(condition),
            other => {
                Err(Diagnostic::spark(class, format!("A condition must be BOOLEAN, not {}.", other.sql()))
                    .at(written.span))
            }
        }
    }

    pub fn resolve(&self, written: &Expression) -> Result<Expr> {
        match &written.kind {
            Kind::Literal(literal) => Ok(literal.clone()),
            Kind::Column(parts) => self.column(parts),
            Kind::Operator(op) => self.arguments(written).and_then(|args| operator(op, args)),
            Kind::Cast(to) => self.resolve(&written.args[0]).and_then(|value| explicit_cast(&value, to)),
            Kind::Call { name, distinct } => self.call(name, *distinct, written),
        }
        .map_err(|error| error.at(written.span))
    }

    fn arguments(&self, written: &Expression) -> Result<Vec<Expr>> {
        written.args.iter().map(|argument| self.resolve(argument)).collect()
    }

    fn column(&self, parts: &[Name]) -> Result<Expr> {
        for scope in self.scopes {
            if let Some(attribute) = scope.find(parts)? {
                return Ok(Expr::column(&attribute));
            }
        }
        Err(Scope { columns: self.scopes.iter().flat_map(|scope| scope.columns.clone()).collect() }.unresolved(parts))
    }

    fn call(&self, name: &Name, distinct: bool, written: &Expression) -> Result<Expr> {
        if let Some((_, function)) = AGGREGATES.iter().find(|(known, _)| name.is(known)) {
            let input = self
                .aggregated
                .ok_or_else(|| Diagnostic::new(format!("The aggregate `{}` cannot be used here.", name.text)))?;
            return aggregate(*function, distinct, Resolver::new(&[input]).arguments(written)?);
        }
        if distinct {
            return Err(Diagnostic::not_modelled(format!("DISTINCT in `{}`", name.text)));
        }
        let lower_case = name.text.to_lowercase();
        let function = functions::find(&lower_case).or(name.is("like").then_some(&functions::LIKE));
        match (function, SPECIAL_FORMS.iter().find(|(known, ..)| name.is(known))) {
            (Some(function), _) => call_builtin(function, self.arguments(written)?),
            (_, Some((_, counts, build))) => {
                check_count(&lower_case, counts.clone(), written.args.len())?;
                build(self.arguments(written)?)
            }
            _ => Err(unknown_function(&lower_case).at(name.span)),
        }
    }
}

fn unknown_function(name: &str) -> Diagnostic {
    if name.starts_with("explode") {
        return Diagnostic::spark("UNSUPPORTED_GENERATOR", "A generator must be a whole item of the select list.");
    }
    if functions::spark_names().any(|known| known == name) {
        return Diagnostic::not_modelled(format!("the function `{name}`"));
    }
    Diagnostic::spark("UNRESOLVED_ROUTINE", format!("Spark has no function `{name}`."))
        .suggesting(name, functions::spark_names())
}

type Counts = std::ops::RangeInclusive<usize>;
type Build = fn(Vec<Expr>) -> Result<Expr>;

/// The functions that are operators to the optimizer, or shorthands for them.
const SPECIAL_FORMS: &[(&str, Counts, Build)] = &[
    ("coalesce", 1..=usize::MAX, coercion::coalesce),
    ("nvl", 2..=2, coercion::coalesce),
    ("ifnull", 2..=2, coercion::coalesce),
    ("if", 3..=3, |args| operator(&Op::If, args)),
    ("isnull", 1..=1, |args| operator(&Op::IsNull, args)),
    ("isnotnull", 1..=1, |args| operator(&Op::IsNotNull, args)),
    ("pmod", 2..=2, |args| coercion::arithmetic(Arithmetic::Pmod, &args[0], &args[1])),
    ("spark_partition_id", 0..=0, |args| Ok(Expr::new(Op::PartitionId, args, DataType::Int))),
    ("nullif", 2..=2, |args| {
        let equal = coercion::comparison(Comparison::Equal, &args[0], &args[1])?;
        Ok(Expr::if_else(&equal, &Expr::null(args[0].data_type()), &args[0]))
    }),
    ("to_date", 1..=2, |args| match &args[..] {
        [value] => explicit_cast(value, &DataType::Date),
        _ => Err(Diagnostic::not_modelled("`to_date` with a format")),
    }),
];

/// Every function that a query can call.
pub fn function_names() -> Vec<String> {
    let others = AGGREGATES.iter().map(|(name, _)| *name).chain(SPECIAL_FORMS.iter().map(|(name, ..)| *name));
    let names = functions::callable().map(|function| function.name).chain(others).chain(["explode", "explode_outer"]);
    names.map(str::to_lowercase).collect()
}

fn check_count(name: &str, counts: Counts, given: usize) -> Result<()> {
    let expected = match (*counts.start(), *counts.end()) {
        _ if counts.contains(&given) => return Ok(()),
        (least, usize::MAX) => format!("{least} or more"),
        (least, most) if least == most => least.to_string(),
        (least, most) => format!("{least} or {most}"),
    };
    Err(Diagnostic::spark("WRONG_NUM_ARGS", format!("`{name}` takes {expected} arguments, not {given}.")))
}

fn call_builtin(function: &'static Function, mut args: Vec<Expr>) -> Result<Expr> {
    let declared = function.parameters.len();
    let counts = match function.arity {
        Arity::Exact => declared..=declared,
        Arity::AtLeast(least) => least..=usize::MAX,
        Arity::OptionalLast | Arity::DefaultLast(_) => declared - 1..=declared,
    };
    if function.name.ends_with("trim") && args.len() == 2 {
        return Err(Diagnostic::not_modelled(format!("`{}` of other characters than spaces", function.name)));
    }
    check_count(function.name, counts, args.len())?;
    if let Arity::DefaultLast(default) = function.arity {
        args.resize(declared, Expr::int(default));
    }
    Ok(function.call(coercion::arguments(function, args)?))
}

fn explicit_cast(value: &Expr, to: &DataType) -> Result<Expr> {
    match value.data_type() {
        from if can_cast(from, to) && !from.holds(|inner| matches!(inner, DataType::Map(..))) => Ok(value.cast(to)),
        from if from.is_nested() && (to.is_nested() || *to == DataType::String) => {
            Err(Diagnostic::not_modelled("casts of structs and maps"))
        }
        from => Err(mismatch(format!("{} cannot be cast to {}.", from.sql(), to.sql()))),
    }
}

fn operator(op: &Op, args: Vec<Expr>) -> Result<Expr> {
    match op {
        Op::Compare(comparison) => coercion::comparison(*comparison, &args[0], &args[1]),
        Op::Arithmetic(operator) => coercion::arithmetic(*operator, &args[0], &args[1]),
        Op::Negate => {
            let number = coercion::to_number(&args[0])?;
            Ok(Expr::new(Op::Negate, vec![number.clone()], number.data_type().clone()))
        }
        Op::And | Op::Or | Op::Not => {
            Ok(Expr::predicate(op.clone(), args.iter().map(coercion::to_boolean).collect::<Result<_>>()?))
        }
        Op::In => Ok(Expr::predicate(Op::In, coercion::to_common_type(&args)?)),
        Op::If | Op::CaseWhen => {
            let is_result = |index: usize| index % 2 == 1 || index + 1 == args.len();
            let results: Vec<_> =
                (0..args.len()).filter(|index| is_result(*index)).map(|index| args[index].clone()).collect();
            let data_type = coercion::to_common_type(&results)?[0].data_type().clone();
            let coerce = |(index, arg): (usize, &Expr)| {
                if is_result(index) { Ok(arg.cast(&data_type)) } else { coercion::to_boolean(arg) }
            };
            Ok(Expr::new(op.clone(), args.iter().enumerate().map(coerce).collect::<Result<_>>()?, data_type))
        }
        _ => Ok(Expr::predicate(op.clone(), args)),
    }
}

fn aggregate(function: AggregateFunction, distinct: bool, mut args: Vec<Expr>) -> Result<Expr> {
    use AggregateFunction::*;
    check_count(function.name(), 1..=if function == Count { usize::MAX } else { 1 }, args.len())?;
    if !args.iter().all(Expr::is_deterministic) {
        let message = "The argument of an aggregate must be deterministic.";
        return Err(Diagnostic::spark("AGGREGATE_FUNCTION_WITH_NONDETERMINISTIC_EXPRESSION", message));
    }
    if matches!(function, Sum | Average) {
        args[0] = coercion::to_number(&args[0])?;
    }
    let data_type = match (function, args[0].data_type()) {
        (Count, _) => DataType::Long,
        (Sum, DataType::Decimal(precision, scale)) => decimal::bounded(precision + 10, *scale),
        (Average, DataType::Decimal(precision, scale)) => decimal::bounded(precision + 4, scale + 4),
        (Sum, integral) if integral.is_integral() => DataType::Long,
        (Sum | Average, _) => DataType::Double,
        (_, orderable) if orderable.is_orderable() => orderable.clone(),
        (_, other) => return Err(mismatch(format!("{} has no order.", other.sql()))),
    };
    Ok(Expr::new(Op::Aggregate(AggregateCall { function, distinct, mode: AggregateMode::Final }), args, data_type))
}

//! Lowers sqlparser's expressions, spelling out the shorthands that Spark's parser also expands.

use super::create_table::data_type;
use super::literal;
use super::query::{not_spark, refuse_any};
use super::source::Source;
use super::syntax::{Expression, Kind, Name};
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::plan::{Expr, Op};
use crate::value::Comparison;
use crate::value::arithmetic::Arithmetic;
use sqlparser::ast::{self, BinaryOperator, UnaryOperator};

/// sqlparser knows the places of names and literals only, so a compound spans its parts.
fn compound(kind: Kind, args: Vec<Expression>) -> Expression {
    let span = args.iter().map(|arg| arg.span).reduce(Span::to).unwrap_or_default();
    Expression { kind, args, span }
}

fn operator(op: Op, args: Vec<Expression>) -> Expression {
    compound(Kind::Operator(op), args)
}

fn compare(comparison: Comparison, left: Expression, right: Expression) -> Expression {
    operator(Op::Compare(comparison), vec![left, right])
}

fn negated_if(negated: bool, expression: Expression) -> Expression {
    if negated { operator(Op::Not, vec![expression]) } else { expression }
}

/// A call that is written as an operator or with keywords.
fn call(name: &str, args: Vec<Expression>) -> Expression {
    let span = args.first().map(|arg| arg.span).unwrap_or_default();
    compound(Kind::Call { name: Name { text: name.to_owned(), span }, distinct: false }, args)
}

fn constant(value: Expr, span: Span) -> Expression {
    Expression { kind: Kind::Literal(value), args: vec![], span }
}

impl Source<'_> {
    pub(super) fn expressions<'e>(&self, list: impl IntoIterator<Item = &'e ast::Expr>) -> Result<Vec<Expression>> {
        list.into_iter().map(|expression| self.expression(expression)).collect()
    }

    pub(super) fn optional(&self, expression: Option<&ast::Expr>) -> Result<Option<Expression>> {
        expression.map(|expression| self.expression(expression)).transpose()
    }

    pub(super) fn expression(&self, expression: &ast::Expr) -> Result<Expression> {
        use ast::Expr::*;
        let lower = |inner: &ast::Expr| self.expression(inner);
        Ok(match expression {
            Nested(inner) => lower(inner)?,
            Identifier(name) => self.column(std::slice::from_ref(name)),
            CompoundIdentifier(parts) => self.column(parts),
            Value(value) => self.literal(value, "")?,
            TypedString(typed) => {
                let span = self.span(typed.value.span);
                let text = typed.value.value.clone().into_string().unwrap_or_default();
                constant(
                    data_type(&typed.data_type).and_then(|t| literal::typed(&text, t)).map_err(|e| e.at(span))?,
                    span,
                )
            }
            UnaryOp { op: UnaryOperator::Minus, expr } => match &**expr {
                Value(value) if matches!(value.value, ast::Value::Number(..)) => self.literal(value, "-")?,
                _ => operator(Op::Negate, vec![lower(expr)?]),
            },
            UnaryOp { op: UnaryOperator::Not | UnaryOperator::BangNot, expr } => negated_if(true, lower(expr)?),
            BinaryOp { op: connective @ (BinaryOperator::And | BinaryOperator::Or), .. } => {
                let (mut operands, mut rest) = (vec![], expression);
                while let BinaryOp { left, op, right } = rest
                    && op == connective
                {
                    operands.push(&**right);
                    rest = left;
                }
                let op = if *connective == BinaryOperator::And { Op::And } else { Op::Or };
                balanced(&op, self.expressions(std::iter::once(rest).chain(operands.into_iter().rev()))?)
            }
            BinaryOp { left, op, right } => binary(lower(left)?, op, lower(right)?)?,
            IsNull(inner) | IsUnknown(inner) => operator(Op::IsNull, vec![lower(inner)?]),
            IsNotNull(inner) | IsNotUnknown(inner) => operator(Op::IsNotNull, vec![lower(inner)?]),
            IsTrue(inner) | IsNotTrue(inner) | IsFalse(inner) | IsNotFalse(inner) => {
                let inner = lower(inner)?;
                let truth = constant(Expr::boolean(matches!(expression, IsTrue(_) | IsNotTrue(_))), inner.span);
                let negated = matches!(expression, IsNotTrue(_) | IsNotFalse(_));
                negated_if(negated, compare(Comparison::NullSafeEqual, inner, truth))
            }
            IsDistinctFrom(left, right) | IsNotDistinctFrom(left, right) => {
                let same = compare(Comparison::NullSafeEqual, lower(left)?, lower(right)?);
                negated_if(matches!(expression, IsDistinctFrom(..)), same)
            }
            In { expr, target: ast::InTarget::List(list), negated, .. } => {
                negated_if(*negated, operator(Op::In, self.expressions(std::iter::once(&**expr).chain(list))?))
            }
            Between { expr, negated, low, high } => {
                let value = lower(expr)?;
                let above = compare(Comparison::GreaterOrEqual, value.clone(), lower(low)?);
                let below = compare(Comparison::LessOrEqual, value, lower(high)?);
                negated_if(*negated, operator(Op::And, vec![above, below]))
            }
            Like { negated, any: false, expr, pattern, escape_char: None } => {
                negated_if(*negated, call("like", vec![lower(expr)?, lower(pattern)?]))
            }
            Cast { kind: ast::CastKind::Cast, expr, data_type: written, format: None } => {
                let inner = lower(expr)?;
                compound(Kind::Cast(data_type(written).map_err(|error| error.at(inner.span))?), vec![inner])
            }
            Case { operand, conditions, else_result, .. } => {
                let operand = self.optional(operand.as_deref())?;
                let mut args = vec![];
                for branch in conditions {
                    let when = lower(&branch.condition)?;
                    let condition = operand.iter().fold(when, |when, x| compare(Comparison::Equal, x.clone(), when));
                    args.extend([condition, lower(&branch.result)?]);
                }
                args.extend(self.optional(else_result.as_deref())?);
                operator(Op::CaseWhen, args)
            }
            Substring { expr, substring_from, substring_for, shorthand, .. } => {
                let args = [Some(expr), substring_from.as_ref(), substring_for.as_ref()].into_iter().flatten();
                call(if *shorthand { "substr" } else { "substring" }, self.expressions(args.map(|arg| &**arg))?)
            }
            Trim { expr, trim_where: None, trim_what: None, trim_characters: None } => call("trim", vec![lower(expr)?]),
            Function(function) => self.function(function)?,
            other => return Err(self.refusal(other)),
        })
    }

    fn column(&self, parts: &[ast::Ident]) -> Expression {
        let parts: Vec<_> = parts.iter().map(|part| self.name(part)).collect();
        let span = parts.iter().map(|part| part.span).reduce(Span::to).unwrap_or_default();
        Expression { kind: Kind::Column(parts), args: vec![], span }
    }

    fn literal(&self, value: &ast::ValueWithSpan, sign: &str) -> Result<Expression> {
        let span = self.span(value.span);
        Ok(constant(literal::plain(&value.value, sign).map_err(|error| error.at(span))?, span))
    }

    fn function(&self, function: &ast::Function) -> Result<Expression> {
        let name = self.table_name(&function.name)?;
        let no_arguments = ast::FunctionArgumentList { duplicate_treatment: None, args: vec![], clauses: vec![] };
        let list = if let ast::FunctionArguments::List(list) = &function.args { list } else { &no_arguments };
        refuse_any(&[
            (function.over.is_some(), "window functions"),
            (function.filter.is_some(), "FILTER on an aggregate"),
            (!function.within_group.is_empty(), "WITHIN GROUP"),
            (function.null_treatment.is_some() || !list.clauses.is_empty(), "clauses among a function's arguments"),
        ])
        .map_err(|error| error.at(name.span))?;
        let distinct = list.duplicate_treatment == Some(ast::DuplicateTreatment::Distinct);
        let argument = |argument: &ast::FunctionArg| match argument {
            ast::FunctionArg::Unnamed(ast::FunctionArgExpr::Expr(expression)) => self.expression(expression),
            ast::FunctionArg::Unnamed(ast::FunctionArgExpr::Wildcard) if name.is("count") && !distinct => {
                Ok(constant(Expr::int(1), name.span))
            }
            other => Err(Diagnostic::not_modelled(format!("`{other}` as an argument")).at(name.span)),
        };
        let args: Vec<_> = list.args.iter().map(argument).collect::<Result<_>>()?;
        let span = args.iter().fold(name.span, |span, arg| span.to(arg.span));
        Ok(Expression { kind: Kind::Call { name, distinct }, args, span })
    }

    /// Names a form that we lack, at the nearest place that is known.
    fn refusal(&self, expression: &ast::Expr) -> Diagnostic {
        use ast::Expr::*;
        let (what, near) = match expression {
            In { expr, .. } => ("IN with a subquery", Some(expr)),
            Exists { .. } => ("EXISTS subqueries", None),
            Subquery(_) => ("scalar subqueries", None),
            Interval(interval) => ("intervals", Some(&interval.value)),
            CompoundFieldAccess { root, .. } => ("access to fields and elements", Some(root)),
            GroupingSets(_) | Cube(_) | Rollup(_) => ("ROLLUP, CUBE and GROUPING SETS", None),
            Cast { kind: ast::CastKind::DoubleColon, expr, .. } => {
                return self.near(not_spark("The `::` cast").with_help("Write CAST(value AS type)."), Some(expr));
            }
            Cast { expr, .. } => ("TRY_CAST", Some(expr)),
            Like { expr, .. }
            | ILike { expr, .. }
            | RLike { expr, .. }
            | Extract { expr, .. }
            | Trim { expr, .. }
            | Ceil { expr, .. }
            | Floor { expr, .. }
            | UnaryOp { expr, .. } => ("", Some(expr)),
            _ => ("", None),
        };
        let what = if what.is_empty() { format!("`{expression}`") } else { what.to_owned() };
        let error = Diagnostic::not_modelled(what);
        if let Exists { subquery, .. } | Subquery(subquery) = expression
            && let Some(select) = subquery.body.as_select()
        {
            return error.at(self.span(select.select_token.0.span));
        }
        self.near(error, near.map(|near| &**near))
    }

    fn near(&self, error: Diagnostic, expression: Option<&ast::Expr>) -> Diagnostic {
        match self.optional(expression) {
            Ok(Some(expression)) => error.at(expression.span),
            _ => error,
        }
    }
}

/// Spark's parser brackets a chain of AND or OR as a balanced tree.
fn balanced(op: &Op, mut operands: Vec<Expression>) -> Expression {
    if operands.len() == 1 {
        return operands.remove(0);
    }
    let right = operands.split_off(operands.len().div_ceil(2));
    operator(op.clone(), vec![balanced(op, operands), balanced(op, right)])
}

fn binary(left: Expression, written: &BinaryOperator, right: Expression) -> Result<Expression> {
    let op = match written {
        BinaryOperator::Eq | BinaryOperator::NotEq => Op::Compare(Comparison::Equal),
        BinaryOperator::Spaceship => Op::Compare(Comparison::NullSafeEqual),
        BinaryOperator::Lt => Op::Compare(Comparison::Less),
        BinaryOperator::LtEq => Op::Compare(Comparison::LessOrEqual),
        BinaryOperator::Gt => Op::Compare(Comparison::Greater),
        BinaryOperator::GtEq => Op::Compare(Comparison::GreaterOrEqual),
        BinaryOperator::Plus => Op::Arithmetic(Arithmetic::Add),
        BinaryOperator::Minus => Op::Arithmetic(Arithmetic::Subtract),
        BinaryOperator::Multiply => Op::Arithmetic(Arithmetic::Multiply),
        BinaryOperator::Divide => Op::Arithmetic(Arithmetic::Divide),
        BinaryOperator::Modulo => Op::Arithmetic(Arithmetic::Remainder),
        BinaryOperator::MyIntegerDivide => Op::Arithmetic(Arithmetic::IntegralDivide),
        BinaryOperator::StringConcat => return Ok(call("concat", vec![left, right])),
        other => return Err(Diagnostic::not_modelled(format!("the operator `{other}`")).at(left.span.to(right.span))),
    };
    Ok(negated_if(*written == BinaryOperator::NotEq, operator(op, vec![left, right])))
}

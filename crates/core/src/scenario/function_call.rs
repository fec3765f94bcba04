//! Lowers a function call, with its arguments and its window.

use super::expression::{constant, operator};
use super::query::refuse_any;
use super::source::Source;
use super::syntax::{Call, Expression, FrameBound, Kind, Name, Over};
use crate::diagnostic::{Diagnostic, Result};
use crate::plan::{Expr, Op};
use sqlparser::ast::{self};

const UNIT_FUNCTIONS: [(&str, &str); 6] = [
    ("timestampdiff", "timestampdiff"),
    ("datediff", "timestampdiff"),
    ("date_diff", "timestampdiff"),
    ("timestampadd", "timestampadd"),
    ("dateadd", "timestampadd"),
    ("date_add", "timestampadd"),
];

impl Source<'_> {
    pub(super) fn function(&self, function: &ast::Function) -> Result<Expression> {
        let name = self.table_name(&function.name)?;
        let no_arguments = ast::FunctionArgumentList { duplicate_treatment: None, args: vec![], clauses: vec![] };
        let list = if let ast::FunctionArguments::List(list) = &function.args { list } else { &no_arguments };
        let ignores_nulls = function.null_treatment == Some(ast::NullTreatment::IgnoreNulls);
        refuse_any(&[
            (!function.within_group.is_empty(), "WITHIN GROUP"),
            (
                ignores_nulls && !["first", "last", "first_value", "last_value"].iter().any(|known| name.is(known)),
                "IGNORE NULLS here",
            ),
            (!list.clauses.is_empty(), "clauses among a function's arguments"),
        ])
        .map_err(|error| error.at(name.span))?;
        let mut args: Vec<_> =
            list.args.iter().map(|argument| self.argument(argument, &name)).collect::<Result<_>>()?;
        // The first argument of these is a bare unit, such as HOUR.
        let mut name = name;
        if let [unit, _, _] = &mut args[..]
            && let Kind::Column(parts) = &unit.kind
            && let Some((_, meant)) = UNIT_FUNCTIONS.iter().find(|(known, _)| name.is(known))
        {
            *unit = constant(Expr::string(&parts[0].text.to_uppercase()), unit.span);
            name.text = (*meant).to_owned();
        }
        args.extend(ignores_nulls.then(|| constant(Expr::boolean(true), name.span)));
        let over = match &function.over {
            Some(ast::WindowType::WindowSpec(spec)) => Some(self.window(spec).map_err(|error| error.at(name.span))?),
            Some(ast::WindowType::NamedWindow(name)) => Some(Over { name: Some(self.name(name)), ..Over::default() }),
            None => None,
        };
        let span = args.iter().fold(name.span, |span, arg| span.to(arg.span));
        let distinct = list.duplicate_treatment == Some(ast::DuplicateTreatment::Distinct);
        let call = Call { name, distinct, filter: self.optional(function.filter.as_deref())?, over, is_written: true };
        Ok(Expression { kind: Kind::Call(Box::new(call)), args, span })
    }

    pub(super) fn argument(&self, argument: &ast::FunctionArg, function: &Name) -> Result<Expression> {
        match argument {
            ast::FunctionArg::Unnamed(ast::FunctionArgExpr::Expr(expression)) => self.expression(expression),
            ast::FunctionArg::Unnamed(ast::FunctionArgExpr::Wildcard) if function.is("count") => {
                Ok(constant(Expr::int(1), function.span))
            }
            other => Err(Diagnostic::not_modelled(format!("`{other}` as an argument"))),
        }
        .map_err(|error| error.at(function.span))
    }

    pub(super) fn window(&self, spec: &ast::WindowSpec) -> Result<Over> {
        use ast::WindowFrameBound::*;
        let bound = |bound: &ast::WindowFrameBound| {
            Ok(match bound {
                CurrentRow => FrameBound::Current,
                Preceding(None) | Following(None) => FrameBound::Unbounded,
                Preceding(Some(offset)) => FrameBound::Offset(operator(Op::Negate, vec![self.expression(offset)?])),
                Following(Some(offset)) => FrameBound::Offset(self.expression(offset)?),
            })
        };
        let frame = spec.window_frame.as_ref().map(|frame| {
            let bounds = [bound(&frame.start_bound)?, bound(frame.end_bound.as_ref().unwrap_or(&CurrentRow))?];
            Ok::<_, Diagnostic>((frame.units == ast::WindowFrameUnits::Rows, bounds))
        });
        Ok(Over {
            name: spec.window_name.as_ref().map(|name| self.name(name)),
            partition: self.expressions(&spec.partition_by)?,
            order: spec.order_by.iter().map(|item| self.order_item(item)).collect::<Result<_>>()?,
            frame: frame.transpose()?,
        })
    }
}

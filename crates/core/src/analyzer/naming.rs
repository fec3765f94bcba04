//! The name that Spark gives a select item without an alias.

use crate::functions;
use crate::plan::{Arity, Op};
use crate::scenario::syntax::{Expression, Kind};
use crate::value::{Value, to_text};
use itertools::Itertools;

pub(super) fn column_name(expression: &Expression) -> String {
    match (&expression.kind, &expression.args[..]) {
        (Kind::Cast(_), [column @ Expression { kind: Kind::Column(_), .. }]) => spelled(column),
        _ => spelled(expression),
    }
}

fn spelled(expression: &Expression) -> String {
    let mut args = expression.args.iter().map(spelled).collect_vec();
    match &expression.kind {
        Kind::Literal(literal) => match (literal.as_literal().unwrap_or(&Value::Null), literal.data_type()) {
            (Value::Null, _) => "NULL".to_owned(),
            (value, data_type) if data_type.is_datetime() => {
                format!("{} '{}'", data_type.sql(), to_text(value, data_type))
            }
            (value, data_type) => to_text(value, data_type),
        },
        Kind::Column(parts) => parts.last().map(|name| name.text.clone()).unwrap_or_default(),
        Kind::Cast(data_type) => format!("CAST({} AS {})", args[0], data_type.sql()),
        Kind::Operator(op) => operator(op, &args),
        Kind::Call { name, distinct } => {
            if let Some(function) = functions::find(&name.text)
                && let Arity::DefaultLast(default) = function.arity
                && args.len() < function.parameters.len()
            {
                args.push(default.to_string());
            }
            let list = format!("{}{}", if *distinct { "DISTINCT " } else { "" }, args.join(", "));
            match name.text.to_lowercase().as_str() {
                "like" => args.join(" LIKE "),
                "if" => format!("(IF({list}))"),
                "isnull" => operator(&Op::IsNull, &args),
                "isnotnull" => operator(&Op::IsNotNull, &args),
                "spark_partition_id" => "SPARK_PARTITION_ID()".to_owned(),
                name => format!("{name}({list})"),
            }
        }
    }
}

fn operator(op: &Op, args: &[String]) -> String {
    let infix = |symbol: &str| format!("({})", args.join(&format!(" {symbol} ")));
    match op {
        Op::And => infix("AND"),
        Op::Or => infix("OR"),
        Op::Compare(comparison) => infix(comparison.symbol()),
        Op::Arithmetic(operator) => infix(operator.symbol()),
        Op::Not => format!("(NOT {})", args[0]),
        Op::Negate => format!("(- {})", args[0]),
        Op::IsNull => format!("({} IS NULL)", args[0]),
        Op::IsNotNull => format!("({} IS NOT NULL)", args[0]),
        Op::In => format!("({} IN ({}))", args[0], args[1..].join(", ")),
        _ => {
            let branch = |pair: &[String]| match pair {
                [condition, result] => format!("WHEN {condition} THEN {result}"),
                otherwise => format!("ELSE {}", otherwise[0]),
            };
            format!("CASE {} END", args.chunks(2).map(branch).join(" "))
        }
    }
}

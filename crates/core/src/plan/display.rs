//! Expressions as Spark writes them in a plan.

use super::{AggregateMode, Attribute, Expr, ExprId, Op, SortOrder};
use crate::value::arithmetic::Arithmetic;
use crate::value::{DataType, Value, to_text};
use itertools::Itertools;

/// A way of writing expressions. Notations differ only in their leaves, and the defaults are Spark's.
pub trait Notation {
    fn column(&self, column: &Attribute) -> String {
        let suffix = if column.data_type == DataType::Long { "L" } else { "" };
        format!("{}#{}{suffix}", column.name, column.id.0)
    }

    fn subquery(&self, id: ExprId) -> String {
        format!("scalar-subquery#{} []", id.0)
    }

    fn literal(&self, value: &Value, data_type: &DataType) -> String {
        match (value, data_type) {
            (Value::Binary(bytes), _) => format!("0x{:02X}", bytes.iter().format("")),
            (Value::List(items), DataType::Array { element, .. }) => {
                format!("[{}]", items.iter().map(|item| self.literal(item, element)).join(","))
            }
            _ => to_text(value, data_type),
        }
    }

    fn packed_array(&self, array: &Expr) -> String {
        format!("org.apache.spark.sql.catalyst.expressions.UnsafeArrayData@{:x}", array.fingerprint() as u32)
    }

    /// Joins the items of a list, which a notation may cut short.
    fn join(&self, items: Vec<String>, separator: &str) -> String {
        items.join(separator)
    }

    fn list(&self, expressions: &[Expr]) -> String {
        self.join(expressions.iter().map(|expression| self.expression(expression)).collect(), ", ")
    }

    fn order(&self, order: &SortOrder) -> String {
        let direction = if order.ascending { "ASC" } else { "DESC" };
        format!(
            "{} {direction} NULLS {}",
            self.expression(&order.key),
            if order.nulls_first { "FIRST" } else { "LAST" }
        )
    }

    fn expression(&self, expression: &Expr) -> String {
        let args = expression.args();
        let arg = |index: usize| self.expression(&args[index]);
        let infix = |symbol: &str| format!("({} {symbol} {})", arg(0), arg(1));
        let call = |name: &str| format!("{name}({})", self.list(args));
        match expression.op() {
            Op::Literal(value) => self.literal(value, expression.data_type()),
            Op::PackedArray(_) => self.packed_array(expression),
            Op::Column(column) => self.column(column),
            Op::Alias { .. } => format!("{} AS {}", arg(0), self.column(&expression.to_attribute())),
            Op::Cast => format!("cast({} as {})", arg(0), expression.data_type()),
            Op::And => infix("AND"),
            Op::Or => infix("OR"),
            Op::Not => format!("NOT {}", arg(0)),
            Op::IsNull => call("isnull"),
            Op::IsNotNull => call("isnotnull"),
            Op::Compare(comparison) => infix(comparison.symbol()),
            Op::Arithmetic(Arithmetic::Pmod) => call("pmod"),
            Op::Arithmetic(operator) => infix(operator.symbol()),
            Op::Negate => format!("-{}", arg(0)),
            Op::In => format!("{} IN ({})", arg(0), (1..args.len()).map(arg).join(",")),
            Op::InSet(set) => {
                let items = set.iter().map(|item| self.literal(item, args[0].data_type())).sorted().join(", ");
                format!("{} INSET {items}", arg(0))
            }
            Op::If => format!("if ({}) {} else {}", arg(0), arg(1), arg(2)),
            Op::CaseWhen => {
                let keyword = |index: usize| match index % 2 {
                    0 if index + 1 == args.len() => "ELSE",
                    0 => "WHEN",
                    _ => "THEN",
                };
                format!("CASE {} END", (0..args.len()).map(|i| format!("{} {}", keyword(i), arg(i))).join(" "))
            }
            Op::Coalesce => call("coalesce"),
            Op::PartitionId => call("SPARK_PARTITION_ID"),
            Op::Call(function) => match (function.name, expression.data_type()) {
                ("LIKE", _) => format!("{} LIKE {}", arg(0), arg(1)),
                ("MakeDecimal", DataType::Decimal(precision, scale)) => {
                    format!("MakeDecimal({},{precision},{scale})", arg(0))
                }
                ("sequence", _) => {
                    let step = args.get(2).map_or("None".to_owned(), |_| format!("Some({})", arg(2)));
                    format!("sequence({}, {}, {step}{})", arg(0), arg(1), function.printed_options)
                }
                (name, _) => format!("{name}({}{})", self.list(args), function.printed_options),
            },
            Op::Aggregate(aggregate) => {
                let prefix = match aggregate.mode {
                    AggregateMode::Partial => "partial_",
                    AggregateMode::Merge => "merge_",
                    AggregateMode::Final => "",
                };
                let distinct = if aggregate.distinct { "distinct " } else { "" };
                let offsets = if aggregate.function == super::AggregateFunction::BloomFilter { ", 0, 0" } else { "" };
                format!("{prefix}{}({distinct}{}{offsets})", aggregate.function.name(), self.list(args))
            }
            Op::ScalarSubquery { id, .. } => self.subquery(*id),
            Op::StructField(index) => match args[0].data_type() {
                DataType::Struct(fields) => format!("{}.{}", arg(0), fields[*index].name),
                _ => arg(0),
            },
        }
    }
}

/// Spark's own, with nothing cut short.
pub struct WithIds;

impl Notation for WithIds {}

/// For people: no ids, and quotes around text.
pub struct Readable;

impl Notation for Readable {
    fn column(&self, column: &Attribute) -> String {
        column.name.to_string()
    }

    fn subquery(&self, _: ExprId) -> String {
        "subquery".to_owned()
    }

    fn literal(&self, value: &Value, data_type: &DataType) -> String {
        let text = to_text(value, data_type);
        if matches!(value, Value::Text(_)) { format!("'{text}'") } else { text }
    }

    fn packed_array(&self, array: &Expr) -> String {
        format!("an array of {}", array.as_literal().map_or(0, |items| items.as_list().len()))
    }
}

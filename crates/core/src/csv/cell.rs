use crate::diagnostic::{Diagnostic, Result};
use crate::value::{DataType, Field, Value, datetime, decimal, parse_float};

/// Reads a cell that is not empty. It is stricter than `CAST`, which would take "1.5" or "2026" too kindly.
pub fn parse_cell(cell: &str, column: &Field) -> Result<Value> {
    read(cell, &column.data_type)?.ok_or_else(|| {
        let help = match &column.data_type {
            numeric if numeric.is_numeric() && cell.contains(',') => {
                "A comma may be a decimal mark or a thousands separator. Write plain numbers, such as 1234.5."
            }
            DataType::Date | DataType::Timestamp => "Write dates year first, as in 2026-03-04 or 2026-03-04 13:30:00.",
            _ => "Spark would have made it null. Correct the cell, name it in the option `nullValue`, or declare the column as STRING.",
        };
        let shown: String = cell.chars().take(60).collect();
        let message = format!("`{shown}` does not fit `{}`, which is {}.", column.name, column.data_type.sql());
        Diagnostic::new(message).with_help(help)
    })
}

pub(super) fn read(cell: &str, data_type: &DataType) -> Result<Option<Value>> {
    let text = cell.trim_ascii();
    let is_full_date = || text.split([' ', 'T']).next().is_some_and(|date| date.matches('-').count() == 2);
    Ok(match data_type {
        DataType::String => Some(Value::text(cell)),
        _ if text.is_empty() => Some(Value::Null),
        DataType::Boolean => text.to_ascii_lowercase().parse().ok().map(Value::Boolean),
        DataType::Float | DataType::Double => parse_float(text, data_type).map(Value::Float),
        DataType::Decimal(precision, scale) => decimal::parse(text, *precision, *scale).map(Value::Decimal),
        DataType::Date | DataType::Timestamp if !is_full_date() => None,
        DataType::Date => datetime::parse_date(text).map(Value::Integer),
        DataType::Timestamp => datetime::parse_timestamp(text)?.map(Value::Integer),
        integral if integral.is_integral() => {
            // A spreadsheet or pandas writes 1.0 in a column of integers that has an empty cell.
            text.strip_suffix(".0")
                .unwrap_or(text)
                .parse()
                .ok()
                .filter(|value| integral.wrap_integer(*value) == *value)
                .map(Value::Integer)
        }
        other => return Err(Diagnostic::not_modelled(format!("{} columns in a CSV file", other.sql()))),
    })
}

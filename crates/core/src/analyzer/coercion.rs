//! Spark's implicit casts, outside ANSI mode. They decide what a join's keys really are.

use crate::diagnostic::{Diagnostic, Result};
use crate::plan::{Expr, Function, Op, Parameter};
use crate::value::arithmetic::Arithmetic;
use crate::value::decimal::{self, Exact};
use crate::value::{Comparison, DataType, Value};
use itertools::Itertools;

pub(super) fn mismatch(message: String) -> Diagnostic {
    Diagnostic::spark("DATATYPE_MISMATCH", message)
}

/// A type that holds both without turning either into text or into a new decimal.
fn tightest_type(a: &DataType, b: &DataType) -> Option<DataType> {
    match (a, b) {
        (DataType::Null, other) | (other, DataType::Null) => Some(other.clone()),
        (DataType::Date, DataType::Timestamp) | (DataType::Timestamp, DataType::Date) => Some(DataType::Timestamp),
        (DataType::Array { element: x, contains_null: m }, DataType::Array { element: y, contains_null: n }) => {
            Some(DataType::Array { element: wider_of_kind(x, y)?.into(), contains_null: *m || *n })
        }
        _ if a.is_decimal() && b.is_decimal() && a != b => None,
        _ if a.widens_to(b) && (!a.is_decimal() || a == b) => Some(b.clone()),
        _ if b.widens_to(a) && !b.is_decimal() => Some(a.clone()),
        _ => None,
    }
}

fn wider_of_kind(a: &DataType, b: &DataType) -> Option<DataType> {
    tightest_type(a, b).or_else(|| match (a.as_decimal(), b.as_decimal()) {
        (Some((p1, s1)), Some((p2, s2))) => Some(decimal::bounded((p1 - s1).max(p2 - s2) + s1.max(s2), s1.max(s2))),
        _ => (a.is_numeric() && b.is_numeric()).then_some(DataType::Double),
    })
}

pub(super) fn common_type_of_kind(values: &[Expr]) -> Option<DataType> {
    values.iter().try_fold(DataType::Null, |so_far, value| wider_of_kind(&so_far, value.data_type()))
}

/// Casts all to the widest of their types. Text wins over numbers and dates.
pub(super) fn to_common_type(values: &[Expr]) -> Result<Vec<Expr>> {
    let types = || values.iter().map(Expr::data_type);
    let reads_as_text =
        |t: &DataType| t.is_numeric() || t.is_datetime() || matches!(t, DataType::String | DataType::Null);
    let common = match types().contains(&DataType::String) {
        true => types().all(reads_as_text).then_some(DataType::String),
        false => common_type_of_kind(values),
    };
    let incompatible =
        || mismatch(format!("{} have no common type.", types().unique().map(DataType::sql).join(" and ")));
    let common = common.ok_or_else(incompatible)?;
    Ok(values.iter().map(|value| value.cast(&common)).collect())
}

pub(super) fn coalesce(values: Vec<Expr>) -> Result<Expr> {
    let values = to_common_type(&values)?;
    let data_type = values[0].data_type().clone();
    Ok(Expr::new(Op::Coalesce, values, data_type))
}

pub(super) fn to_boolean(value: &Expr) -> Result<Expr> {
    match value.data_type() {
        DataType::Boolean | DataType::Null => Ok(value.cast(&DataType::Boolean)),
        other => Err(mismatch(format!("Expected BOOLEAN, found {}.", other.sql()))),
    }
}

pub(super) fn to_number(value: &Expr) -> Result<Expr> {
    match value.data_type() {
        DataType::String | DataType::Null => Ok(value.cast(&DataType::Double)),
        numeric if numeric.is_numeric() => Ok(value.clone()),
        other => Err(mismatch(format!("Expected a number, found {}.", other.sql()))),
    }
}

/// Beside a decimal, an integer becomes one: a literal with just its own digits, a column with all of its type's.
fn beside_decimal(value: &Expr, other: &Expr) -> Expr {
    let smallest =
        value.as_literal().and_then(Value::as_integer).and_then(|integer| Exact::new(integer, 0).data_type());
    match value.data_type().as_decimal() {
        Some((precision, scale)) if other.data_type().is_decimal() => value.cast(
            &smallest.filter(|_| *value.data_type() != DataType::Byte).unwrap_or(DataType::Decimal(precision, scale)),
        ),
        _ => value.clone(),
    }
}

pub(super) fn comparison(comparison: Comparison, left: &Expr, right: &Expr) -> Result<Expr> {
    use DataType::*;
    if let Some(simpler) = special_comparison(comparison, left, right, false).or(special_comparison(
        comparison.mirrored(),
        right,
        left,
        true,
    )) {
        return Ok(simpler);
    }
    let (left, right) = (beside_decimal(left, right), beside_decimal(right, left));
    let common = match (left.data_type(), right.data_type()) {
        (String, Null) | (Null, String) => Some(String),
        (String, Decimal(..)) | (Decimal(..), String) => Some(Double),
        (String, other) | (other, String) => Some(other.clone()).filter(|other| !other.is_nested()),
        (a, b) if a != b && a.holds(|t| matches!(t, Struct(_))) && b.holds(|t| matches!(t, Struct(_))) => {
            return Err(Diagnostic::not_modelled("a comparison of structs of different types"));
        }
        (a, b) => wider_of_kind(a, b),
    };
    match common.filter(DataType::is_orderable) {
        Some(common) if common.is_nested() && common.holds(DataType::is_floating) => {
            Err(Diagnostic::not_modelled("a comparison of arrays or structs that hold floating-point numbers"))
        }
        Some(common) => Ok(left.cast(&common).compare(comparison, &right.cast(&common))),
        None => {
            Err(mismatch(format!("{} cannot be compared with {}.", left.data_type().sql(), right.data_type().sql())))
        }
    }
}

/// The comparisons that Spark rewrites rather than casts. `swapped` tells that `value` was written second.
fn special_comparison(comparison: Comparison, value: &Expr, other: &Expr, swapped: bool) -> Option<Expr> {
    let in_written_order =
        |a: &Expr, b: &Expr| if swapped { b.compare(comparison.mirrored(), a) } else { a.compare(comparison, b) };
    match (value.data_type(), other.as_literal()) {
        // `quantity > 2.5` is `quantity > 2`, and needs no decimals.
        (integral, Some(Value::Decimal(digits))) if integral.is_integral() && !comparison.is_equality() => {
            let unit = decimal::power_of_ten(other.data_type().scale());
            let rounds_down = matches!(comparison, Comparison::Greater | Comparison::LessOrEqual);
            let bound = if rounds_down { digits.div_euclid(unit) } else { -(-digits).div_euclid(unit) };
            Some(match i64::try_from(bound) {
                Ok(bound) => in_written_order(&value.cast(&DataType::Long), &Expr::long(bound)),
                Err(_) => Expr::boolean(comparison.holds(0.cmp(&bound))),
            })
        }
        (DataType::Boolean, literal) if other.data_type().is_numeric() && comparison.is_equality() => {
            let truth = match literal {
                Some(Value::Integer(1)) => value.clone(),
                Some(Value::Integer(0)) => value.negated(),
                _ => return Some(in_written_order(&value.cast(other.data_type()), other)),
            };
            Some(if comparison == Comparison::Equal { truth } else { value.test_not_null().and(&truth) })
        }
        _ => None,
    }
}

pub(super) fn arithmetic(operator: Arithmetic, left: &Expr, right: &Expr) -> Result<Expr> {
    if left.data_type().is_datetime() || right.data_type().is_datetime() {
        return Err(Diagnostic::not_modelled("arithmetic on dates and timestamps")
            .with_help("Use date_add, date_sub or datediff."));
    }
    let as_number = |value: &Expr, other: &Expr| match value.data_type() {
        DataType::Null if other.data_type().is_numeric() => Ok(value.cast(other.data_type())),
        _ => to_number(value),
    };
    let (left, right) = (as_number(left, right)?, as_number(right, left)?);
    let (left, right) = (beside_decimal(&left, &right), beside_decimal(&right, &left));
    let common = wider_of_kind(left.data_type(), right.data_type()).unwrap_or(DataType::Double);
    let operand_type = match operator {
        // Decimals keep their own types: the operator works out the result's.
        _ if common.is_decimal() => return Ok(left.arithmetic(operator, &right)),
        Arithmetic::Divide => DataType::Double,
        Arithmetic::IntegralDivide if common.is_integral() => DataType::Long,
        Arithmetic::IntegralDivide => return Err(mismatch("`div` takes integers or decimals.".to_owned())),
        _ => common,
    };
    Ok(left.cast(&operand_type).arithmetic(operator, &right.cast(&operand_type)))
}

pub(super) fn arguments(function: &Function, mut args: Vec<Expr>) -> Result<Vec<Expr>> {
    if matches!(function.parameters[0], Parameter::Common | Parameter::CommonInteger) {
        args = to_common_type(&args)?;
    }
    let parameters = function.parameters.iter().chain(function.parameters.last().into_iter().cycle());
    let coerce = |(arg, parameter): (&Expr, &Parameter)| {
        let given = arg.data_type();
        let is_untyped = matches!(given, DataType::String | DataType::Null);
        Ok(match parameter {
            Parameter::Any | Parameter::Common if given.is_orderable() => arg.clone(),
            Parameter::CommonInteger if given.is_integral() => arg.clone(),
            Parameter::ConstantInt if *given == DataType::Int && arg.as_literal().is_some() => arg.clone(),
            Parameter::Days if given.widens_to(&DataType::Int) && given.is_integral() => arg.clone(),
            Parameter::Number => to_number(arg)?,
            Parameter::Text if !given.is_nested() && *given != DataType::Binary => arg.cast(&DataType::String),
            Parameter::Int if is_untyped || given.is_numeric() => arg.cast(&DataType::Int),
            Parameter::Date if is_untyped || given.is_datetime() => arg.cast(&DataType::Date),
            Parameter::Int | Parameter::Date | Parameter::Any => {
                return Err(mismatch(format!("`{}` does not take {} here.", function.name, given.sql())));
            }
            _ => {
                return Err(Diagnostic::not_modelled(format!(
                    "`{}` with this {} argument",
                    function.name,
                    given.sql()
                )));
            }
        })
    };
    args.iter().zip(parameters).map(coerce).collect()
}

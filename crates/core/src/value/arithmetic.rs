//! Arithmetic outside ANSI mode: integers wrap, while decimal overflow and division by zero give null.

use super::decimal::{self, Exact};
use super::{DataType, Value};
use num_traits::{Signed, ToPrimitive, Zero};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    IntegralDivide,
    Remainder,
    /// The remainder that is never negative for a positive divisor.
    Pmod,
}

impl Arithmetic {
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::IntegralDivide => "div",
            Self::Remainder => "%",
            Self::Pmod => "pmod",
        }
    }

    pub fn divides(self) -> bool {
        !matches!(self, Self::Add | Self::Subtract | Self::Multiply)
    }

    /// The operands are of one type, or both decimal.
    pub fn result_type(self, left: &DataType, right: &DataType) -> DataType {
        let (&DataType::Decimal(p1, s1), &DataType::Decimal(p2, s2)) = (left, right) else {
            return if self == Self::IntegralDivide { DataType::Long } else { left.clone() };
        };
        let scale = s1.max(s2);
        match self {
            Self::Add | Self::Subtract => decimal::adjusted((p1 - s1).max(p2 - s2) + scale + 1, scale),
            Self::Multiply => decimal::adjusted(p1 + p2 + 1, s1 + s2),
            Self::Divide => {
                let scale = (s1 + p2 + 1).max(6);
                decimal::adjusted(p1 - s1 + s2 + scale, scale)
            }
            Self::IntegralDivide => DataType::Long,
            Self::Remainder | Self::Pmod => decimal::adjusted((p1 - s1).min(p2 - s2) + scale, scale),
        }
    }

    pub fn apply(self, left: (&Value, &DataType), right: (&Value, &DataType), result: &DataType) -> Value {
        match (left.0, right.0) {
            (Value::Integer(a), Value::Integer(b)) => self.on_integers(*a, *b, result).into(),
            (Value::Float(a), Value::Float(b)) => self.on_floats(*a, *b, result).map(Value::Float).into(),
            // The common case in a sum, without big integers.
            (Value::Decimal(a), Value::Decimal(b))
                if self == Self::Add
                    && let DataType::Decimal(precision, scale) = *result
                    && left.1.scale() == scale
                    && right.1.scale() == scale =>
            {
                a.checked_add(*b).filter(|sum| decimal::fits(*sum, precision)).map(Value::Decimal).into()
            }
            (Value::Decimal(a), Value::Decimal(b)) => {
                self.on_decimals(&Exact::new(*a, left.1.scale()), &Exact::new(*b, right.1.scale()), result).into()
            }
            _ => Value::Null,
        }
    }

    fn on_integers(self, a: i64, b: i64, result: &DataType) -> Option<i64> {
        let exact = match self {
            Self::Add => a.wrapping_add(b),
            Self::Subtract => a.wrapping_sub(b),
            Self::Multiply => a.wrapping_mul(b),
            _ if b == 0 => return None,
            Self::Divide | Self::IntegralDivide => a.wrapping_div(b),
            Self::Pmod if a.wrapping_rem(b) < 0 => (a % b).wrapping_add(b).wrapping_rem(b),
            Self::Remainder | Self::Pmod => a.wrapping_rem(b),
        };
        Some(result.wrap_integer(exact))
    }

    fn on_floats(self, a: f64, b: f64, result: &DataType) -> Option<f64> {
        let exact = match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            _ if b == 0.0 => return None,
            Self::Divide | Self::IntegralDivide => a / b,
            Self::Pmod if a % b < 0.0 => result.round_float(a % b + b) % b,
            Self::Remainder | Self::Pmod => a % b,
        };
        Some(result.round_float(exact))
    }

    fn on_decimals(self, left: &Exact, right: &Exact, result: &DataType) -> Option<Value> {
        let common = left.scale.max(right.scale);
        let (a, b) = (left.digits_at(common), right.digits_at(common));
        let (precision, scale) = result.as_decimal()?;
        let exact = match self {
            Self::Add => Exact::new(a + b, common),
            Self::Subtract => Exact::new(a - b, common),
            Self::Multiply => Exact::new(a * b, 2 * common),
            _ if b.is_zero() => return None,
            Self::Divide => Exact::new(decimal::divide_half_up(&(a * decimal::power_of_ten(scale)), &b), scale),
            Self::IntegralDivide => return Some(Value::Integer((a / b).to_i128()? as i64)),
            Self::Pmod if (&a % &b).is_negative() => Exact::new((a % &b + &b) % b, common),
            Self::Remainder | Self::Pmod => Exact::new(a % b, common),
        };
        exact.fit(precision, scale).map(Value::Decimal)
    }
}

pub fn negate(value: &Value, data_type: &DataType) -> Value {
    match value {
        Value::Integer(value) => Value::Integer(data_type.wrap_integer(value.wrapping_neg())),
        Value::Float(value) => Value::Float(-value),
        Value::Decimal(value) => Value::Decimal(-value),
        _ => Value::Null,
    }
}

use super::USUAL;
use crate::diagnostic::Result;
use crate::partitioner::{Murmur3, RowHash, XxHash64, bloom};
use crate::plan::Parameter::{Any, Common, ConstantInt, Number};
use crate::plan::{Arguments, Arity, Expr, Function, Nulls};
use crate::value::decimal::{self, Exact};
use crate::value::{DataType, Value, arithmetic, normalize_float, parse_float};
use num_traits::ToPrimitive;

pub(super) static CALLABLE: &[Function] = &[
    HASH,
    XXHASH64,
    Function { name: "abs", parameters: &[Number], kernel: abs, ..USUAL },
    Function {
        name: "round",
        parameters: &[Number, ConstantInt],
        arity: Arity::DefaultLast(0),
        returns: rounded_type,
        nulls: Nulls::PropagateAndMore,
        kernel: round,
        ..USUAL
    },
    Function { name: "greatest", kernel: |a| Ok(present(a).max_by(Value::compare).into()), ..EXTREME },
    Function { name: "least", kernel: |a| Ok(present(a).min_by(Value::compare).into()), ..EXTREME },
];

const EXTREME: Function = Function { parameters: &[Common], arity: Arity::AtLeast(2), nulls: Nulls::Skip, ..USUAL };

const HASH: Function = Function {
    name: "hash",
    printed_options: ", 42",
    parameters: &[Any],
    arity: Arity::AtLeast(1),
    returns: |_| DataType::Int,
    nulls: Nulls::Never,
    kernel: |a| Ok(Value::Integer(Murmur3::START.with_values(a.typed()).0.into())),
};

pub const XXHASH64: Function = Function {
    name: "xxhash64",
    returns: |_| DataType::Long,
    kernel: |a| Ok(Value::Integer(XxHash64::START.with_values(a.typed()).0)),
    ..HASH
};

// Only the optimizer calls the functions below.

pub const MIGHT_CONTAIN: Function = Function {
    name: "might_contain",
    returns: |_| DataType::Boolean,
    nulls: Nulls::PropagateUnseen,
    kernel: |a| Ok(matches!(&a.values[0], Value::Binary(filter) if bloom::might_contain(filter, a.integer(1))).into()),
    ..USUAL
};

/// A key in the form in which equal floating-point numbers have equal bytes.
pub fn normalized(key: &Expr) -> Expr {
    if !key.data_type().is_floating() || key.calls(&KNOWN_NORMALIZED) {
        return key.clone();
    }
    KNOWN_NORMALIZED.call(vec![NORMALIZE_FLOAT.call(vec![key.clone()])])
}

const NORMALIZE_FLOAT: Function = Function {
    name: "normalizenanandzero",
    nulls: Nulls::PropagateUnseen,
    kernel: |a| {
        Ok(if let Value::Float(value) = a.values[0] { Value::Float(normalize_float(value)) } else { Value::Null })
    },
    ..USUAL
};

const KNOWN_NORMALIZED: Function =
    Function { name: "knownfloatingpointnormalized", nulls: Nulls::PropagateUnseen, ..USUAL };

pub const UNSCALED_VALUE: Function = Function {
    name: "UnscaledValue",
    returns: |_| DataType::Long,
    kernel: |a| Ok(if let Value::Decimal(digits) = a.values[0] { Value::Integer(digits as i64) } else { Value::Null }),
    ..USUAL
};

/// Its type is not derived from its argument, but given by whoever builds the call.
pub const MAKE_DECIMAL: Function = Function {
    name: "MakeDecimal",
    nulls: Nulls::PropagateAndMore,
    kernel: |a| Ok(fit(&Exact::new(a.integer(0), a.call.data_type().scale()), a.call.data_type())),
    ..USUAL
};

fn present(args: &Arguments) -> impl Iterator<Item = Value> {
    args.values.iter().filter(|value| !value.is_null()).cloned()
}

fn fit(number: &Exact, data_type: &DataType) -> Value {
    data_type.as_decimal().and_then(|(precision, scale)| number.fit(precision, scale)).map(Value::Decimal).into()
}

fn abs(args: &Arguments) -> Result<Value> {
    Ok(match &args.values[0] {
        Value::Float(value) => Value::Float(value.abs()),
        negative @ (Value::Integer(..0) | Value::Decimal(..0)) => arithmetic::negate(negative, args.call.data_type()),
        other => other.clone(),
    })
}

fn rounded_type(args: &[Expr]) -> DataType {
    let &DataType::Decimal(precision, scale) = args[0].data_type() else { return args[0].data_type().clone() };
    let whole_digits = precision - scale + 1;
    match args[1].as_literal().and_then(Value::as_integer).unwrap_or(0).clamp(-38, 38) {
        places @ ..0 => decimal::bounded(whole_digits.max((1 - places) as u8), 0),
        places => decimal::bounded(whole_digits + scale.min(places as u8), scale.min(places as u8)),
    }
}

fn round(args: &Arguments) -> Result<Value> {
    let (places, data_type) = (args.integer(1).clamp(-400, 400) as i32, args.call.data_type());
    let rounded = |number: Exact| Exact::new(number.digits_at(places), places);
    Ok(match &args.values[0] {
        Value::Decimal(digits) => {
            fit(&rounded(Exact::new(*digits, args.call.args()[0].data_type().scale())), data_type)
        }
        Value::Integer(value) => {
            rounded(Exact::new(*value, 0)).digits_at(0).to_i128().map(|v| data_type.wrap_integer(v as i64)).into()
        }
        // Rounding goes by the shortest decimal digits, so 2.675 rounds up. NaN and the infinities have none.
        Value::Float(value) => {
            let digits = Exact::parse(&format!("{value:e}")).map(|number| rounded(number).digits);
            Value::Float(digits.and_then(|d| parse_float(&format!("{d}e{}", -places), data_type)).unwrap_or(*value))
        }
        _ => Value::Null,
    })
}

use super::USUAL;
use crate::diagnostic::{Diagnostic, Result};
use crate::plan::Parameter::{Common, CommonInteger};
use crate::plan::{Arguments, Arity, Expr, Function, Nulls};
use crate::value::{DataType, Field, Value};

/// Far above any number of salts, and small enough to build while a key is being typed.
const MAX_SEQUENCE_LENGTH: i128 = 1_000_000;

pub(super) static CALLABLE: &[Function] = &[ARRAY, SEQUENCE];

pub const SEQUENCE: Function = Function {
    name: "sequence",
    printed_options: ", Some(UTC)",
    parameters: &[CommonInteger, CommonInteger, CommonInteger],
    arity: Arity::OptionalLast,
    returns: |args| array_of(args, false),
    nulls: Nulls::PropagateUnseen,
    kernel: sequence,
};

const ARRAY: Function = Function {
    name: "array",
    parameters: &[Common],
    arity: Arity::AtLeast(1),
    returns: |args| array_of(args, args.iter().any(Expr::is_nullable)),
    nulls: Nulls::Never,
    kernel: |a| Ok(Value::List(a.values.into())),
    ..USUAL
};

// Only the optimizer calls the functions below.

pub const SIZE: Function = Function {
    name: "size",
    printed_options: ", true",
    returns: |_| DataType::Int,
    nulls: Nulls::Never,
    kernel: |a| Ok(Value::Integer(if a.values[0].is_null() { -1 } else { a.values[0].as_list().len() as i64 })),
    ..USUAL
};

/// Takes names and values in turn.
pub const NAMED_STRUCT: Function = Function {
    name: "named_struct",
    returns: |args| {
        let field = |[name, value]: &[Expr; 2]| Field {
            name: name.as_literal().and_then(Value::as_text).unwrap_or_default().to_owned(),
            data_type: value.data_type().clone(),
        };
        DataType::Struct(args.as_chunks().0.iter().map(field).collect())
    },
    nulls: Nulls::Never,
    kernel: |a| Ok(Value::List(a.values.iter().skip(1).step_by(2).cloned().collect())),
    ..USUAL
};

fn array_of(args: &[Expr], contains_null: bool) -> DataType {
    DataType::Array { element: args[0].data_type().clone().into(), contains_null }
}

fn sequence(args: &Arguments) -> Result<Value> {
    let (start, stop) = (i128::from(args.integer(0)), i128::from(args.integer(1)));
    let step = args.values.get(2).and_then(Value::as_integer).map_or((stop - start).signum(), i128::from);
    if start != stop && step.signum() != (stop - start).signum() {
        return Err(Diagnostic::new(format!("A sequence cannot go from {start} to {stop} in steps of {step}.")));
    }
    let length = (stop - start).checked_div(step).unwrap_or(0) + 1;
    if length > MAX_SEQUENCE_LENGTH {
        return Err(Diagnostic::new(format!("This sequence has {length} items; the limit is {MAX_SEQUENCE_LENGTH}.")));
    }
    Ok(Value::List((0..length).map(|index| Value::Integer((start + index * step) as i64)).collect()))
}

use crate::diagnostic::{Diagnostic, Result};
use crate::plan::{Arguments, Kernel};
use crate::value::Value;

/// Far above any number of salts, and small enough to build while a key is being typed.
const MAX_SEQUENCE_LENGTH: i128 = 1_000_000;

pub(super) fn kernel(name: &str) -> Option<Kernel> {
    Some(match name {
        "array" => |a| Ok(Value::List(a.values.into())),
        "named_struct" => |a| Ok(Value::List(a.values.iter().skip(1).step_by(2).cloned().collect())),
        "sequence" => sequence,
        // Outside ANSI mode, where the row for `size` lets a null through, its size is -1.
        "size" | "cardinality" | "array_size" => {
            |a| Ok(Value::Integer(if a.values[0].is_null() { -1 } else { a.values[0].as_list().len() as i64 }))
        }
        "array_contains" => |a| {
            let items = a.values[0].as_list();
            Ok(if items.contains(&a.values[1]) { Some(true) } else { (!items.contains(&Value::Null)).then_some(false) }
                .into())
        },
        _ => return None,
    })
}

fn sequence(args: &Arguments) -> Result<Value> {
    if !args.call.args()[0].data_type().is_integral() {
        return Err(Diagnostic::not_modelled("the evaluation of a `sequence` of dates or timestamps"));
    }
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

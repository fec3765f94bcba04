use crate::diagnostic::{Diagnostic, Result};
use crate::plan::{Arguments, Expr, Kernel};
use crate::value::interval::Unit;
use crate::value::{DataType, Value};

/// Far above any number of salts, and small enough to build while a key is being typed.
const MAX_SEQUENCE_LENGTH: i128 = 1_000_000;

pub(super) fn kernel(name: &str) -> Option<Kernel> {
    Some(match name {
        "array" => |a| Ok(Value::List(a.values.into())),
        "named_struct" | "_struct" => |a| Ok(Value::List(a.values.iter().skip(1).step_by(2).cloned().collect())),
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
    let types: Vec<_> = args.call.args().iter().map(|arg| arg.data_type()).collect();
    // What one unit of the items is in units of the step.
    let unit = match types[..] {
        [first, ..] if first.is_integral() => 1,
        [DataType::Date, _]
        | [DataType::Timestamp, _, DataType::Interval(Unit::Day | Unit::Hour | Unit::Minute | Unit::Second, _)] => 1,
        [DataType::Date, _, DataType::Interval(Unit::Day, Unit::Day)] => Unit::Day.length(),
        [DataType::Date, _, DataType::Interval(Unit::Year | Unit::Month, _)] => return months(args),
        _ => return Err(Diagnostic::not_modelled("the evaluation of this `sequence`")),
    };
    let (start, stop) = (i128::from(args.integer(0)), i128::from(args.integer(1)));
    let step =
        args.values.get(2).and_then(Value::as_integer).map_or((stop - start).signum(), |step| i128::from(step / unit));
    if start != stop && step.signum() != (stop - start).signum() {
        return Err(Diagnostic::new(format!("A sequence cannot go from {start} to {stop} in steps of {step}.")));
    }
    let length = (stop - start).checked_div(step).unwrap_or(0) + 1;
    if length > MAX_SEQUENCE_LENGTH {
        return Err(Diagnostic::new(format!("This sequence has {length} items; the limit is {MAX_SEQUENCE_LENGTH}.")));
    }
    Ok(Value::List((0..length).map(|index| Value::Integer((start + index * step) as i64)).collect()))
}

fn months(args: &Arguments) -> Result<Value> {
    let (start, stop, step) = (args.integer(0), args.integer(1), args.integer(2));
    if step <= 0 || stop < start {
        return Err(Diagnostic::not_modelled("the evaluation of a `sequence` of months that does not ascend"));
    }
    let date = |count: i64| {
        super::evaluate_constant(&super::call(
            "add_months",
            vec![Expr::literal(start.into(), DataType::Date), Expr::int((count * step) as i32)],
        ))
    };
    let dates = (0..MAX_SEQUENCE_LENGTH as i64)
        .map(date)
        .take_while(|date| !matches!(date, Ok(day) if day.as_integer().is_none_or(|day| day > stop)));
    dates.collect::<Result<_>>().map(Value::List)
}

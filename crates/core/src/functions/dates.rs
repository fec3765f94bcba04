use super::USUAL;
use crate::diagnostic::Result;
use crate::plan::Parameter::{Date, Days};
use crate::plan::{Arguments, Function};
use crate::value::{DataType, Value, datetime};
use chrono::{Datelike, NaiveDate};

pub(super) static CALLABLE: &[Function] = &[
    Function { name: "year", kernel: |a| part(a, |date| date.year().into()), ..PART },
    Function { name: "quarter", kernel: |a| part(a, |date| date.quarter().into()), ..PART },
    Function { name: "month", kernel: |a| part(a, |date| date.month().into()), ..PART },
    Function { name: "day", ..DAY },
    DAY,
    Function { name: "datediff", parameters: &[Date, Date], kernel: |a| Ok(days(a.integer(0) - a.integer(1))), ..PART },
    Function { name: "date_add", kernel: |a| Ok(days(a.integer(0) + a.integer(1))), ..SHIFT },
    Function { name: "date_sub", kernel: |a| Ok(days(a.integer(0) - a.integer(1))), ..SHIFT },
];

const PART: Function = Function { parameters: &[Date], returns: |_| DataType::Int, ..USUAL };
const DAY: Function = Function { name: "dayofmonth", kernel: |a| part(a, |date| date.day().into()), ..PART };
const SHIFT: Function = Function { parameters: &[Date, Days], ..USUAL };

fn part(args: &Arguments, read: fn(NaiveDate) -> i64) -> Result<Value> {
    Ok(datetime::civil_date(args.integer(0)).map(read).into())
}

fn days(count: i64) -> Value {
    Value::Integer(DataType::Int.wrap_integer(count))
}

//! The built-in scalar functions: each one's signature and its one kernel.

mod collections;
mod dates;
mod evaluate;
mod numbers;
mod strings;

pub use collections::{NAMED_STRUCT, SEQUENCE, SIZE};
pub use evaluate::{evaluate, evaluate_constant};
pub use numbers::{MAKE_DECIMAL, MIGHT_CONTAIN, UNSCALED_VALUE, XXHASH64, normalized};
pub use strings::{CONCAT, CONTAINS, ENDS_WITH, LENGTH, LIKE, LOWER, STARTS_WITH, UPPER};

use crate::plan::{Arity, Function, Nulls, Parameter};
use crate::value::Value;

/// What most functions have in common: one argument, a result of its type, and null for null.
const USUAL: Function = Function {
    name: "",
    printed_options: "",
    parameters: &[Parameter::Any],
    arity: Arity::Exact,
    returns: |args| args[0].data_type().clone(),
    nulls: Nulls::Propagate,
    kernel: |args| Ok(args.values.first().cloned().unwrap_or(Value::Null)),
};

/// The functions that SQL can call by name.
pub fn callable() -> impl Iterator<Item = &'static Function> {
    [strings::CALLABLE, numbers::CALLABLE, dates::CALLABLE, collections::CALLABLE].into_iter().flatten()
}

pub fn find(name: &str) -> Option<&'static Function> {
    callable().find(|function| function.name.eq_ignore_ascii_case(name))
}

/// Every function that Spark's `SHOW FUNCTIONS` lists, to tell one that we lack from a misspelling.
pub fn spark_names() -> impl Iterator<Item = &'static str> {
    include_str!("spark_names.txt").lines()
}

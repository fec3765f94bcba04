//! What the planner knows about a scalar function. The built-ins themselves are in `functions`.

use super::{Expr, Op};
use crate::diagnostic::Result;
use crate::value::{DataType, Value};

#[derive(Debug)]
pub struct Function {
    /// The name as Spark prints it in a plan.
    pub name: &'static str,
    /// What Spark prints after the arguments, such as a hash's seed.
    pub printed_options: &'static str,
    pub parameters: &'static [Parameter],
    pub arity: Arity,
    pub returns: fn(&[Expr]) -> DataType,
    pub nulls: Nulls,
    pub kernel: fn(&Arguments) -> Result<Value>,
}

impl Function {
    /// For arguments that already have the parameters' types.
    pub fn call(&'static self, args: Vec<Expr>) -> Expr {
        let data_type = (self.returns)(&args);
        Expr::new(Op::Call(self), args, data_type)
    }
}

impl PartialEq for Function {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Function {}

/// What an argument is implicitly cast to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Parameter {
    Any,
    Text,
    Int,
    /// An integer literal, on which the result's type depends.
    ConstantInt,
    /// An integer no wider than `INT`.
    Days,
    Date,
    Number,
    /// The widest type among all the arguments.
    Common,
    CommonInteger,
}

#[derive(Clone, Copy, Debug)]
pub enum Arity {
    Exact,
    /// At least this many arguments; the last parameter repeats.
    AtLeast(usize),
    /// The last parameter may be left out.
    OptionalLast,
    /// The last parameter defaults to this integer, which shows in the plan.
    DefaultLast(i32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Nulls {
    /// Null in, null out, and the optimizer infers filters from that.
    Propagate,
    /// Null in, null out, but the optimizer does not know.
    PropagateUnseen,
    /// Null only if every argument is.
    Skip,
    /// Null in, null out, and Spark takes any result to be nullable.
    PropagateAndMore,
    Never,
}

/// One call's evaluated arguments.
pub struct Arguments<'a> {
    pub values: &'a [Value],
    pub call: &'a Expr,
}

impl Arguments<'_> {
    pub fn text(&self, index: usize) -> &str {
        self.values[index].as_text().unwrap_or_default()
    }

    pub fn integer(&self, index: usize) -> i64 {
        self.values[index].as_integer().unwrap_or_default()
    }

    pub fn typed(&self) -> impl Iterator<Item = (&Value, &DataType)> {
        self.values.iter().zip(self.call.args().iter().map(Expr::data_type))
    }
}

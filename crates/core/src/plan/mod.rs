//! Expressions, logical and physical plans, and decisions: data, and the facts that follow from it.

mod attribute;
pub mod decision;
mod display;
mod expr;
mod fingerprint;
mod function;
mod join;
mod logical;
mod partitioning;
mod physical;
mod predicate;
mod table;
mod tree;

pub use attribute::{Attribute, ColumnSet, ExprId, Ids};
pub use display::{Notation, Readable, WithIds};
pub use expr::{AggregateCall, AggregateFunction, AggregateMode, Expr, Op, SortOrder};
pub use fingerprint::positional_fingerprint;
pub use function::{Arguments, Arity, Function, Nulls, Parameter};
pub use join::{Cosmetic, EquiKeys, Join, JoinHint, JoinType, Side, Sides};
pub use logical::{Aggregate, Generate, Logical, Plan, Statistics};
pub use partitioning::{Distribution, OutputOrder, Partitioning};
pub use physical::{
    AggregateExec, AggregateKind, BucketUse, FileScan, JoinExec, JoinStrategy, Physical, PhysicalPlan, PhysicalQuery,
    PlannedSubquery, ShuffleOrigin,
};
pub use predicate::{Aliases, ExprSet};
pub use table::{Buckets, Format, Table};
pub use tree::Tree;

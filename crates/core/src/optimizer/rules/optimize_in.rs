//! Turns `IN` with one literal into `=`, and with many into a set. Repeated literals count once.

use crate::optimizer::{Context, Rule};
use crate::plan::{Expr, ExprSet, Op, Plan, Tree};
use crate::value::{Comparison, Value};
use itertools::Itertools;

pub const RULE: Rule = Rule { name: "OptimizeIn", apply };

/// Spark's `spark.sql.optimizer.inSetConversionThreshold`.
const LONGEST_LIST: usize = 10;

fn apply(plan: &Plan, _: &Context) -> Option<Plan> {
    plan.rewrite_all_expressions_down(|node| {
        let (Op::In, [value, list @ ..]) = node.parts() else { return None };
        let distinct =
            list.iter().all(|item| item.as_literal().is_some()).then(|| ExprSet::distinct(list.iter().cloned()))?;
        match distinct.len() {
            1 => Some(value.compare(Comparison::Equal, &distinct[0])),
            length if length > LONGEST_LIST => {
                Some(in_set(value, distinct.iter().filter_map(Expr::as_literal).cloned()))
            }
            length => (length < list.len()).then(|| node.with_children([vec![value.clone()], distinct].concat())),
        }
    })
}

pub(super) fn in_set(value: &Expr, items: impl Iterator<Item = Value>) -> Expr {
    Expr::predicate(Op::InSet(items.sorted_by(Value::compare).collect()), vec![value.clone()])
}

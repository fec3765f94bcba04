//! Drops a pruning filter that could not be pushed down to its scan.

use super::partition_pruning::is_pruning;
use crate::optimizer::{Context, Rule};
use crate::plan::{Expr, Plan, Tree};

pub const RULE: Rule = Rule { name: "CleanupDynamicPruningFilters", apply };

fn apply(plan: &Plan, _: &Context) -> Option<Plan> {
    plan.rewrite_down(&mut |node| {
        node.as_filter().filter(|(_, input)| input.as_relation().is_none())?;
        node.rewrite_expressions(&mut |condition| {
            condition.rewrite_down(&mut |term| is_pruning(term).then(|| Expr::boolean(true)))
        })
    })
}

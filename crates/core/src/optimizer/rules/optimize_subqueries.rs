//! Runs the whole optimizer on the plan of each subquery.

use crate::optimizer::run_batches;
use crate::optimizer::{Context, Rule};
use crate::plan::{Logical, Plan, Tree};

pub const RULE: Rule = Rule { name: "OptimizeSubqueries", apply };

fn apply(plan: &Plan, context: &Context) -> Option<Plan> {
    plan.rewrite_all_expressions_down(|node| {
        let is_correlated = !node.as_subquery()?.2.is_empty();
        node.map_subquery(|plan| {
            unsorted(&run_batches(plan, &Context { subquery: Some(is_correlated), ..*context }).plan)
        })
    })
}

/// The order of a subquery's rows is never seen.
fn unsorted(plan: &Plan) -> Plan {
    match plan.op() {
        Logical::Sort { .. } => plan.input().clone(),
        Logical::Project(_) => plan.map_children(unsorted),
        _ => plan.clone(),
    }
}

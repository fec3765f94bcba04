//! Removes a sort whose order a join, an aggregate or another sort would discard, and constant sort keys.

use crate::optimizer::{Context, Rule};
use crate::plan::{Aggregate, AggregateFunction, Logical, Plan, Tree};

pub const RULE: Rule = Rule { name: "EliminateSorts", apply };

fn apply(plan: &Plan, _: &Context) -> Option<Plan> {
    plan.rewrite_up(&mut |node| match node.op() {
        Logical::Sort(orders) => {
            let orders: Vec<_> = orders.iter().filter(|order| !order.key.is_foldable()).cloned().collect();
            if orders.is_empty() {
                return Some(node.input().clone());
            }
            Some(unsorted(node.input()).unwrap_or_else(|| node.input().clone()).then(Logical::Sort(orders)))
        }
        Logical::Join(_) => node.rewrite_children(unsorted),
        Logical::Aggregate(aggregate) if ignores_order(aggregate) => node.rewrite_children(unsorted),
        _ => None,
    })
}

/// Floating-point addition depends on the order of its terms.
fn ignores_order(aggregate: &Aggregate) -> bool {
    aggregate.calls().all(|call| {
        let adds = call
            .as_aggregate()
            .is_some_and(|call| matches!(call.function, AggregateFunction::Sum | AggregateFunction::Average));
        !(adds && call.args()[0].data_type().is_floating())
    })
}

fn unsorted(plan: &Plan) -> Option<Plan> {
    match plan.op() {
        Logical::Sort(_) => unsorted(plan.input()).or_else(|| Some(plan.input().clone())),
        Logical::Project(_)
        | Logical::Filter(_)
        | Logical::LocalLimit(_)
        | Logical::Repartition { .. }
        | Logical::RepartitionByExpression { .. }
            if plan.is_deterministic() =>
        {
            plan.rewrite_children(unsorted)
        }
        _ => None,
    }
}

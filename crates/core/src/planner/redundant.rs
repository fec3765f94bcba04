//! Removes physical projections and sorts that would change nothing.

use super::properties::{ordering, partitionings, required_distributions};
use crate::plan::{AggregateMode, ColumnSet, Expr, OutputOrder, Physical, PhysicalPlan, Tree};

/// Only the projection that a scan's planning added can go. `order_matters` if a parent reads by position.
pub(super) fn remove_projects(node: &PhysicalPlan, order_matters: bool) -> PhysicalPlan {
    let below = match node.op() {
        Physical::Project(_) if node.origin().is(node.input().origin()) && is_redundant(node, order_matters) => {
            return node.input().clone();
        }
        Physical::Project(_) => false,
        Physical::Filter(_) | Physical::Join(_) => order_matters,
        Physical::Aggregate(step) => {
            step.calls.iter().filter_map(Expr::as_aggregate).any(|call| call.mode != AggregateMode::Partial)
        }
        _ => true,
    };
    node.map_children(|input| remove_projects(input, below))
}

fn is_redundant(project: &PhysicalPlan, order_matters: bool) -> bool {
    let (output, input) = (project.output(), project.input().output());
    let in_order = output.iter().zip(input).all(|(a, b)| a.id == b.id);
    output.len() == input.len() && if order_matters { in_order } else { ColumnSet::of(output) == ColumnSet::of(input) }
}

pub(super) fn remove_sorts(plan: &PhysicalPlan) -> PhysicalPlan {
    plan.transform_down(|node| {
        let Physical::Sort { orders, .. } = node.op() else { return None };
        let required = &required_distributions(node)[0];
        let is_sorted = OutputOrder::satisfy(&ordering(node.input()), orders)
            && partitionings(node.input()).iter().any(|partitioning| partitioning.satisfies(required));
        is_sorted.then(|| node.input().clone())
    })
}

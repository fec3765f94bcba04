//! Removes physical projections, sorts and group limits that would change nothing.

use super::properties::{ordering, partitionings, required_distributions};
use crate::plan::{AggregateMode, ColumnSet, Expr, OutputOrder, Physical, PhysicalPlan, Tree};

/// Only the projection that a scan's planning added can go. `order_matters` if a parent reads by position.
pub(super) fn remove_projects(node: &PhysicalPlan, order_matters: bool) -> PhysicalPlan {
    let below = match node.op() {
        Physical::Project(_) if node.origin().is(node.input().origin()) && is_redundant(node, order_matters) => {
            return node.input().clone();
        }
        Physical::Project(_) => false,
        Physical::Filter(_) | Physical::Join(_) | Physical::Window(_) | Physical::Expand(_) => order_matters,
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

pub(super) fn remove_sorts_and_group_limits(plan: &PhysicalPlan) -> PhysicalPlan {
    let is_spread_for = |node: &PhysicalPlan| {
        partitionings(node.input()).iter().any(|partitioning| partitioning.satisfies(&required_distributions(node)[0]))
    };
    plan.transform_down(|node| match node.op() {
        Physical::Sort { orders, .. }
            if OutputOrder::satisfy(&ordering(node.input()), orders) && is_spread_for(node) =>
        {
            Some(node.input().clone())
        }
        // With no shuffle between, the partial step saves nothing.
        Physical::WindowGroupLimit(_, true) if matches!(node.input().op(), Physical::WindowGroupLimit(_, false)) => {
            Some(node.with_children(node.input().children().to_vec()))
        }
        _ => None,
    })
}

//! One row needs no sorting and has no duplicates.

use super::eliminate_distinct::without_distinct;
use crate::optimizer::{Context, Rule};
use crate::plan::{Logical, Plan, Tree};

pub const RULE: Rule = Rule { name: "OptimizeOneRowPlan", apply };

fn apply(plan: &Plan, _: &Context) -> Option<Plan> {
    plan.rewrite_up(&mut |node| {
        let has_one_row = || node.input().max_rows().is_some_and(|most| most <= 1);
        match node.op() {
            Logical::Sort { .. } if has_one_row() => Some(node.input().clone()),
            Logical::Aggregate(aggregate) if has_one_row() => match aggregate.is_group_only() {
                true => Some(node.input().project(aggregate.results.clone())),
                false => without_distinct(node, |_, _| true),
            },
            _ => None,
        }
    })
}

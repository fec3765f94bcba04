//! The first ranks of an unpartitioned window need only the first rows of its order.

use super::infer_window_group_limit::is_expanding_rank;
use crate::optimizer::{Context, Rule};
use crate::plan::{Logical, Plan, Tree};

pub const RULE: Rule = Rule { name: "LimitPushDownThroughWindow", apply };

fn apply(plan: &Plan, _: &Context) -> Option<Plan> {
    plan.rewrite_down(&mut |node| {
        let Logical::LocalLimit(rows) = *node.op() else { return None };
        let below = node.input();
        let target = below.as_project().map_or(below, |(_, input)| input);
        let (window, input) = target
            .as_window()
            .filter(|(window, _)| window.partition.is_empty() && window.items.iter().all(is_expanding_rank))?;
        let limited = input
            .max_rows()
            .is_none_or(|most| most > rows)
            .then(|| target.with_input(input.sort(window.orders.clone()).limit(rows)))?;
        Some(if below.as_project().is_some() { below.with_input(limited) } else { limited })
    })
}

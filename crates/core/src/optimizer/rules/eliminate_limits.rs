//! Removes a limit that cannot be reached, and merges stacked limits.

use crate::optimizer::{Context, Rule};
use crate::plan::{Logical, Plan, Tree};

pub const RULE: Rule = Rule { name: "EliminateLimits", apply };

fn apply(plan: &Plan, _: &Context) -> Option<Plan> {
    plan.rewrite_down(&mut |node| {
        let (Logical::GlobalLimit(rows) | Logical::LocalLimit(rows)) = *node.op() else { return None };
        let below = node.as_limit().map_or(node.input(), |(_, below)| below);
        if matches!(node.op(), Logical::GlobalLimit(_)) && below.max_rows().is_some_and(|most| most <= rows) {
            return Some(below.clone());
        }
        match (node.op(), node.input().op()) {
            _ if rows == 0 => Some(node.emptied()),
            (Logical::GlobalLimit(_), Logical::GlobalLimit(inner)) => {
                Some(node.input().with_op(Logical::GlobalLimit(rows.min(*inner))))
            }
            (Logical::LocalLimit(_), Logical::LocalLimit(inner)) => {
                Some(node.input().with_op(Logical::LocalLimit(rows.min(*inner))))
            }
            _ => node.as_limit().and(below.as_limit()).map(|(inner, input)| input.limit(rows.min(inner))),
        }
    })
}

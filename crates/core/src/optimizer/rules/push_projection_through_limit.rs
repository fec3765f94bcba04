//! Puts a limit above its projection, where the planner can see it.

use crate::optimizer::{Context, Rule};
use crate::plan::{Logical, Plan, Tree};

pub const RULE: Rule = Rule { name: "PushProjectionThroughLimit", apply };

fn apply(plan: &Plan, context: &Context) -> Option<Plan> {
    plan.rewrite_down(&mut |node| {
        let (_, limit) = node.as_project().filter(|_| node.is_deterministic())?;
        let below = |local: &Plan| {
            matches!(local.op(), Logical::LocalLimit(_))
                .then(|| local.with_input(node.with_input(local.input().clone())))
        };
        match limit.op() {
            Logical::GlobalLimit(_) => below(limit.input()).map(|local| limit.with_input(local)),
            Logical::Offset(_) if context.settings.is_v4() => {
                Some(limit.with_input(node.with_input(limit.input().clone())))
            }
            _ => below(limit),
        }
    })
}

//! Removes the terms of a filter that its input already guarantees, and empties a filter that never holds.

use crate::optimizer::constraints::constraints;
use crate::optimizer::{Context, Rule};
use crate::plan::{Plan, Tree};

pub const RULE: Rule = Rule { name: "PruneFilters", apply };

fn apply(plan: &Plan, _: &Context) -> Option<Plan> {
    plan.rewrite_down(&mut |node| {
        let (condition, input) = node.as_filter()?;
        if let Some(verdict) = condition.as_literal() {
            return Some(if verdict.is_true() { input.clone() } else { input.emptied() });
        }
        let (known, needed): (Vec<_>, Vec<_>) =
            condition.conjuncts().into_iter().partition(|term| constraints(input).contains(term));
        (!known.is_empty()).then(|| input.filter(needed))
    })
}

//! Removes an aggregate that only deduplicates, if the one above does so anyway or its input is unique.

use crate::estimate::is_unique_on;
use crate::optimizer::{Context, Rule};
use crate::plan::{Aliases, ColumnSet, Expr, Plan, Tree};

pub const RULE: Rule = Rule { name: "RemoveRedundantAggregates", apply };

fn apply(plan: &Plan, _: &Context) -> Option<Plan> {
    plan.rewrite_up(&mut |node| {
        let (upper, below) = node.as_aggregate()?;
        if let Some((lower, input)) = below.as_aggregate().filter(|(lower, _)| !lower.groups.is_empty()) {
            let keys = lower.results.iter().filter(|result| result.is_deterministic() && !result.has_aggregate());
            let keys: Vec<_> = keys.map(Expr::to_attribute).collect();
            if upper.ignores_duplicates() && node.references().is_subset(&ColumnSet::of(&keys)) {
                let aliases = Aliases::before_aggregation(&lower.results);
                let groups = upper.groups.iter().map(|group| aliases.inline(group)).collect();
                return Some(input.aggregate(groups, aliases.inline_named(&upper.results)));
            }
        }
        (upper.is_group_only() && is_unique_on(below, &upper.groups)).then(|| below.project(upper.results.clone()))
    })
}

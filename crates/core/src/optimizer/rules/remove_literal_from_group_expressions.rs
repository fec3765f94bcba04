//! A constant does not divide rows into groups.

use crate::optimizer::{Context, Rule};
use crate::plan::{Expr, Plan, Tree};

pub const RULE: Rule = Rule { name: "RemoveLiteralFromGroupExpressions", apply };

fn apply(plan: &Plan, _: &Context) -> Option<Plan> {
    plan.rewrite_down(&mut |node| {
        let (aggregate, input) = node.as_aggregate().filter(|(a, _)| a.groups.iter().any(Expr::is_foldable))?;
        let mut groups: Vec<_> = aggregate.groups.iter().filter(|group| !group.is_foldable()).cloned().collect();
        if groups.is_empty() {
            // With no key at all, an empty input would give one row instead of none.
            groups.push(Expr::int(0));
        }
        Some(input.aggregate(groups, aggregate.results.clone()))
    })
}

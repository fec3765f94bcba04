//! A grouping key counts once.

use crate::optimizer::{Context, Rule};
use crate::plan::{ExprSet, Plan, Tree};

pub const RULE: Rule = Rule { name: "RemoveRepetitionFromGroupExpressions", apply };

fn apply(plan: &Plan, _: &Context) -> Option<Plan> {
    plan.rewrite_down(&mut |node| {
        let (aggregate, input) = node.as_aggregate()?;
        let groups = ExprSet::distinct(aggregate.groups.iter().cloned());
        (groups.len() < aggregate.groups.len()).then(|| input.aggregate(groups, aggregate.results.clone()))
    })
}

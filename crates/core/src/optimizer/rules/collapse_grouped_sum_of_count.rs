//! Spark 4 adds up counts of subgroups in one step, as a sum of ones.

use crate::optimizer::{Context, Rule};
use crate::plan::{Aliases, Expr, Plan, Tree};

pub const RULE: Rule = Rule { name: "CollapseGroupedSumOfCount", apply };

fn apply(plan: &Plan, context: &Context) -> Option<Plan> {
    context.settings.is_v4().then_some(plan)?.rewrite_up(&mut |node| {
        let (upper, below) = node.as_aggregate().filter(|(upper, _)| !upper.groups.is_empty())?;
        let (lower, input) = below.as_aggregate().filter(|(lower, _)| !lower.groups.is_empty())?;
        let (all, keys) = (Aliases::of(&lower.results), Aliases::before_aggregation(&lower.results));
        let is_plain = |call: &Expr, name| {
            call.calls(&[name]) && call.args().len() == 1 && call.as_aggregate().is_some_and(|call| !call.distinct)
        };
        let counts_rows = |value: Expr| is_plain(&value, "count") && value.args()[0].as_literal().is_some();
        let sums_counts = upper.calls().all(|call| is_plain(call, "sum") && counts_rows(all.inline(&call.args()[0])));
        let groups: Vec<_> = upper.groups.iter().map(|group| all.inline(group)).collect();
        if !sums_counts
            || upper.calls().next().is_none()
            || groups.iter().any(Expr::has_aggregate)
            || !below.is_deterministic()
        {
            return None;
        }
        let of_ones = |result: &Expr| {
            result.transform_up(|call| call.as_aggregate().map(|_| call.with_children(vec![Expr::long(1)])))
        };
        let results: Vec<_> = upper.results.iter().map(of_ones).collect();
        let collapsed = input.aggregate(groups, keys.inline_named(&results));
        super::column_pruning::apply(&collapsed, context).or(Some(collapsed))
    })
}

//! Repeats a limit on each side of a join whose every row gives at least one result.

use crate::optimizer::{Context, Rule};
use crate::plan::{JoinType, Logical, Plan, Side, Sides, Tree};

pub const RULE: Rule = Rule { name: "LimitPushDown", apply };

fn apply(plan: &Plan, _: &Context) -> Option<Plan> {
    plan.rewrite_down(&mut |node| {
        let (rows, below) = match node.op() {
            Logical::LocalLimit(rows) => (*rows, node.input()),
            _ => node.as_limit().filter(|(rows, _)| *rows == 1)?,
        };
        let target = below.as_project().map_or(below, |(_, input)| input);
        let rewrap = |target| if below.as_project().is_some() { below.with_input(target) } else { target };
        if node.as_limit().is_none() {
            return Some(node.with_input(rewrap(into_join(target, rows)?)));
        }
        // Any one row is one of the distinct rows.
        let (aggregate, input) = target.as_aggregate().filter(|(aggregate, _)| aggregate.is_group_only())?;
        Some(rewrap(input.then(Logical::LocalLimit(1)).project(aggregate.results.clone())).limit(1))
    })
}

fn into_join(plan: &Plan, rows: u64) -> Option<Plan> {
    let (join, ..) = plan.as_join()?;
    let limits = match (join.join_type, &join.condition) {
        (JoinType::LeftSemi | JoinType::LeftAnti, None) => [Some(rows), Some(1)],
        (_, None) => [Some(rows); 2],
        (JoinType::LeftOuter, _) => [Some(rows), None],
        (JoinType::RightOuter, _) => [None, Some(rows)],
        _ => return None,
    };
    let limited = |side: Side| {
        let input = plan.side(side);
        let Some(rows) =
            Sides(limits)[side].filter(|rows| input.max_rows_per_partition().is_none_or(|most| *rows < most))
        else {
            return input.clone();
        };
        (if matches!(input.op(), Logical::GlobalLimit(_)) { input.input() } else { input })
            .then(Logical::LocalLimit(rows))
    };
    Some(plan.with_children(Side::BOTH.map(limited).into()))
}

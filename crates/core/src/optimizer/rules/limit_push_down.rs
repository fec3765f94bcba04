//! Repeats a limit on each input of a union, and on each side of a join whose every row gives at least one result.

use crate::optimizer::{Context, Rule};
use crate::plan::{JoinType, Logical, Plan, Side, Sides, Tree};

pub const RULE: Rule = Rule { name: "LimitPushDown", apply };

fn apply(plan: &Plan, _: &Context) -> Option<Plan> {
    plan.rewrite_down(&mut |node| {
        let (rows, below) = match node.op() {
            Logical::LocalLimit(rows) => (*rows, node.input()),
            // With no condition, one row on the right decides.
            Logical::Join(join) if join.join_type.only_filters() && join.condition.is_none() => {
                return Some(node.with_side(Side::Right, limited(node.side(Side::Right), 1)));
            }
            _ => node.as_limit().filter(|(rows, _)| *rows == 1)?,
        };
        match (node.op(), below.op()) {
            (Logical::LocalLimit(_), Logical::Union) => {
                return Some(node.with_input(below.map_children(|input| limited(input, rows))));
            }
            (Logical::LocalLimit(_), Logical::Offset(skipped)) => {
                return Some(below.with_input(below.input().then(Logical::LocalLimit(rows + skipped))));
            }
            _ => {}
        }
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
        (JoinType::Existence | JoinType::LeftSingle, _) => return None,
        (_, None) => [Some(rows); 2],
        (JoinType::LeftOuter, _) => [Some(rows), None],
        (JoinType::RightOuter, _) => [None, Some(rows)],
        _ => return None,
    };
    let inputs = Side::BOTH
        .map(|side| Sides(limits)[side].map_or(plan.side(side).clone(), |rows| limited(plan.side(side), rows)));
    Some(plan.with_children(inputs.into()))
}

fn limited(input: &Plan, rows: u64) -> Plan {
    match input.op() {
        _ if input.max_rows_per_partition().is_some_and(|most| most <= rows) => input.clone(),
        Logical::GlobalLimit(_) => input.input().then(Logical::LocalLimit(rows)),
        _ => input.then(Logical::LocalLimit(rows)),
    }
}

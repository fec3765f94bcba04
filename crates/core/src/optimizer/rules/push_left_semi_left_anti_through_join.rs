//! Moves a semi or anti join into the one side of the join below it that its condition reads.

use crate::optimizer::{Context, Rule};
use crate::plan::{Expr, JoinType, Plan, Side, Tree};

pub const RULE: Rule = Rule { name: "PushLeftSemiLeftAntiThroughJoin", apply };

fn apply(plan: &Plan, _: &Context) -> Option<Plan> {
    plan.rewrite_down(&mut |node| {
        let (semi, below, probe) = node.as_join().filter(|(join, ..)| join.join_type.only_filters())?;
        let (lower, ..) = below
            .as_join()
            .filter(|(join, ..)| !join.join_type.drops_right() && join.join_type != JoinType::LeftSingle)?;
        let reads = |term: &Expr, side| term.uses_only(&below.side(side).output_set().union(probe.output_set()));
        let terms = semi.conjuncts();
        let side = match () {
            _ if terms.is_empty() && lower.join_type == JoinType::RightOuter => Side::Right,
            _ if terms.iter().all(|term| reads(term, Side::Left)) => Side::Left,
            _ if terms.iter().all(|term| reads(term, Side::Right) && !reads(term, Side::Left)) => Side::Right,
            _ => return None,
        };
        lower
            .join_type
            .passes_intact(side)
            .then(|| below.with_side(side, Plan::join(semi.clone(), below.side(side), probe)))
    })
}

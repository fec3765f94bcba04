//! `INTERSECT` is a semi join on all columns, with nulls equal, and then `DISTINCT`.

use crate::optimizer::{Context, Rule};
use crate::plan::{Expr, Join, JoinType, Logical, Plan, SetOperator, Tree};
use crate::value::Comparison;

pub const RULE: Rule = Rule { name: "ReplaceIntersectWithSemiJoin", apply };

fn apply(plan: &Plan, _: &Context) -> Option<Plan> {
    as_joins(plan, SetOperator::Intersect, JoinType::LeftSemi)
}

pub(super) fn as_joins(plan: &Plan, operator: SetOperator, join_type: JoinType) -> Option<Plan> {
    plan.rewrite_down(&mut |node| {
        let [left, right] = (*node.op() == Logical::SetOperation { operator, all: false }).then(|| node.children())?
        else {
            return None;
        };
        let pairs = left
            .output()
            .iter()
            .zip(right.output())
            .map(|(a, b)| Expr::column(a).compare(Comparison::NullSafeEqual, &Expr::column(b)));
        Some(Plan::join(Join::new(join_type, Expr::all(pairs)), left, right).then(Logical::Distinct))
    })
}

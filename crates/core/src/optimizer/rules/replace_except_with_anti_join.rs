//! `EXCEPT` is an anti join on all columns, with nulls equal, and then `DISTINCT`.

use super::replace_intersect_with_semi_join::as_joins;
use crate::optimizer::{Context, Rule};
use crate::plan::{JoinType, Plan, SetOperator};

pub const RULE: Rule = Rule { name: "ReplaceExceptWithAntiJoin", apply };

fn apply(plan: &Plan, _: &Context) -> Option<Plan> {
    as_joins(plan, SetOperator::Except, JoinType::LeftAnti)
}

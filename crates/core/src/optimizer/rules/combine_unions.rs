//! Flattens nested unions. Under a `DISTINCT`, nested `DISTINCT`s go too.

use super::push_projection_through_union::pushed;
use crate::optimizer::{Context, Rule};
use crate::plan::{Logical, Plan, Tree};

pub const RULE: Rule = Rule { name: "CombineUnions", apply };

fn apply(plan: &Plan, context: &Context) -> Option<Plan> {
    plan.rewrite_down(&mut |node| match node.parts() {
        (Logical::Union, _) => Some(Plan::new(Logical::Union, members(node, false, context))),
        (Logical::Distinct, [union]) if union.is_union() => {
            Some(node.with_input(Plan::new(Logical::Union, members(union, true, context))))
        }
        _ => None,
    })
}

fn members(plan: &Plan, is_distinct: bool, context: &Context) -> Vec<Plan> {
    let below = plan
        .children()
        .first()
        .filter(|_| plan.as_project().is_some() || (is_distinct && *plan.op() == Logical::Distinct));
    let nested = match below.filter(|below| below.is_union()) {
        _ if plan.is_union() => plan.children().to_vec(),
        Some(union) if plan.as_project().is_none() => union.children().to_vec(),
        Some(union) if plan.is_deterministic() => pushed(&plan.expressions(), union, context),
        _ => return vec![plan.clone()],
    };
    nested.iter().flat_map(|member| members(member, is_distinct, context)).collect()
}

//! Merges two widening numeric casts, and removes a cast that only lets an array hold nulls.

use crate::optimizer::{Context, Rule};
use crate::plan::{Op, Plan};
use crate::value::DataType;

pub const RULE: Rule = Rule { name: "SimplifyCasts", apply };

fn apply(plan: &Plan, _: &Context) -> Option<Plan> {
    plan.rewrite_all_expressions_down(|node| {
        let (Op::Cast, [value]) = node.parts() else { return None };
        match (value.parts(), value.data_type(), node.data_type()) {
            (_, DataType::Array { element: from, .. }, DataType::Array { element: to, .. }) => {
                (from == to).then(|| value.clone())
            }
            ((Op::Cast, [original]), between, to) => {
                let only_widens =
                    between.is_numeric() && original.data_type().widens_to(between) && between.widens_to(to);
                only_widens.then(|| original.cast(to))
            }
            _ => None,
        }
    })
}

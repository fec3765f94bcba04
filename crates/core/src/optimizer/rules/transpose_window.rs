//! Computes the window with fewer partition keys first, so that the other needs no second shuffle.

use super::collapse_window::{restore_projection, stacked};
use crate::optimizer::{Context, Rule};
use crate::plan::{Logical, Plan, Tree};

pub const RULE: Rule = Rule { name: "TransposeWindow", apply };

fn apply(plan: &Plan, _: &Context) -> Option<Plan> {
    plan.rewrite_up(&mut |node| {
        let (upper, lower, input) = stacked(node)?;
        let is_coarser = upper.partition.len() < lower.partition.len()
            && upper.partition.iter().all(|key| key.is_among(&lower.partition));
        is_coarser.then(|| {
            restore_projection(node, &input.then(Logical::Window(upper.clone())).then(Logical::Window(lower.clone())))
        })
    })
}

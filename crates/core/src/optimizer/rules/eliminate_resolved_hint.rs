//! Moves each hint into the nearest join above it. A hint with no join above it is dropped.

use crate::optimizer::{Context, Rule};
use crate::plan::{Join, JoinHint, Logical, Plan, Sides, Tree};

pub const RULE: Rule = Rule { name: "EliminateResolvedHint", apply };

fn apply(plan: &Plan, _: &Context) -> Option<Plan> {
    let attached = plan.transform_up(|node| {
        let (join, ..) = node.as_join()?;
        let hints = Sides::from_fn(|side| outermost_hint(node.side(side)));
        Some(node.with_op(Logical::Join(Join { hints, ..join.clone() })))
    });
    Some(attached.transform_up(|node| matches!(node.op(), Logical::Hint(_)).then(|| node.input().clone())))
}

fn outermost_hint(plan: &Plan) -> Option<JoinHint> {
    match plan.parts() {
        (Logical::Hint(hint), _) => Some(*hint),
        (_, [input]) => outermost_hint(input),
        _ => None,
    }
}

//! Flattens `concat(concat(a, b), c)`.

use crate::optimizer::{Context, Rule};
use crate::plan::{Plan, Tree};

pub const RULE: Rule = Rule { name: "CombineConcats", apply };

fn apply(plan: &Plan, _: &Context) -> Option<Plan> {
    plan.rewrite_all_expressions_down(|node| {
        let is_nested = node.calls(&["concat"]) && node.args().iter().any(|arg| arg.calls(&["concat"]));
        is_nested.then(|| node.with_children(node.operands_of(node.op())))
    })
}

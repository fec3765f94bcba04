//! Evaluates constant expressions, with the same kernels as the executors.

use crate::functions::evaluate_constant;
use crate::optimizer::{Context, Rule};
use crate::plan::{Expr, Op, Plan};

pub const RULE: Rule = Rule { name: "ConstantFolding", apply };

fn apply(plan: &Plan, _: &Context) -> Option<Plan> {
    plan.rewrite_all_expressions_down(|node| {
        let value = (node.is_foldable() && node.as_literal().is_none()).then(|| evaluate_constant(node).ok())??;
        let op =
            if node.calls(&["sequence"]) && !value.is_null() { Op::PackedArray(value) } else { Op::Literal(value) };
        Some(Expr::new(op, vec![], node.data_type().clone()))
    })
}

//! Evaluates constant expressions, with the same kernels as the executors.

use crate::diagnostic::Result;
use crate::functions::{SEQUENCE, evaluate_constant};
use crate::optimizer::{Context, Rule};
use crate::plan::{Expr, Op, Plan, Tree};

pub const RULE: Rule = Rule { name: "ConstantFolding", apply };

fn apply(plan: &Plan, _: &Context) -> Option<Plan> {
    plan.rewrite_all_expressions_down(|node| {
        let value = is_unfolded(node).then(|| evaluate_constant(node).ok())??;
        let op = if node.calls(&SEQUENCE) && !value.is_null() { Op::PackedArray(value) } else { Op::Literal(value) };
        Some(Expr::new(op, vec![], node.data_type().clone()))
    })
}

fn is_unfolded(expression: &Expr) -> bool {
    expression.is_foldable() && expression.as_literal().is_none()
}

/// The error of a constant that did not fold. One in a branch may never be evaluated, so it does not count.
pub(in crate::optimizer) fn first_failure(plan: &Plan) -> Result<()> {
    fn check(expression: &Expr) -> Result<()> {
        match expression.op() {
            _ if is_unfolded(expression) => evaluate_constant(expression).map(drop),
            Op::If | Op::CaseWhen | Op::Coalesce => Ok(()),
            _ => expression.args().iter().try_for_each(check),
        }
    }
    plan.nodes().flat_map(Plan::expressions).try_for_each(check)
}

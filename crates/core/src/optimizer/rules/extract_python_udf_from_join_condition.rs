//! A UDF on both sides cannot run inside a join, so it filters the join's result. That often leaves no key.

use crate::optimizer::{Context, Rule};
use crate::plan::{Expr, Logical, Op, Plan, Tree};

pub const RULE: Rule = Rule { name: "ExtractPythonUDFFromJoinCondition", apply };

fn apply(plan: &Plan, _: &Context) -> Option<Plan> {
    plan.rewrite_up(&mut |node| {
        let (join, ..) = node.as_join().filter(|(join, ..)| join.join_type.is_inner())?;
        let (moved, kept): (Vec<_>, Vec<_>) =
            join.conjuncts().into_iter().partition(|term| has_two_sided_udf(term, node));
        (!moved.is_empty()).then(|| node.with_op(Logical::Join(join.with_condition(Expr::all(kept)))).filter(moved))
    })
}

pub fn has_two_sided_udf(term: &Expr, join: &Plan) -> bool {
    term.nodes().any(|call| {
        matches!(call.op(), Op::PythonUdf { .. })
            && !join.children().iter().any(|side| call.uses_only(side.output_set()))
    })
}

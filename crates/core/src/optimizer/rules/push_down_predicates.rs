//! Merges stacked filters and moves them towards the scans, all in one pass from the top.

use super::{push_predicate_through_join, push_predicate_through_non_join};
use crate::optimizer::{Context, Rule};
use crate::plan::{Expr, ExprSet, Plan, Tree};

pub const RULE: Rule = Rule { name: "PushDownPredicates", apply };

fn apply(plan: &Plan, _: &Context) -> Option<Plan> {
    plan.rewrite_down(&mut |node| {
        combine_filters(node)
            .or_else(|| push_predicate_through_non_join::push(node))
            .or_else(|| push_predicate_through_join::push(node))
    })
}

fn combine_filters(node: &Plan) -> Option<Plan> {
    let (outer, below) = node.as_filter()?;
    let (inner, input) = below.as_filter().filter(|(inner, _)| inner.is_deterministic())?;
    let (movable, pinned): (Vec<_>, Vec<_>) = outer.conjuncts().into_iter().partition(Expr::is_deterministic);
    let known = inner.conjuncts();
    let added = Expr::all(ExprSet::distinct(movable).into_iter().filter(|term| !term.is_among(&known)));
    Some(input.filter(std::iter::once(inner.clone()).chain(added)).filter(pinned))
}

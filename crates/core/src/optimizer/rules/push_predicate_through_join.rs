//! Moves the terms of a `WHERE` or an `ON` that concern one side into that side, where the join type allows.

use crate::optimizer::{Context, Rule};
use crate::plan::{Expr, JoinType, Logical, Plan, Side, Sides, Tree};

pub const RULE: Rule = Rule { name: "PushPredicateThroughJoin", apply };

fn apply(plan: &Plan, _: &Context) -> Option<Plan> {
    plan.rewrite_down(&mut push)
}

pub(super) fn push(node: &Plan) -> Option<Plan> {
    let (filter, below) = node.as_filter().map_or((None, node), |(condition, input)| (Some(condition), input));
    let (join, ..) = below.as_join().filter(|(join, ..)| join.join_type != JoinType::FullOuter)?;
    let join_type = join.join_type;
    let rebuilt =
        |condition, inputs: Sides<Plan>| Plan::new(Logical::Join(join.with_condition(condition)), inputs.0.into());
    let Some(filter) = filter else {
        // A row that fails the condition must still come out of a side whose unmatched rows are kept.
        let (inputs, staying) = distribute(join.conjuncts(), below, |side| !join_type.keeps_unmatched(side));
        return Some(rebuilt(Expr::all(staying), inputs)).filter(|rebuilt| rebuilt != node);
    };
    let (inputs, mut staying) = distribute(filter.conjuncts(), below, |side| join_type.passes_intact(side));
    let joinable: Vec<_> = staying.extract_if(.., |term| join_type.is_inner() && term.fits_in_join()).collect();
    Some(rebuilt(Expr::all(joinable.into_iter().chain(join.condition.clone())), inputs).filter(staying))
}

/// Filters each side that `accepts` by its own terms. What stays is one-sided terms first, then the rest.
fn distribute(mut terms: Vec<Expr>, join: &Plan, accepts: impl Fn(Side) -> bool) -> (Sides<Plan>, Vec<Expr>) {
    let mut staying = vec![];
    let inputs = Sides::from_fn(|side| {
        let input = join.side(side);
        let own = terms.extract_if(.., |term| term.is_deterministic() && term.uses_only(input.output_set()));
        if accepts(side) {
            return input.filter(own);
        }
        staying.extend(own);
        input.clone()
    });
    terms.sort_by_key(|term| !term.is_deterministic());
    (inputs, [staying, terms].concat())
}

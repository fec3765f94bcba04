//! Narrows an outer join whose null-padded rows a filter would remove, and drops one whose other side is
//! unused and cannot change the result.

use crate::estimate::is_unique_on;
use crate::functions::evaluate_constant;
use crate::optimizer::constraints::constraints;
use crate::optimizer::{Context, Rule};
use crate::plan::{Expr, Join, JoinType, Logical, Plan, Side, Tree};

pub const RULE: Rule = Rule { name: "EliminateOuterJoin", apply };

fn apply(plan: &Plan, _: &Context) -> Option<Plan> {
    plan.rewrite_down(&mut |node| match node.parts() {
        (Logical::Filter(condition), [input]) => narrow(node, condition, input),
        (Logical::Aggregate(aggregate), [input]) if aggregate.ignores_duplicates() => match input.as_project() {
            Some((_, join)) if input.is_deterministic() => {
                Some(node.with_input(input.with_input(join.side(only_used_side(input, join)?).clone())))
            }
            _ => Some(node.with_input(input.side(only_used_side(node, input)?).clone())),
        },
        (Logical::Project(_), [input]) => {
            let (join, left, right) = input.as_join()?;
            let used = only_used_side(node, input)?;
            let keys = join.equi_keys(left, right)?.keys;
            is_unique_on(input.side(used.other()), &keys[used.other()])
                .then(|| node.with_input(input.side(used).clone()))
        }
        _ => None,
    })
}

/// The preserved side of a left or right join, if `reader` needs nothing from the other.
fn only_used_side(reader: &Plan, join: &Plan) -> Option<Side> {
    let side = match join.as_join()?.0.join_type {
        JoinType::LeftOuter => Side::Left,
        JoinType::RightOuter => Side::Right,
        _ => return None,
    };
    reader.references().is_subset(join.side(side).output_set()).then_some(side)
}

fn narrow(filter: &Plan, condition: &Expr, input: &Plan) -> Option<Plan> {
    let (join, ..) = input.as_join().filter(|(join, ..)| {
        matches!(join.join_type, JoinType::LeftOuter | JoinType::RightOuter | JoinType::FullOuter)
    })?;
    let terms = [condition.conjuncts(), constraints(filter).to_vec()].concat();
    // With every column null, as in a padded row.
    let rejects_nulls =
        |term: &Expr| !term.has_subquery() && evaluate_constant(term).is_ok_and(|verdict| !verdict.is_true());
    let keeps = |side: Side| {
        let padded = input.side(side.other()).output_set();
        join.join_type.keeps_unmatched(side) && !terms.iter().any(|term| term.uses_only(padded) && rejects_nulls(term))
    };
    let join_type = match Side::BOTH.map(keeps) {
        [true, true] => JoinType::FullOuter,
        [true, false] => JoinType::LeftOuter,
        [false, true] => JoinType::RightOuter,
        [false, false] => JoinType::Inner,
    };
    (join_type != join.join_type)
        .then(|| filter.with_input(input.with_op(Logical::Join(Join { join_type, ..join.clone() }))))
}

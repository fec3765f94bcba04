//! Adds the filters that follow from conditions: keys are not null, and what holds for one key holds for its
//! partner.

use crate::optimizer::constraints::{by_equality, constraints, is_about, not_null};
use crate::optimizer::{Context, Rule};
use crate::plan::{Expr, ExprSet, JoinType, Logical, Plan, Side, Tree};

pub const RULE: Rule = Rule { name: "InferFiltersFromConstraints", apply };

fn apply(plan: &Plan, context: &Context) -> Option<Plan> {
    plan.rewrite_down(&mut |node| match node.parts() {
        (Logical::Filter(condition), [input]) => {
            let stated = condition.conjuncts();
            let is_new = |fact: &&Expr| !constraints(input).contains(fact) && !fact.is_among(&stated);
            let inferred = Expr::all(constraints(node).iter().filter(is_new).cloned())?;
            Some(input.filter([inferred, condition.clone()]))
        }
        (Logical::Join(join), [left, right])
            if !matches!(join.join_type, JoinType::FullOuter | JoinType::Existence | JoinType::LeftSingle) =>
        {
            let mut facts: ExprSet =
                [constraints(left), constraints(right), &join.conjuncts()[..]].concat().into_iter().collect();
            facts.extend(by_equality(&facts, context.settings.is_v4()));
            let filtered = |side: Side| match node.side(side) {
                preserved if join.join_type.keeps_unmatched(side) => preserved.clone(),
                input => {
                    let candidates = facts.iter().cloned().chain(not_null(&facts, input.output()));
                    let is_new = |fact: &Expr| is_about(fact, input.output_set()) && !constraints(input).contains(fact);
                    input.filter(ExprSet::distinct(candidates.filter(is_new)))
                }
            };
            Some(node.with_children(Side::BOTH.map(filtered).into()))
        }
        _ => None,
    })
}

//! Reorders a chain of inner joins so that each has a condition where possible. Sizes play no part.

use crate::optimizer::{Context, Rule};
use crate::plan::{Expr, Join, JoinType, Logical, Plan, Tree};

pub const RULE: Rule = Rule { name: "ReorderJoin", apply };

fn apply(plan: &Plan, _: &Context) -> Option<Plan> {
    plan.rewrite_down(&mut |node| {
        let mut chain = Chain::default();
        chain.flatten(node, JoinType::Inner);
        if chain.inputs.len() <= 2 || chain.conditions.is_empty() {
            return None;
        }
        let reordered = chain.rebuild();
        Some(if reordered.has_same_output(node) { reordered } else { reordered.project(Expr::columns(node.output())) })
    })
}

#[derive(Default)]
struct Chain {
    /// Each input, and whether it was joined as `INNER` or as `CROSS`.
    inputs: Vec<(Plan, JoinType)>,
    conditions: Vec<Expr>,
}

/// A hint pins its join in place.
fn as_movable(plan: &Plan) -> Option<(&Join, &Plan, &Plan)> {
    plan.as_join().filter(|(join, ..)| join.join_type.is_inner() && !join.is_hinted())
}

impl Chain {
    fn flatten(&mut self, plan: &Plan, joined_as: JoinType) {
        if let Some((join, left, right)) = as_movable(plan) {
            self.flatten(left, join.join_type);
            self.inputs.push((right.clone(), join.join_type));
            self.conditions.extend(join.conjuncts());
        } else if let (Logical::Filter(condition), [input]) = plan.parts()
            && as_movable(input).is_some()
        {
            self.flatten(input, JoinType::Inner);
            self.conditions.extend(condition.conjuncts());
        } else {
            self.inputs.push((plan.clone(), joined_as));
        }
    }

    /// Always joins next the first input that some condition links to what is joined so far.
    fn rebuild(mut self) -> Plan {
        let (mut joined, _) = self.inputs.remove(0);
        while !self.inputs.is_empty() {
            let links = |(input, _): &(Plan, JoinType)| {
                let both = joined.output_set().union(input.output_set());
                let is_one_sided = |term: &Expr| {
                    !term.references().is_empty()
                        && (term.uses_only(joined.output_set()) || term.uses_only(input.output_set()))
                };
                self.conditions.iter().any(|term| term.uses_only(&both) && !is_one_sided(term))
            };
            let (next, join_type) = self.inputs.remove(self.inputs.iter().position(links).unwrap_or(0));
            let both = joined.output_set().union(next.output_set());
            let condition =
                Expr::all(self.conditions.extract_if(.., |term| term.uses_only(&both) && term.fits_in_join()));
            joined = Plan::join(Join::new(join_type, condition), &joined, &next);
        }
        joined.filter(self.conditions)
    }
}

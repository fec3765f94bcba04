//! From `(a.x = 1 AND b.y = 2) OR (a.x = 3 AND b.y = 4)`, filters `a` by `x = 1 OR x = 3`, and `b` likewise.

use crate::optimizer::{Context, Rule};
use crate::plan::{Cosmetic, Join, Logical, Plan, Side, Tree};

pub const RULE: Rule = Rule { name: "PushExtraPredicateThroughJoin", apply };

fn apply(plan: &Plan, _: &Context) -> Option<Plan> {
    plan.rewrite_down(&mut |node| {
        let (join, left, right) = node.as_join()?;
        let condition =
            Some(join.condition.as_ref()?.fingerprint()).filter(|now| join.mined_condition.0 != Some(*now))?;
        let mut two_sided = join.conjuncts();
        two_sided.retain(|term| {
            term.is_deterministic() && !term.uses_only(left.output_set()) && !term.uses_only(right.output_set())
        });
        let inputs = Side::BOTH.map(|side| {
            let implied = two_sided.iter().filter_map(|term| term.implied_on(node.side(side).output_set()));
            node.side(side).filter(implied.filter(|_| !join.join_type.keeps_unmatched(side)))
        });
        Some(Plan::new(
            Logical::Join(Join { mined_condition: Cosmetic(Some(condition)), ..join.clone() }),
            inputs.into(),
        ))
    })
}

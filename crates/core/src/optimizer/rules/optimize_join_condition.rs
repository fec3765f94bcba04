//! Spark 4 sees that `a = b OR (a IS NULL AND b IS NULL)` is `a <=> b`, which gives the join a key.

use crate::optimizer::{Context, Rule};
use crate::plan::{Op, Plan, Tree};
use crate::value::Comparison;

pub const RULE: Rule = Rule { name: "OptimizeJoinCondition", apply };

fn apply(plan: &Plan, context: &Context) -> Option<Plan> {
    plan.rewrite_down(&mut |node| {
        node.as_join().filter(|_| context.settings.is_v4())?;
        node.rewrite_expressions(&mut |condition| {
            condition.rewrite_down(&mut |either| {
                let (Op::Or, [x, y]) = either.parts() else { return None };
                [(x, y), (y, x)].into_iter().find_map(|(equal, nulls)| {
                    let (Op::Compare(Comparison::Equal), [a, b]) = equal.parts() else { return None };
                    nulls.means(&a.test_null().and(&b.test_null())).then(|| a.compare(Comparison::NullSafeEqual, b))
                })
            })
        })
    })
}

//! Settles a comparison of a value with itself, or with a boolean literal.

use crate::optimizer::{Context, Rule};
use crate::plan::{Expr, Op, Plan, Tree};
use crate::value::Comparison;
use std::cmp::Ordering;

pub const RULE: Rule = Rule { name: "SimplifyBinaryComparison", apply };

fn apply(plan: &Plan, _: &Context) -> Option<Plan> {
    plan.rewrite_down(&mut |operator| {
        let is_filtered_not_null = |value: &Expr| {
            operator.as_filter().is_some_and(|(condition, _)| value.test_not_null().is_among(&condition.conjuncts()))
        };
        operator.rewrite_expressions(&mut |root| {
            root.rewrite_up(&mut |node| {
                let (&Op::Compare(comparison), [a, b]) = node.parts() else { return None };
                if a.means(b)
                    && (comparison == Comparison::NullSafeEqual || !node.is_nullable() || is_filtered_not_null(a))
                {
                    return Some(Expr::boolean(comparison.holds(Ordering::Equal)));
                }
                let (value, truth) =
                    [(a, b), (b, a)].into_iter().find_map(|(value, other)| Some((value, other.as_boolean()?)))?;
                let applies = comparison == Comparison::Equal
                    || (comparison == Comparison::NullSafeEqual && !value.is_nullable());
                applies.then(|| if truth { value.clone() } else { value.negated() })
            })
        })
    })
}

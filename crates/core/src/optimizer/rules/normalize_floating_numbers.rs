//! Makes floating-point join keys that are equal (0.0 and -0.0, or two NaNs) the same bytes.

use crate::functions::normalized;
use crate::optimizer::{Context, Rule};
use crate::plan::{Expr, Logical, Plan, Side, Tree};
use crate::value::Comparison;

pub const RULE: Rule = Rule { name: "NormalizeFloatingNumbers", apply };

fn apply(plan: &Plan, _: &Context) -> Option<Plan> {
    plan.rewrite_down(&mut |node| {
        let (join, left, right) = node.as_join()?;
        let on = join
            .equi_keys(left, right)
            .filter(|on| on.keys[Side::Left].iter().any(|key| key.data_type().is_floating()))?;
        let pairs = on.keys[Side::Left].iter().zip(&on.keys[Side::Right]);
        let equalities = pairs.map(|(left, right)| normalized(left).compare(Comparison::Equal, &normalized(right)));
        Some(node.with_op(Logical::Join(join.with_condition(Expr::all(equalities.chain(on.residual.clone()))))))
    })
}

//! Repartitioning by constants sends every row to one partition.

use crate::optimizer::{Context, Rule};
use crate::plan::{Expr, Logical, Plan, Tree};

pub const RULE: Rule = Rule { name: "OptimizeRepartition", apply };

fn apply(plan: &Plan, _: &Context) -> Option<Plan> {
    plan.rewrite_down(&mut |node| match node.op() {
        Logical::RepartitionByExpression { keys, partitions: None, ranged }
            if !keys.is_empty() && keys.iter().all(Expr::is_foldable) =>
        {
            Some(node.with_op(Logical::RepartitionByExpression {
                keys: keys.clone(),
                partitions: Some(1),
                ranged: *ranged,
            }))
        }
        _ => None,
    })
}

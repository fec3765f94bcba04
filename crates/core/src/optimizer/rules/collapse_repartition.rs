//! Of two repartitions in a row, keeps the one that decides the result.

use crate::optimizer::{Context, Rule};
use crate::plan::{Logical, Plan, Tree};

pub const RULE: Rule = Rule { name: "CollapseRepartition", apply };

fn apply(plan: &Plan, context: &Context) -> Option<Plan> {
    plan.rewrite_up(&mut |node| {
        let [input] = node.children() else { return None };
        let below = match input.op() {
            Logical::Repartition { partitions, shuffle } => Some((*partitions, *shuffle)),
            Logical::RepartitionByExpression { partitions, .. } => {
                Some((partitions.unwrap_or(context.settings.exchange_partitions()), true))
            }
            _ => None,
        };
        match (node.op(), below) {
            (Logical::Repartition { partitions, shuffle: false }, Some((shuffled, true))) => {
                (*partitions >= shuffled).then(|| input.clone())
            }
            (Logical::Repartition { .. } | Logical::RepartitionByExpression { .. }, Some(_)) => {
                Some(node.with_input(input.input().clone()))
            }
            (Logical::RepartitionByExpression { .. }, None)
                if matches!(input.op(), Logical::Sort { global: true, .. }) =>
            {
                Some(node.with_input(input.input().clone()))
            }
            (Logical::Rebalance { .. }, _) if input.is_repartition() || matches!(input.op(), Logical::Sort { .. }) => {
                Some(node.with_input(input.input().clone()))
            }
            _ => None,
        }
    })
}

//! Spark 4 drops the constants from a window's `PARTITION BY`.

use crate::optimizer::{Context, Rule};
use crate::plan::{Expr, Logical, Op, Plan, Tree, Window, WindowSpec};

pub const RULE: Rule = Rule { name: "EliminateWindowPartitions", apply };

fn apply(plan: &Plan, context: &Context) -> Option<Plan> {
    context.settings.is_v4().then_some(plan)?.rewrite_down(&mut |node| {
        let (window, _) = node.as_window().filter(|(window, _)| window.partition.iter().any(Expr::is_foldable))?;
        let partition: Vec<_> = window.partition.iter().filter(|key| !key.is_foldable()).cloned().collect();
        let respecified = |call: &Expr| {
            let (Op::Window(spec), args) = call.parts() else { return None };
            let op = Op::Window(WindowSpec { partition_keys: partition.len(), ..(**spec).clone() }.into());
            Some(Expr::new(
                op,
                [&args[..1], &partition, &args[1 + spec.partition_keys..]].concat(),
                call.data_type().clone(),
            ))
        };
        let items = window.items.iter().map(|item| item.transform_up(respecified)).collect();
        Some(node.with_op(Logical::Window(Window { items, partition, orders: window.orders.clone() })))
    })
}

//! Merges two windows with the same partitioning and order, if the upper does not read the lower.

use crate::optimizer::{Context, Rule};
use crate::plan::{ColumnSet, Expr, Logical, Plan, Tree, Window};

pub const RULE: Rule = Rule { name: "CollapseWindow", apply };

fn apply(plan: &Plan, _: &Context) -> Option<Plan> {
    plan.rewrite_up(&mut |node| {
        let (upper, lower, input) = stacked(node)?;
        let same = |a: &Window, b: &Window| {
            a.partition.len() == b.partition.len()
                && a.orders.len() == b.orders.len()
                && a.keys().zip(b.keys()).all(|(a, b)| a.means(b))
        };
        let same_directions = upper
            .orders
            .iter()
            .zip(&lower.orders)
            .all(|(a, b)| (a.ascending, a.nulls_first) == (b.ascending, b.nulls_first));
        let merged = (same(upper, lower) && same_directions).then(|| {
            input.then(Logical::Window(Window { items: [&lower.items[..], &upper.items].concat(), ..upper.clone() }))
        })?;
        Some(restore_projection(node, &merged))
    })
}

/// Two windows with at most a projection between, of which the upper reads only the input of the lower.
pub(super) fn stacked(node: &Plan) -> Option<(&Window, &Window, &Plan)> {
    let (upper, below) = node.as_window()?;
    let (lower, input) = below.as_project().map_or(below, |(_, input)| input).as_window()?;
    let reads: ColumnSet = node.references();
    (reads.is_subset(input.output_set()) && node.is_deterministic()).then_some((upper, lower, input))
}

/// Gives `rebuilt` the columns that the upper window `node` had.
pub(super) fn restore_projection(node: &Plan, rebuilt: &Plan) -> Plan {
    match node.input().as_project() {
        Some((items, _)) => rebuilt.project([items, &Expr::columns(&node.output()[items.len()..])].concat()),
        None if rebuilt.has_same_output(node) => rebuilt.clone(),
        None => rebuilt.project(Expr::columns(node.output())),
    }
}

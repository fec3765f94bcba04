//! Spark 4 renames a window's partition key above the window, so that the new name is known to be shuffled on.

use crate::optimizer::{Context, Rule};
use crate::plan::{Aliases, ColumnSet, Expr, Plan, Tree};

pub const RULE: Rule = Rule { name: "PullUpProjectAliasThroughWindow", apply };

fn apply(plan: &Plan, context: &Context) -> Option<Plan> {
    context.settings.is_v4().then_some(plan)?.rewrite_down(&mut |node| {
        let (items, top) = node.as_project().filter(|(_, top)| top.as_window().is_some())?;
        let windows: Vec<_> =
            std::iter::successors(Some(top), |above| Some(above.input()).filter(|below| below.as_window().is_some()))
                .collect();
        let (inner, input) = windows.last()?.input().as_project()?;
        let read = ColumnSet::union_of(&windows.iter().map(|window| window.references()).collect::<Vec<_>>());
        let keys = &top.as_window()?.0.partition;
        let renames_key = |item: &Expr| {
            item.is_alias()
                && item.unaliased().is_among(keys)
                && item.unaliased().is_among(inner)
                && !read.contains(item.to_attribute().id)
        };
        let (pulled, kept): (Vec<_>, Vec<_>) = inner.iter().cloned().partition(renames_key);
        let rebuilt = || windows.iter().rev().fold(input.project(kept), |below, window| window.with_input(below));
        (!pulled.is_empty()).then(|| rebuilt().project(Aliases::of(&pulled).inline_named(items)))
    })
}

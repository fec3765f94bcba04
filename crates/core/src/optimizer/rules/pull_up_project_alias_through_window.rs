//! Spark 4 computes an alias above a window if the window carries all that it reads. A renamed key then
//! keeps its partitioning.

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
        let carried = ColumnSet::of(inner.iter().filter_map(Expr::as_column));
        let can_wait = |item: &Expr| {
            item.is_alias()
                && item.is_deterministic()
                && !item.references().is_empty()
                && item.uses_only(&carried)
                && !read.contains(item.to_attribute().id)
        };
        let (pulled, kept): (Vec<_>, Vec<_>) = inner.iter().cloned().partition(can_wait);
        let rebuilt = || windows.iter().rev().fold(input.project(kept), |below, window| window.with_input(below));
        (!pulled.is_empty()).then(|| rebuilt().project(Aliases::of(&pulled).inline_named(items)))
    })
}

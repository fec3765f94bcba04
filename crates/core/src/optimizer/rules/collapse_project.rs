//! Merges a projection into the projection or aggregate below it, unless that would repeat costly work.

use crate::optimizer::{Context, Rule};
use crate::plan::{Aliases, Expr, Logical, Plan, Tree};

pub const RULE: Rule = Rule { name: "CollapseProject", apply };

pub(super) fn apply(plan: &Plan, _: &Context) -> Option<Plan> {
    plan.rewrite_up(&mut |node| {
        let (items, below) = node.as_project()?;
        match below.op() {
            Logical::Project(inner) => Some(below.input().project(Aliases::collapse(items, inner)?)),
            Logical::Aggregate(inner) if !items.iter().any(Expr::has_correlated_subquery) => {
                Some(below.input().aggregate(inner.groups.clone(), Aliases::collapse(items, &inner.results)?))
            }
            _ => rename_below(items, below),
        }
    })
}

/// A projection that only renames passes through a limit or a round-robin repartition.
fn rename_below(items: &[Expr], plan: &Plan) -> Option<Plan> {
    match plan.op() {
        Logical::GlobalLimit(_) | Logical::LocalLimit(_) | Logical::Repartition { .. } => {
            let below = plan.input();
            let continues = below.as_project().is_some() || plan.as_limit().is_some();
            Some(plan.with_input(rename_below(items, below).filter(|_| continues)?))
        }
        Logical::Project(inner) => {
            let renames = |(outer, inner): (&Expr, &Expr)| match outer.unaliased().as_column() {
                Some(column) if outer.is_alias() => column.name == inner.to_attribute().name,
                _ => outer.means(inner),
            };
            let only_renames = items.len() == inner.len() && items.iter().zip(inner).all(renames);
            only_renames.then(|| plan.input().project(Aliases::of(inner).inline_named(items)))
        }
        _ => None,
    }
}

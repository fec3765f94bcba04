//! Projects each input of a union instead of its result.

use crate::optimizer::{Context, Rule};
use crate::plan::{Expr, Plan, Tree};

pub const RULE: Rule = Rule { name: "PushProjectionThroughUnion", apply };

fn apply(plan: &Plan, context: &Context) -> Option<Plan> {
    plan.rewrite_down(&mut |node| {
        let (items, union) = node.as_project().filter(|(_, union)| union.is_union() && node.is_deterministic())?;
        (!items.iter().any(Expr::has_correlated_subquery))
            .then(|| union.with_children(pushed(&node.expressions(), union, context)))
    })
}

pub(super) fn pushed(items: &[&Expr], union: &Plan, context: &Context) -> Vec<Plan> {
    let project = |(index, input): (usize, &Plan)| {
        let renamed = |item: Expr| {
            if index > 0 && item.is_alias() { item.alias(&item.to_attribute().name, context.ids.fresh()) } else { item }
        };
        input.project(
            items
                .iter()
                .map(|item| if index == 0 { (*item).clone() } else { renamed(on_input(item, union, input)) })
                .collect(),
        )
    };
    union.children().iter().enumerate().map(project).collect()
}

/// An expression on a union's columns, rewritten for those of one of its inputs.
pub fn on_input(expression: &Expr, union: &Plan, input: &Plan) -> Expr {
    expression.by_position(union.output(), input.output())
}

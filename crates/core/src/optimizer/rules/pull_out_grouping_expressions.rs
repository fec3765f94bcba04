//! Computes each grouping key that is not a column below the aggregate, so that later rules cannot reshape
//! it in the results and lose the match.

use crate::optimizer::{Context, Rule};
use crate::plan::{Expr, Plan, Tree};

pub const RULE: Rule = Rule { name: "PullOutGroupingExpressions", apply };

fn apply(plan: &Plan, context: &Context) -> Option<Plan> {
    plan.rewrite_down(&mut |node| {
        let (aggregate, input) = node.as_aggregate()?;
        let mut pulled: Vec<Expr> = vec![];
        for group in aggregate.groups.iter().filter(|group| !group.is_foldable() && !group.args().is_empty()) {
            if !pulled.iter().any(|alias| alias.unaliased().means(group)) {
                pulled.push(group.alias("_groupingexpression", context.ids.fresh()));
            }
        }
        if pulled.is_empty() {
            return None;
        }
        let read = |items: &[Expr]| items.iter().map(|item| read_pulled(item, &pulled)).collect();
        let input = input.project([Expr::columns(input.output()), pulled.clone()].concat());
        Some(input.aggregate(read(&aggregate.groups), read(&aggregate.results)))
    })
}

fn read_pulled(expression: &Expr, pulled: &[Expr]) -> Expr {
    match pulled.iter().find(|alias| alias.unaliased().means(expression)) {
        Some(alias) => alias.to_column(),
        None if expression.as_aggregate().is_some() => expression.clone(),
        None => expression.map_children(|arg| read_pulled(arg, pulled)),
    }
}

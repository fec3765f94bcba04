//! Makes each reference to a column as nullable as the column that the input now gives.

use crate::optimizer::{Context, Rule};
use crate::plan::{Expr, Plan, Tree};

pub const RULE: Rule = Rule { name: "UpdateAttributeNullability", apply };

fn apply(plan: &Plan, _: &Context) -> Option<Plan> {
    plan.rewrite_up(&mut |node| {
        node.rewrite_expressions(&mut |expression| {
            expression.rewrite_up(&mut |leaf| {
                let column = leaf.as_column()?;
                let actual = node.children().iter().flat_map(Plan::output).find(|input| input.id == column.id)?;
                (actual.nullable != column.nullable).then(|| Expr::column(&column.with_nullable(actual.nullable)))
            })
        })
    })
}

//! Removes a projection that gives exactly its input.

use crate::optimizer::{Context, Rule};
use crate::plan::{Aggregate, Attribute, Expr, Logical, Op, Plan, Tree};

pub const RULE: Rule = Rule { name: "RemoveNoopOperators", apply };

fn apply(plan: &Plan, _: &Context) -> Option<Plan> {
    plan.rewrite_up(&mut |node| {
        let (items, input) = node.as_project().filter(|(_, input)| input.has_same_output(node))?;
        // The names may differ in case, and the outer ones are those that the user sees.
        let renamed = |inner: &[Expr]| inner.iter().zip(items).map(|(inner, outer)| named_like(inner, outer)).collect();
        Some(match input.op() {
            Logical::Project(inner) => input.with_op(Logical::Project(renamed(inner))),
            Logical::Aggregate(inner) => {
                input.with_op(Logical::Aggregate(Aggregate { results: renamed(&inner.results), ..inner.clone() }))
            }
            _ => input.clone(),
        })
    })
}

fn named_like(item: &Expr, model: &Expr) -> Expr {
    let name = model.to_attribute().name;
    match item.op() {
        Op::Alias { id, .. } => item.alias(&name, *id),
        _ => Expr::column(&Attribute { name, ..item.to_attribute() }),
    }
}

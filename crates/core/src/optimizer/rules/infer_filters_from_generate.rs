//! Rows whose array column is null or empty explode to nothing, so they can be filtered out first.

use crate::functions::SIZE;
use crate::optimizer::constraints::constraints;
use crate::optimizer::{Context, Rule};
use crate::plan::{Expr, Generate, Logical, Plan, Tree};
use crate::value::Comparison;

pub const RULE: Rule = Rule { name: "InferFiltersFromGenerate", apply };

fn apply(plan: &Plan, _: &Context) -> Option<Plan> {
    plan.rewrite_up(&mut |node| {
        let (Logical::Generate(Generate { array, outer: false, .. }), [input]) = node.parts() else { return None };
        array.as_column()?;
        let terms = [SIZE.call(vec![array.clone()]).compare(Comparison::Greater, &Expr::int(0)), array.test_not_null()];
        Some(node.with_input(input.filter(terms.into_iter().filter(|term| !constraints(input).contains(term)))))
    })
}

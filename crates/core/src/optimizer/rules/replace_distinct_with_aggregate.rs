//! `SELECT DISTINCT a, b` is `GROUP BY a, b`.

use crate::optimizer::{Context, Rule};
use crate::plan::{Expr, Logical, Plan, Tree};

pub const RULE: Rule = Rule { name: "ReplaceDistinctWithAggregate", apply };

fn apply(plan: &Plan, _: &Context) -> Option<Plan> {
    plan.rewrite_down(&mut |node| {
        let columns = || Expr::columns(node.output());
        (*node.op() == Logical::Distinct).then(|| node.input().aggregate(columns(), columns()))
    })
}

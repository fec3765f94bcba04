//! Drops an aggregate's `FILTER` clause if it is always true.

use crate::optimizer::{Context, Rule};
use crate::plan::{AggregateCall, Expr, Op, Plan};

pub const RULE: Rule = Rule { name: "EliminateAggregateFilter", apply };

fn apply(plan: &Plan, _: &Context) -> Option<Plan> {
    plan.rewrite_all_expressions_down(|node| {
        let (call, (arguments, filter)) = (node.as_aggregate()?, node.aggregate_arguments());
        filter?.as_boolean()?.then(|| {
            Expr::new(
                Op::Aggregate(AggregateCall { filtered: false, ..call }),
                arguments.to_vec(),
                node.data_type().clone(),
            )
        })
    })
}

//! Runs the whole optimizer on the plan of each subquery.

use super::rewrite_correlated_scalar_subquery::on_no_rows;
use crate::optimizer::{Context, Rule, run_batches};
use crate::plan::{Logical, Plan, SubqueryKind, Tree};

pub const RULE: Rule = Rule { name: "OptimizeSubqueries", apply };

fn apply(plan: &Plan, context: &Context) -> Option<Plan> {
    plan.rewrite_all_expressions_down(|node| {
        let (subquery, _, correlation) = node.as_subquery()?;
        let inner = Context { subquery: Some(!correlation.is_empty()), ..*context };
        let optimized = unsorted(&run_batches(&subquery.plan, &inner).plan);
        // Spark 3.5 gives null for the count of rows that are known not to exist.
        let counts_nothing =
            context.settings.is_v4() && subquery.kind == SubqueryKind::ScalarTotal && optimized.max_rows() == Some(0);
        let default = counts_nothing.then(|| on_no_rows(&subquery.plan, &subquery.plan.output()[0])).flatten();
        default.or_else(|| node.map_subquery(|_| optimized))
    })
}

/// The order of a subquery's rows is never seen.
fn unsorted(plan: &Plan) -> Plan {
    match plan.op() {
        Logical::Sort { .. } => plan.input().clone(),
        Logical::Project(_) => plan.map_children(unsorted),
        _ => plan.clone(),
    }
}

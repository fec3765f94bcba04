//! An `EXISTS` that does not read the outer query needs one row, and no join.

use crate::optimizer::{Context, Rule};
use crate::plan::{Expr, Plan, Subquery, SubqueryKind};

pub const RULE: Rule = Rule { name: "RewriteNonCorrelatedExists", apply };

fn apply(plan: &Plan, context: &Context) -> Option<Plan> {
    plan.rewrite_all_expressions_down(|node| {
        let (subquery, _, []) = node.as_subquery().filter(|(subquery, ..)| subquery.kind == SubqueryKind::Exists)?
        else {
            return None;
        };
        let plan = subquery.plan.project(vec![Expr::int(1).alias("col", context.ids.fresh())]).limit(1);
        Some(Expr::subquery(Subquery { kind: SubqueryKind::Scalar, plan, ..subquery.clone() }, vec![]).test_not_null())
    })
}

//! Turns `EXISTS` and `IN` into semi and anti joins, or into an existence join where they are not a whole term.

use super::rewrite_correlated_scalar_subquery::{joined, with_domains};
use crate::optimizer::{Context, Rule};
use crate::plan::{Expr, Join, JoinType, Logical, Op, Plan, SubqueryKind, Tree};
use crate::value::{Comparison, DataType};

pub const RULE: Rule = Rule { name: "RewritePredicateSubquery", apply };

fn apply(plan: &Plan, context: &Context) -> Option<Plan> {
    plan.rewrite_down(&mut |node| {
        let [input] = node.children() else { return None };
        if !node.expressions().into_iter().any(Expr::has_joined_subquery) {
            return None;
        }
        let Logical::Filter(condition) = node.op() else { return with_existence_joins(node, context) };
        let (joining, plain): (Vec<_>, Vec<_>) = condition.conjuncts().into_iter().partition(Expr::has_joined_subquery);
        joining.into_iter().try_fold(input.filter(plain), |plan, term| {
            let (is_negated, test) = split_negation(&term);
            let join_type = if is_negated { JoinType::LeftAnti } else { JoinType::LeftSemi };
            join_with(&plan, test, is_negated, Join::new(join_type, None), context)
                .or_else(|| with_existence_joins(&plan.filter([term.clone()]), context))
        })
    })
}

fn split_negation(term: &Expr) -> (bool, &Expr) {
    if *term.op() == Op::Not { (true, &term.args()[0]) } else { (false, term) }
}

fn join_with(left: &Plan, test: &Expr, is_negated: bool, join: Join, context: &Context) -> Option<Plan> {
    let (subquery, values, correlation) = test
        .as_subquery()
        .filter(|(subquery, ..)| matches!(subquery.kind, SubqueryKind::Exists | SubqueryKind::In(_)))?;
    let equal = values
        .iter()
        .zip(subquery.plan.output())
        .map(|(value, column)| value.compare(Comparison::Equal, &Expr::column(column)));
    // `NOT IN` must also drop a row for which the answer is unknown.
    let matching = equal.map(|equal| {
        if is_negated && (equal.is_nullable() || !context.settings.is_v4()) {
            equal.or(&equal.test_null())
        } else {
            equal
        }
    });
    Some(joined(
        left,
        &with_domains(&subquery.plan, left, correlation),
        join.with_condition(Expr::all(matching.chain(correlation.iter().cloned()))),
        subquery,
    ))
}

fn with_existence_joins(node: &Plan, context: &Context) -> Option<Plan> {
    let mut input = node.input().clone();
    let rewritten = node.rewrite_expressions(&mut |root| {
        root.rewrite_down(&mut |expression| {
            let (is_negated, test) = split_negation(expression);
            test.as_subquery()?;
            let exists = context.ids.attribute("exists", DataType::Boolean, false);
            input = join_with(
                &input,
                test,
                is_negated,
                Join { exists: Some(exists.clone()), ..Join::new(JoinType::Existence, None) },
                context,
            )?;
            Some(if is_negated { Expr::column(&exists).negated() } else { Expr::column(&exists) })
        })
    })?;
    let rewritten = rewritten.with_input(input);
    Some(if rewritten.has_same_output(node) { rewritten } else { rewritten.project(Expr::columns(node.output())) })
}

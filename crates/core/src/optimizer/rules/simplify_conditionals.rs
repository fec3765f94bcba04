//! Removes the branches of `IF` and `CASE` that cannot be taken, and turns boolean ones into predicates.

use crate::optimizer::{Context, Rule};
use crate::plan::{Expr, Op, Plan, Tree};
use crate::value::Comparison;

pub const RULE: Rule = Rule { name: "SimplifyConditionals", apply };

fn apply(plan: &Plan, _: &Context) -> Option<Plan> {
    plan.rewrite_all_expressions_down(|node| match node.parts() {
        (Op::If, [condition, then, otherwise]) => simplify_if(condition, then, otherwise),
        (Op::CaseWhen, _) => simplify_case(node),
        _ => None,
    })
}

fn never_holds(condition: &Expr) -> bool {
    condition.as_boolean() == Some(false) || condition.is_null_literal()
}

/// A choice between the literals `true` and `false` is the condition itself, with null as false.
fn as_predicate(condition: &Expr, then: &Expr, otherwise: &Expr) -> Option<Expr> {
    let is_true = match condition.is_nullable() {
        true => condition.compare(Comparison::NullSafeEqual, &Expr::boolean(true)),
        false => condition.clone(),
    };
    match (then.as_boolean()?, otherwise.as_boolean()?) {
        (true, false) => Some(is_true),
        (false, true) => Some(is_true.negated()),
        _ => None,
    }
}

fn simplify_if(condition: &Expr, then: &Expr, otherwise: &Expr) -> Option<Expr> {
    if condition.as_boolean() == Some(true) || (condition.is_deterministic() && then.means(otherwise)) {
        return Some(then.clone());
    }
    if never_holds(condition) {
        return Some(otherwise.clone());
    }
    let (null, constant, gives_null) = match () {
        _ if then.is_null_literal() => (then, otherwise, condition.clone()),
        _ if otherwise.is_null_literal() => (otherwise, then, condition.negated()),
        _ => return as_predicate(condition, then, otherwise),
    };
    let gives_constant = if then.is_null_literal() { condition.negated() } else { condition.clone() };
    let constant = constant.as_boolean().filter(|_| !condition.is_nullable())?;
    Some(if constant { gives_constant.or(null) } else { gives_null.and(null) })
}

fn simplify_case(case: &Expr) -> Option<Expr> {
    let (branches, otherwise) = case.branches();
    let fallback = otherwise.cloned().unwrap_or_else(|| Expr::null(case.data_type()));
    let rebuilt = |branches: Vec<[Expr; 2]>, otherwise: Option<&Expr>| match branches.is_empty() {
        true => fallback.clone(),
        false => case.with_children(branches.into_iter().flatten().chain(otherwise.cloned()).collect()),
    };
    if let [[condition, then]] = branches
        && let Some(predicate) = as_predicate(condition, then, &fallback)
    {
        return Some(predicate);
    }
    if branches.iter().any(|[condition, _]| never_holds(condition)) {
        return Some(rebuilt(
            branches.iter().filter(|[condition, _]| !never_holds(condition)).cloned().collect(),
            otherwise,
        ));
    }
    match branches.iter().position(|[condition, _]| condition.as_boolean() == Some(true)) {
        Some(0) => Some(branches[0][1].clone()),
        Some(certain) => Some(rebuilt(branches[..certain].to_vec(), Some(&branches[certain][1]))),
        None if branches.iter().all(|[condition, result]| result.means(&fallback) && condition.is_deterministic()) => {
            Some(fallback)
        }
        None => otherwise.is_some_and(Expr::is_null_literal).then(|| rebuilt(branches.to_vec(), None)),
    }
}

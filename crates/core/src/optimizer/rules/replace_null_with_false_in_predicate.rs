//! Where null and false have the same effect, writes false, which folds further.

use crate::optimizer::{Context, Rule};
use crate::plan::{Expr, Logical, Op, Plan, Tree};
use crate::value::Comparison;

pub const RULE: Rule = Rule { name: "ReplaceNullWithFalseInPredicate", apply };

fn apply(plan: &Plan, _: &Context) -> Option<Plan> {
    plan.rewrite_down(&mut |operator| {
        let rewritten = match operator.op() {
            Logical::Filter(_) | Logical::Join(_) => operator.rewrite_expressions(&mut with_false),
            _ => operator.rewrite_expressions(&mut |root| root.rewrite_down(&mut in_conditions)),
        };
        rewritten.filter(|_| operator.nodes().flat_map(Plan::expressions).flat_map(Tree::nodes).any(is_trigger))
    })
}

/// Spark looks only at operators with one of these in or below them, so elsewhere a CASE gets no `ELSE false`.
fn is_trigger(node: &Expr) -> bool {
    node.is_null_literal() || node.as_boolean().is_some() || matches!(node.op(), Op::InSet(_))
}

fn in_conditions(node: &Expr) -> Option<Expr> {
    if !matches!(node.op(), Op::If | Op::CaseWhen) {
        return None;
    }
    let mut index = 0;
    node.rewrite_children(|arg| {
        index += 1;
        (index % 2 == 1 && index < node.args().len()).then(|| with_false(arg))?
    })
}

fn without_is_true(condition: &Expr) -> Option<Expr> {
    let (Op::Compare(Comparison::NullSafeEqual), [a, b]) = condition.parts() else { return None };
    [(a, b), (b, a)].into_iter().find(|(_, truth)| truth.as_boolean() == Some(true)).map(|(value, _)| value.clone())
}

fn with_false(condition: &Expr) -> Option<Expr> {
    match condition.parts() {
        _ if condition.is_null_literal() => Some(Expr::boolean(false)),
        (Op::CaseWhen, args) if args.len() % 2 == 0 => {
            let complete = condition.with_children([args, &[Expr::boolean(false)]].concat());
            with_false(&complete).or(Some(complete))
        }
        (Op::And | Op::Or | Op::If | Op::CaseWhen, _) => condition.rewrite_children(with_false),
        // `NOT IN` with a null in its list is never true.
        (Op::Not, [inner]) => {
            let lists_null = match inner.op() {
                Op::In => inner.args().iter().any(Expr::is_null_literal),
                Op::InSet(set) => set.iter().any(|item| item.is_null()),
                _ => false,
            };
            lists_null.then(|| Expr::boolean(false))
        }
        _ => without_is_true(condition).map(|value| with_false(&value).unwrap_or(value)),
    }
}

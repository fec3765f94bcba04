//! In a filter, `a = 5 AND b = a + 1` becomes `a = 5 AND b = 6`. Spark 3.5 does this in equalities only.

use crate::optimizer::{Context, Rule};
use crate::plan::{Attribute, Expr, Logical, Op, Plan, Tree};
use itertools::Itertools;

pub const RULE: Rule = Rule { name: "ConstantPropagation", apply };

fn apply(plan: &Plan, context: &Context) -> Option<Plan> {
    plan.rewrite_up(&mut |node| {
        Some(node.with_op(Logical::Filter(propagate(node.as_filter()?.0, true, context.settings.is_v4())?)))
    })
}

/// Under a `NOT`, null and false differ, so only columns that cannot be null are replaced.
fn propagate(condition: &Expr, null_is_false: bool, everywhere: bool) -> Option<Expr> {
    match condition.op() {
        Op::Or => condition.rewrite_children(|operand| propagate(operand, null_is_false, everywhere)),
        Op::Not => condition.rewrite_children(|operand| propagate(operand, false, everywhere)),
        Op::And => {
            let nested = within_terms(condition, null_is_false, everywhere);
            let terms = condition.conjuncts();
            let mut known: Vec<_> =
                terms.iter().filter_map(pinned).filter(|(_, column, _)| null_is_false || !column.nullable).collect();
            // Spark 4 keeps only the last equality of a column, and so notices a contradiction.
            if everywhere {
                known = known.into_iter().rev().unique_by(|(_, column, _)| column.id).collect();
            }
            let constant = |column: &Attribute| {
                known.iter().rfind(|(_, c, _)| c.id == column.id).map(|(.., value)| (*value).clone())
            };
            let substituted = nested.as_ref().unwrap_or(condition).rewrite_down(&mut |node| {
                let is_other_comparison = matches!(node.op(), Op::Compare(c) if everywhere || c.is_equality())
                    && known.iter().all(|(term, ..)| *term != node);
                is_other_comparison.then(|| node.rewrite_up(&mut |leaf| constant(leaf.as_column()?)))?
            });
            substituted.or(nested)
        }
        _ => None,
    }
}

fn within_terms(condition: &Expr, null_is_false: bool, everywhere: bool) -> Option<Expr> {
    match condition.op() {
        Op::And => condition.rewrite_children(|operand| within_terms(operand, null_is_false, everywhere)),
        _ => propagate(condition, null_is_false, everywhere),
    }
}

/// A term that equates a column and a literal: the term, the column and the literal.
fn pinned(term: &Expr) -> Option<(&Expr, &Attribute, &Expr)> {
    let (Op::Compare(comparison), [a, b]) = term.parts() else { return None };
    let (column, literal) = if b.as_literal().is_some() { (a, b) } else { (b, a) };
    (comparison.is_equality() && literal.as_literal().is_some()).then_some((term, column.as_column()?, literal))
}

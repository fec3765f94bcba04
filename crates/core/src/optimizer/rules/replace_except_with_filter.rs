//! If the right side of an `EXCEPT` only filters the same rows as the left, its negated filter does the job.

use crate::optimizer::{Context, Rule};
use crate::plan::{Expr, Logical, Plan, SetOperator, Tree, positional_fingerprints};

pub const RULE: Rule = Rule { name: "ReplaceExceptWithFilter", apply };

fn apply(plan: &Plan, _: &Context) -> Option<Plan> {
    plan.rewrite_down(&mut |node| {
        let (Logical::SetOperation { operator: SetOperator::Except, all: false }, [left, right]) = node.parts() else {
            return None;
        };
        let ((left_items, _, left_source), (right_items, conditions, right_source)) = (peel(left), peel(right));
        let condition =
            Expr::all(conditions).filter(|condition| condition.is_deterministic() && !condition.has_subquery())?;
        let by_name = |column: &crate::plan::Attribute| {
            left.output().iter().find(|other| other.name == column.name).map(Expr::column)
        };
        let applies = left_source.fingerprint() == right_source.fingerprint()
            && positional_fingerprints(&left_items, left_source.output())
                == positional_fingerprints(&right_items, right_source.output())
            && left_items.iter().all(|item| item.as_column().is_some())
            && condition.nodes().filter_map(Expr::as_column).all(|column| by_name(column).is_some());
        applies.then(|| {
            left.filter([Expr::coalesce(&condition.substitute(by_name), &Expr::boolean(false)).negated()])
                .then(Logical::Distinct)
        })
    })
}

/// A plan's top projection, the filters under that, and what they filter.
fn peel(plan: &Plan) -> (Vec<Expr>, Vec<Expr>, &Plan) {
    let (items, mut source) =
        plan.as_project().map_or((Expr::columns(plan.output()), plan), |(items, input)| (items.to_vec(), input));
    let mut conditions = vec![];
    while let Some((condition, input)) = source.as_filter() {
        conditions.insert(0, condition.clone());
        source = input;
    }
    (items, conditions, source)
}

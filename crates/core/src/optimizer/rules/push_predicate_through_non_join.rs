//! Moves a filter below a projection, an aggregate, a sort, a repartition or a generator.

use crate::optimizer::{Context, Rule};
use crate::plan::{Aliases, Expr, Logical, Plan, Tree};

pub const RULE: Rule = Rule { name: "PushPredicateThroughNonJoin", apply };

fn apply(plan: &Plan, _: &Context) -> Option<Plan> {
    plan.rewrite_down(&mut push)
}

pub(super) fn push(node: &Plan) -> Option<Plan> {
    let (condition, below) = node.as_filter()?;
    if let Some((items, input)) = below.as_project() {
        return below
            .is_deterministic()
            .then(|| below.with_input(input.filter([Aliases::of(items).inline(condition)])));
    }
    let aliases = aliases_for_passing(below)?;
    let can_pass = |term: &Expr| {
        let names_a_column = below.as_aggregate().is_none() || !term.references().is_empty();
        term.is_deterministic() && names_a_column && aliases.inline(term).uses_only(below.input().output_set())
    };
    let (passing, staying): (Vec<_>, Vec<_>) = condition.conjuncts().into_iter().partition(can_pass);
    let pushed = aliases.inline(&Expr::all(passing)?);
    Some(below.with_input(below.input().filter([pushed])).filter(staying))
}

/// If a predicate on this operator's input columns means the same below it: the aliases to inline on the way.
pub(super) fn aliases_for_passing(operator: &Plan) -> Option<Aliases> {
    let aliases = match operator.op() {
        Logical::Aggregate(aggregate) if !aggregate.groups.is_empty() => {
            Aliases::before_aggregation(&aggregate.results)
        }
        Logical::Generate(_)
        | Logical::Sort(_)
        | Logical::Repartition { .. }
        | Logical::RepartitionByExpression { .. } => Aliases::default(),
        _ => return None,
    };
    operator.is_deterministic().then_some(aliases)
}

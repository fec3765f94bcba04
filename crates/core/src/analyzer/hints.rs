//! Join hints, which name relations, and partitioning hints, which apply to a whole `SELECT`.
//!
//! Like Spark, we pass over a hint whose name is unknown or that names no relation.

use super::expression::Resolver;
use super::scope::{Scope, names_end_of};
use crate::diagnostic::{Diagnostic, Result};
use crate::plan::{JoinHint, Logical, Plan};
use crate::scenario::syntax::{Expression, Hint, Kind, Name};
use crate::value::{DataType, Value};

pub fn hint_names() -> Vec<&'static str> {
    JoinHint::NAMES.iter().map(|(name, _)| *name).chain(["REPARTITION", "COALESCE"]).collect()
}

fn strategy(hint: &Hint) -> Option<JoinHint> {
    JoinHint::NAMES.iter().find(|(name, _)| hint.name.is(name)).map(|(_, strategy)| *strategy)
}

fn relation_name(argument: &Expression) -> Option<Vec<Name>> {
    match &argument.kind {
        Kind::Column(parts) => Some(parts.clone()),
        _ => None,
    }
}

/// Marks a relation that goes by `name`. Of several hints that name it, the first wins.
pub(super) fn on_relation(hints: &[Hint], name: &[String], plan: Plan) -> Plan {
    let names_it =
        |hint: &&Hint| hint.arguments.iter().filter_map(relation_name).any(|parts| names_end_of(&parts, name));
    match hints.iter().filter(names_it).find_map(strategy) {
        Some(strategy) => plan.then(Logical::Hint(strategy)),
        None => plan,
    }
}

/// Applies the hints that name no relation. The first ends up outermost.
pub(super) fn on_select(hints: &[Hint], mut plan: Plan, scope: &Scope) -> Result<Plan> {
    for hint in hints.iter().rev() {
        if let Some(op) = select_operator(hint, scope).map_err(|error| error.at(hint.name.span))? {
            plan = plan.then(op);
        }
    }
    Ok(plan)
}

fn select_operator(hint: &Hint, scope: &Scope) -> Result<Option<Logical>> {
    let name = hint.name.text.to_uppercase();
    if let Some(strategy) = strategy(hint) {
        return match hint.arguments.iter().find(|argument| relation_name(argument).is_none()) {
            Some(other) => Err(Diagnostic::new(format!("{name} takes the names or aliases of tables.")).at(other.span)),
            None => Ok(hint.arguments.is_empty().then_some(Logical::Hint(strategy))),
        };
    }
    let partitions = || hint.arguments.first().map_or(Ok(None), partition_count);
    Ok(Some(match name.as_str() {
        "COALESCE" => match partitions()?.filter(|_| hint.arguments.len() == 1) {
            Some(partitions) => Logical::Repartition { partitions, shuffle: false },
            None => return Err(Diagnostic::new("COALESCE takes one number of partitions.")),
        },
        "REPARTITION" => match (partitions()?, &hint.arguments[..]) {
            (Some(partitions), [_]) => Logical::Repartition { partitions, shuffle: true },
            (partitions, arguments) => {
                let key = |argument: &Expression| match argument.kind {
                    Kind::Column(_) => Resolver::new(&[scope]).resolve(argument),
                    _ => Err(Diagnostic::new("REPARTITION takes a number, then column names.").at(argument.span)),
                };
                let keys = arguments[usize::from(partitions.is_some())..].iter().map(key).collect::<Result<_>>()?;
                Logical::RepartitionByExpression { keys, partitions }
            }
        },
        "REPARTITION_BY_RANGE" | "REBALANCE" => return Err(Diagnostic::not_modelled(format!("the {name} hint"))),
        _ => return Ok(None),
    }))
}

fn partition_count(argument: &Expression) -> Result<Option<usize>> {
    let Kind::Literal(literal) = &argument.kind else { return Ok(None) };
    match (literal.as_literal(), literal.data_type()) {
        (Some(Value::Integer(count @ 1..)), DataType::Int) => Ok(Some(*count as usize)),
        _ => Err(Diagnostic::new("The number of partitions must be a positive INT.").at(argument.span)),
    }
}

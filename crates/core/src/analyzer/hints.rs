//! Join hints, which name relations, and partitioning hints, which apply to a whole `SELECT`.
//!
//! Like Spark, we pass over a hint whose name is unknown or that names no relation.

use super::Analyzer;
use super::scope::{Scope, names_end_of};
use crate::diagnostic::{Diagnostic, Result};
use crate::plan::{JoinHint, Logical, Plan};
use crate::scenario::syntax::{Expression, Hint, Kind, Name, Relation, Select};
use crate::value::{DataType, Value};

pub fn hint_names() -> Vec<&'static str> {
    JoinHint::NAMES
        .iter()
        .map(|(name, _)| *name)
        .chain(["REPARTITION", "REPARTITION_BY_RANGE", "REBALANCE", "COALESCE"])
        .collect()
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

/// Why a hint has no effect.
pub type HintNote = Diagnostic;

/// The names by which this SELECT's hints can reach its relations.
fn hintable_names(relation: &Relation) -> Vec<String> {
    match relation {
        Relation::Table(name) | Relation::Aliased(_, crate::scenario::syntax::Alias { name, .. }) => {
            vec![name.text.clone()]
        }
        Relation::Join { left, right, .. } => [hintable_names(left), hintable_names(right)].concat(),
        _ => vec![],
    }
}

impl Analyzer<'_> {
    pub(super) fn note_ignored_hints(&self, select: &Select) {
        let known = select.from.iter().flat_map(hintable_names).collect::<Vec<_>>();
        let mut notes = self.shared.ignored_hints.borrow_mut();
        for hint in &select.hints {
            if !hint_names().iter().any(|name| hint.name.is(name)) {
                let note = Diagnostic::new(format!("Spark ignores `{}`, which is no hint.", hint.name.text));
                notes.push(note.suggesting(&hint.name.text, hint_names()).at(hint.name.span));
            }
            let targets = hint
                .arguments
                .iter()
                .filter(|_| strategy(hint).is_some())
                .filter_map(|argument| relation_name(argument)?.pop());
            for target in
                targets.filter(|target| !known.iter().any(|name| target.is(name.rsplit('.').next().unwrap_or(name))))
            {
                let note = Diagnostic::new(format!(
                    "Spark ignores the hint on `{}`: nothing in this FROM goes by that name.",
                    target.text
                ));
                notes.push(note.with_help(format!("A hint can name `{}`.", known.join("`, `"))).at(target.span));
            }
        }
    }

    /// Applies the hints that name no relation. The first ends up outermost.
    pub(super) fn with_select_hints(&self, hints: &[Hint], mut plan: Plan, scope: &Scope) -> Result<Plan> {
        for hint in hints.iter().rev() {
            if let Some(op) = self.select_operator(hint, scope).map_err(|error| error.at(hint.name.span))? {
                plan = plan.then(op);
            }
        }
        Ok(plan)
    }

    fn select_operator(&self, hint: &Hint, scope: &Scope) -> Result<Option<Logical>> {
        let name = hint.name.text.to_uppercase();
        if let Some(strategy) = strategy(hint) {
            return match hint.arguments.iter().find(|argument| relation_name(argument).is_none()) {
                Some(other) => {
                    Err(Diagnostic::new(format!("{name} takes the names or aliases of tables.")).at(other.span))
                }
                None => Ok(hint.arguments.is_empty().then_some(Logical::Hint(strategy))),
            };
        }
        if !hint_names().contains(&name.as_str()) {
            return Ok(None);
        }
        let partitions = hint.arguments.first().map_or(Ok(None), partition_count)?;
        let key = |argument: &Expression| match argument.kind {
            Kind::Column(_) => self.resolver(&[scope]).resolve(argument),
            _ => Err(Diagnostic::new(format!("{name} takes a number, then column names.")).at(argument.span)),
        };
        let keys: Vec<_> =
            hint.arguments[usize::from(partitions.is_some())..].iter().map(key).collect::<Result<_>>()?;
        Ok(Some(match (name.as_str(), partitions, keys.is_empty()) {
            ("COALESCE" | "REPARTITION", Some(partitions), true) => {
                Logical::Repartition { partitions, shuffle: name == "REPARTITION" }
            }
            ("COALESCE", ..) => return Err(Diagnostic::new("COALESCE takes one number of partitions.")),
            ("REBALANCE", ..) if !self.session.settings.adaptive => return Ok(None),
            ("REBALANCE", ..) => Logical::Rebalance { keys, partitions },
            _ => Logical::RepartitionByExpression { keys, partitions, ranged: name != "REPARTITION" },
        }))
    }
}

fn partition_count(argument: &Expression) -> Result<Option<usize>> {
    let Kind::Literal(literal) = &argument.kind else { return Ok(None) };
    match (literal.as_literal(), literal.data_type()) {
        (Some(Value::Integer(count @ 1..)), DataType::Int) => Ok(Some(*count as usize)),
        _ => Err(Diagnostic::new("The number of partitions must be a positive INT.").at(argument.span)),
    }
}

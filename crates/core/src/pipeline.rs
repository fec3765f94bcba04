//! Scenario in, plan and decisions out.

use crate::analyzer::{Analyzed, Subject, analyze};
use crate::csv::Files;
use crate::diagnostic::{Diagnostic, Result};
use crate::estimate::{Derivation, derivation};
use crate::explain::{Mode, explain};
use crate::optimizer::{Optimized, optimize};
use crate::plan::{Cached, Ids, PhysicalQuery, Plan, Tree};
use crate::planner::Planner;
use crate::scenario::{Cache, Scenario, ScenarioQuery, Session, Substitutions};
use crate::settings::{Settings, Version};
use crate::value::bytes::plain_size;
use itertools::Itertools;
use std::rc::Rc;

/// One query, as Spark would plan it.
pub struct Planned {
    pub analyzed: Analyzed,
    pub optimized: Optimized,
    pub physical: PhysicalQuery,
    pub settings: Settings,
    pub substitutions: Substitutions,
}

/// Plans the last query of a script.
pub fn plan(script: &str, version: Version, files: &dyn Files) -> Result<Planned> {
    plan_query(&Scenario::read(script, version, files)?, None)
}

/// Plans the query with this number, counted from 1, or else the last.
pub fn plan_query(scenario: &Scenario, number: Option<usize>) -> Result<Planned> {
    let count = scenario.queries.len();
    let ScenarioQuery { query, session, head } =
        scenario.queries.get(number.unwrap_or(count).wrapping_sub(1)).ok_or_else(|| match number {
            Some(number) if count > 0 => {
                Diagnostic::new(format!("There is no query {number}: the last is number {count}."))
            }
            _ => Diagnostic::new("There is no query yet.").with_help("Add a SELECT after the tables."),
        })?;
    let ids = &Ids::default();
    let plan = || {
        let mut caches = vec![];
        for Cache { name, session, is_lazy } in session.caches.iter().map(Rc::as_ref) {
            // A cache keeps a table's buckets, since a later query may use them.
            let session = &mut session.clone();
            session.settings.auto_bucketed_scan = false;
            let Planned { optimized, physical, .. } = plan_subject(Subject::Named(name), session, &caches, ids)?;
            caches.push(Rc::new(Cached {
                name: name.text.clone(),
                optimized: optimized.plan,
                physical,
                is_filled: !is_lazy,
            }));
        }
        Ok(Planned {
            substitutions: scenario.substitutions.clone(),
            ..plan_subject(Subject::Query(query), session, &caches, ids)?
        })
    };
    plan().map_err(|error: Diagnostic| scenario.substitutions.locate(error.at(*head)))
}

fn plan_subject(subject: Subject, session: &Session, caches: &[Rc<Cached>], ids: &Ids) -> Result<Planned> {
    let settings = session.settings.clone();
    let analyzed = analyze(subject, session, caches, ids)?;
    let optimized = optimize(&analyzed.plan, &settings, ids)?;
    let physical = Planner::new(&settings, ids).plan_query(&optimized.plan)?;
    Ok(Planned { analyzed, optimized, physical, settings, substitutions: Substitutions::default() })
}

impl Planned {
    pub fn explain(&self, mode: Mode) -> String {
        explain(&self.optimized.plan, &self.physical, &self.settings, mode)
    }

    /// A sentence for each hint that has no effect, and for each table whose size is not known.
    pub fn notes(&self) -> Vec<String> {
        let hints = self
            .analyzed
            .ignored_hints
            .iter()
            .map(|note| format!("{} {}", note.message, note.help.as_deref().unwrap_or_default()));
        let unknown_size = |node: &Plan| {
            let table = &node.as_relation()?.table;
            let Derivation::UnknownTable(assumed) = derivation(node, &self.settings) else { return None };
            let why = if table.size().is_some() { "is partitioned and was never analyzed" } else { "has no totalSize" };
            Some(format!(
                "`{}` {why}, so it is planned as a table of unknown size: {}.",
                table.name,
                plain_size(&assumed.into())
            ))
        };
        let filled = |node: &Plan| {
            let name = &node.as_cached().filter(|cached| cached.is_filled)?.name;
            Some(format!(
                "Spark measures `{name}` as it fills the cache. This plan uses the estimate in place of that size."
            ))
        };
        hints
            .chain(self.optimized.plan.nodes().filter_map(|node| unknown_size(node).or_else(|| filled(node))))
            .unique()
            .collect()
    }
}

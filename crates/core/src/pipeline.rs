//! Scenario in, plan and decisions out.

use crate::analyzer::analyze;
use crate::csv::Files;
use crate::diagnostic::{Diagnostic, Result};
use crate::explain::{Mode, explain};
use crate::optimizer::{Context, Optimized, optimize};
use crate::plan::{Ids, Logical, PhysicalQuery, Plan, Tree};
use crate::planner::Planner;
use crate::scenario::{Scenario, ScenarioQuery};
use crate::settings::Settings;
use crate::value::bytes::plain_size;
use itertools::Itertools;

/// One query, as Spark would plan it.
pub struct Planned {
    pub optimized: Optimized,
    pub physical: PhysicalQuery,
    pub settings: Settings,
}

/// Plans the last query of a script.
pub fn plan(script: &str, files: &dyn Files) -> Result<Planned> {
    plan_query(&Scenario::read(script, files)?, None)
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
    let (settings, ids) = (&session.settings, &Ids::default());
    let plan = || {
        let optimized = optimize(&analyze(query, session, ids)?, &Context { settings, ids })?;
        let physical = Planner { settings, ids }.plan_query(&optimized.plan)?;
        Ok(Planned { optimized, physical, settings: settings.clone() })
    };
    plan().map_err(|error: Diagnostic| error.at(*head))
}

impl Planned {
    pub fn explain(&self, mode: Mode) -> String {
        explain(&self.optimized.plan, &self.physical, &self.settings, mode)
    }

    /// A sentence for each table whose size the plan had to assume.
    pub fn notes(&self) -> Vec<String> {
        let assumed = plain_size(&self.settings.unknown_size.unsigned_abs().into());
        let note = |node: &Plan| match node.op() {
            Logical::Relation { table, .. } if table.size().is_none() => Some(format!(
                "`{}` has no totalSize, so it is planned as a table of unknown size: {assumed}.",
                table.name
            )),
            _ => None,
        };
        self.optimized.plan.nodes().filter_map(note).unique().collect()
    }
}

//! From an optimized logical plan to the physical plan that Spark would start to run.

mod aggregation;
mod buckets;
mod codegen;
mod ensure_requirements;
mod join_selection;
mod properties;
mod redundant;
mod reuse;
mod scan;
mod strategies;

use crate::diagnostic::Result;
use crate::plan::{Distribution, Ids, PhysicalPlan, PhysicalQuery, Plan, PlannedSubquery, Tree};
use crate::settings::Settings;

pub struct Planner<'a> {
    pub settings: &'a Settings,
    pub ids: &'a Ids,
}

impl Planner<'_> {
    pub fn plan_query(&self, optimized: &Plan) -> Result<PhysicalQuery> {
        let mut query = self.prepare(optimized, false)?;
        number_operators(&mut query, &mut 0);
        // Under AQE, Spark finds what it can reuse only while it runs.
        if !query.adaptive {
            reuse::reuse_exchanges_and_subqueries(&mut query, self.settings);
        }
        Ok(query)
    }

    /// Spark's preparation rules, in its order.
    fn prepare(&self, optimized: &Plan, in_adaptive_query: bool) -> Result<PhysicalQuery> {
        let settings = self.settings;
        let mut root = self.plan_root(optimized)?;
        let subqueries: Vec<_> = root.nodes().flat_map(PhysicalPlan::subqueries).collect();
        let may_shuffle = |node: &PhysicalPlan| {
            node.is_exchange()
                || properties::required_distributions(node).iter().any(|required| *required != Distribution::Any)
        };
        let adaptive =
            settings.adaptive && (in_adaptive_query || !subqueries.is_empty() || root.nodes().any(may_shuffle));

        root = buckets::coalesce_in_joins(&root, settings);
        root = redundant::remove_projects(&root, true);
        root = ensure_requirements::apply(&root, settings);
        root = redundant::remove_sorts(&root);
        root = buckets::disable_unnecessary_scans(&root, settings);
        // AQE generates code stage by stage, so its initial plan shows none.
        if !adaptive {
            root = codegen::apply(&root, settings);
        }
        let plan_subquery =
            |(id, plan)| Ok(PlannedSubquery { id, query: self.prepare(&plan, adaptive)?, reuses: None });
        Ok(PhysicalQuery {
            root,
            adaptive,
            subqueries: subqueries.into_iter().map(plan_subquery).collect::<Result<_>>()?,
        })
    }
}

fn number_operators(query: &mut PhysicalQuery, last: &mut u32) {
    query.root = query.root.transform_up(|node| {
        *last += 1;
        Some(node.with_id(*last))
    });
    query.subqueries.iter_mut().for_each(|subquery| number_operators(&mut subquery.query, last));
}

//! Replaces an exchange or a subquery by an earlier one that gives the same result.

use crate::plan::{ExprId, Physical, PhysicalPlan, PhysicalQuery, PlannedSubquery, Tree};
use crate::settings::Settings;
use foldhash::HashMap;

pub(super) fn reuse_exchanges_and_subqueries(query: &mut PhysicalQuery, settings: &Settings) {
    Seen { reuses_exchanges: settings.exchange_reuse, ..Seen::default() }.visit_query(query);
}

/// By fingerprint.
#[derive(Default)]
struct Seen {
    reuses_exchanges: bool,
    exchanges: HashMap<u64, PhysicalPlan>,
    subqueries: HashMap<u64, ExprId>,
}

impl Seen {
    fn visit_query(&mut self, query: &mut PhysicalQuery) {
        query.root = query.root.transform_up(|node| self.visit(node, &mut query.subqueries));
    }

    fn visit(&mut self, node: &PhysicalPlan, planned: &mut [PlannedSubquery]) -> Option<PhysicalPlan> {
        for id in node.subqueries().iter().map(|subquery| subquery.id) {
            let subquery = planned.iter_mut().find(|subquery| subquery.id == id)?;
            let first = *self.subqueries.entry(subquery.query.root.fingerprint()).or_insert(id);
            subquery.reuses = (first != id).then_some(first);
            if first == id {
                self.visit_query(&mut subquery.query);
            }
        }
        if !node.is_exchange() || !self.reuses_exchanges {
            return None;
        }
        let exchange = self.exchanges.entry(node.fingerprint()).or_insert_with(|| node.clone()).clone();
        let reused = (exchange.id() != node.id())
            .then(|| Physical::ReusedExchange { columns: node.output().into(), exchange })?;
        Some(PhysicalPlan::new(reused, vec![], node.origin()).with_id(node.id()))
    }
}

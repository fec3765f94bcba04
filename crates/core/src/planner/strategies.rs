//! Picks a physical operator for each logical one. Exchanges and sorts come later.

use super::{Planner, join_selection};
use crate::diagnostic::Result;
use crate::plan::{Expr, Logical, Partitioning, Physical, PhysicalPlan, Plan, ShuffleOrigin, Tree};

impl Planner<'_> {
    /// A limit at the very top just collects rows to the driver.
    pub(super) fn plan_root(&self, plan: &Plan) -> Result<PhysicalPlan> {
        match plan.as_limit().filter(|_| top_rows(plan).is_none()) {
            Some((rows, input)) => Ok(PhysicalPlan::new(Physical::CollectLimit(rows), vec![self.plan(input)?], plan)),
            None => self.plan(plan),
        }
    }

    pub(super) fn plan(&self, plan: &Plan) -> Result<PhysicalPlan> {
        if let Some((op, input)) = top_rows(plan) {
            return Ok(PhysicalPlan::new(op, vec![self.plan(input)?], plan));
        }
        if let Some(scan) = self.plan_file_scan(plan) {
            return Ok(scan);
        }
        let op = match plan.op() {
            Logical::Aggregate(aggregate) => return self.plan_aggregate(aggregate, plan),
            Logical::Join(join) => Physical::Join(join_selection::select(plan, join, self.settings)),
            Logical::LocalRelation { columns, rows } => {
                Physical::LocalTableScan { columns: columns.clone(), rows: rows.clone() }
            }
            Logical::OneRow => Physical::OneRow,
            Logical::Project(items) => Physical::Project(items.clone()),
            Logical::Filter(condition) => Physical::Filter(condition.clone()),
            Logical::Generate(generate) => Physical::Generate(generate.clone()),
            Logical::Sort(orders) => Physical::Sort { orders: orders.clone(), global: true },
            Logical::GlobalLimit(rows) => Physical::GlobalLimit(*rows),
            Logical::LocalLimit(rows) => Physical::LocalLimit(*rows),
            Logical::Repartition { partitions, shuffle: false } => Physical::Coalesce(*partitions),
            Logical::Repartition { partitions, shuffle: true } => self.repartition(&[], Some(*partitions)),
            Logical::RepartitionByExpression { keys, partitions } => self.repartition(keys, *partitions),
            Logical::Relation { .. } | Logical::Hint(_) | Logical::Distinct => {
                unreachable!("scans are planned above, and the optimizer's first batches replace the others")
            }
        };
        let inputs = plan.children().iter().map(|input| self.plan(input)).collect::<Result<_>>()?;
        Ok(PhysicalPlan::new(op, inputs, plan))
    }

    fn repartition(&self, keys: &[Expr], partitions: Option<usize>) -> Physical {
        let partitioning = match partitions.unwrap_or(self.settings.exchange_partitions()) {
            1 => Partitioning::Single,
            count if keys.is_empty() => Partitioning::RoundRobin(count),
            count => Partitioning::Hash(keys.to_vec(), count),
        };
        let origin =
            if partitions.is_some() { ShuffleOrigin::RepartitionByNumber } else { ShuffleOrigin::RepartitionByColumn };
        Physical::Exchange { partitioning, origin }
    }
}

/// `ORDER BY … LIMIT` keeps the best rows of each partition instead of sorting everything.
fn top_rows(plan: &Plan) -> Option<(Physical, &Plan)> {
    let (limit, below) = plan.as_limit()?;
    let (items, sort) =
        below.as_project().map_or((Expr::columns(below.output()), below), |(items, sort)| (items.to_vec(), sort));
    let Logical::Sort(orders) = sort.op() else { return None };
    Some((Physical::TakeOrdered { limit, orders: orders.clone(), items }, sort.input()))
}

//! Adjusts bucketed scans to what the operators above them can use.

use super::properties::{partitionings, required_distributions};
use crate::plan::{
    AggregateExec, BucketUse, Distribution, Expr, FileScan, JoinStrategy, Partitioning, Physical, PhysicalPlan, Side,
    Sides, Tree,
};
use crate::settings::Settings;

/// Changes a scan that reads bucket by bucket.
fn rewrite_bucketed(node: &PhysicalPlan, rewrite: impl Fn(&[Expr], usize) -> BucketUse) -> Option<PhysicalPlan> {
    let Physical::FileScan(scan @ FileScan { buckets: Some(BucketUse::Used { keys, selected, .. }), .. }) = node.op()
    else {
        return None;
    };
    Some(node.with_op(Physical::FileScan(FileScan { buckets: Some(rewrite(keys, *selected)), ..scan.clone() })))
}

/// Reads several buckets of one side as one partition, so that both sides have as many and neither shuffles.
pub(super) fn coalesce_in_joins(plan: &PhysicalPlan, settings: &Settings) -> PhysicalPlan {
    plan.transform_down(|node| {
        let join = node.as_join().filter(|join| settings.coalesce_buckets && join.shuffles())?;
        let count = |side| buckets_on(node.side(side), &join.condition.keys[side]);
        let counts = Sides([count(Side::Left)?, count(Side::Right)?]);
        let larger = if counts[Side::Left] > counts[Side::Right] { Side::Left } else { Side::Right };
        let (many, partitions) = (counts[larger], counts[larger.other()]);
        // Coalescing the side that is hashed could run a task out of memory.
        if many % partitions != 0 || many / partitions > settings.max_bucket_ratio || join.build == Some(larger) {
            return None;
        }
        let coalesced = |keys: &[Expr], selected| BucketUse::Used { keys: keys.to_vec(), partitions, selected };
        let mut inputs = node.children().to_vec();
        inputs[larger as usize] = node.side(larger).transform_up(|scan| rewrite_bucketed(scan, coalesced));
        Some(node.with_children(inputs))
    })
}

/// The bucket count of a side that streams straight from a table that is bucketed on exactly `keys`.
fn buckets_on(input: &PhysicalPlan, keys: &[Expr]) -> Option<usize> {
    let mut source = input;
    loop {
        source = match source.op() {
            Physical::Filter(_) | Physical::Project(_) => source.input(),
            Physical::Join(join) if !join.shuffles() && join.strategy != JoinStrategy::CartesianProduct => {
                source.side(join.streamed())
            }
            Physical::FileScan(_) => break,
            _ => return None,
        }
    }
    partitionings(input).into_iter().find_map(|partitioning| match partitioning {
        Partitioning::Hash(hashed, count)
            if hashed.len() == keys.len() && hashed.iter().all(|key| key.is_among(keys)) =>
        {
            Some(count)
        }
        _ => None,
    })
}

/// Reading by bucket limits parallelism, so Spark does it only where it may save a shuffle.
pub(super) fn disable_unnecessary_scans(plan: &PhysicalPlan, settings: &Settings) -> PhysicalPlan {
    if settings.auto_bucketed_scan { disable(plan, Above::default()) } else { plan.clone() }
}

/// What lies between a node and the nearest operator above that needs its rows clustered.
#[derive(Clone, Copy, Default)]
struct Above {
    needs_clustering: bool,
    exchange: bool,
    /// Something that might itself gain from the buckets, such as a broadcast join.
    other_operator: bool,
}

fn disable(node: &PhysicalPlan, mut above: Above) -> PhysicalPlan {
    let clusters = |required: &Distribution| matches!(required, Distribution::Clustered(_) | Distribution::AllInOne);
    match node.op() {
        Physical::FileScan(_) if !above.needs_clustering || (above.exchange && !above.other_operator) => {
            return rewrite_bucketed(node, |_, _| BucketUse::DisabledByPlanner).unwrap_or_else(|| node.clone());
        }
        _ if required_distributions(node).iter().any(clusters) => {
            above = Above { needs_clustering: true, ..Above::default() }
        }
        _ if node.is_exchange() => above.exchange = true,
        Physical::Sort { .. }
        | Physical::Project(_)
        | Physical::Filter(_)
        | Physical::Aggregate(AggregateExec { clustering: None, .. }) => {}
        _ => above.other_operator = true,
    }
    node.map_children(|input| disable(input, above))
}

//! Moves rows between partitions.

use super::column::Column;
use super::data::Data;
use super::evaluate::Evaluator;
use super::sort::RowOrder;
use crate::diagnostic::Result;
use crate::partitioner::{Murmur3, RowHash};
use crate::plan::{Expr, Partitioning, SortOrder};

/// How many rows are looked at to choose range boundaries.
const RANGE_SAMPLE: usize = 20_000;

pub(super) fn exchange(input: &Evaluator, partitioning: &Partitioning) -> Result<Data> {
    let count = partitioning.count();
    let destinations: Vec<usize> = match partitioning {
        Partitioning::Single | Partitioning::Unknown(_) => return Ok(input.data.clone().in_one_partition()),
        Partitioning::RoundRobin(_) => (0..input.data.len()).map(|row| row % count).collect(),
        Partitioning::Hash(keys, _) => hashes(input, keys)?.into_iter().map(|hash| hash.partition(count)).collect(),
        Partitioning::Range(orders, _) => ranges(input, orders, count)?,
    };
    // A counting sort, which keeps each partition's rows in the order of the map tasks that wrote them.
    let mut next = vec![0; count + 1];
    destinations.iter().for_each(|partition| next[partition + 1] += 1);
    (1..count).for_each(|partition| next[partition] += next[partition - 1]);
    let mut rows = vec![0; destinations.len()];
    for (row, partition) in destinations.into_iter().enumerate() {
        rows[next[partition]] = row as u32;
        next[partition] += 1;
    }
    next.truncate(count);
    input.data.take(rows, next)
}

fn hashes(input: &Evaluator, keys: &[Expr]) -> Result<Vec<Murmur3>> {
    let mut hashes = vec![Murmur3::START; input.data.len()];
    for key in keys {
        let column = input.column(key)?;
        for (row, hash) in hashes.iter_mut().enumerate().filter(|(row, _)| !column.is_null(*row)) {
            *hash = match &column {
                Column::Integer(array) => hash.with_integer(array.value(row), key.data_type()),
                Column::Text(array) => hash.with_bytes(array.value(row).as_bytes()),
                _ => hash.with_value(&column.value(row), key.data_type()),
            };
        }
    }
    Ok(hashes)
}

/// Like Spark, we take the boundaries from a sample. Ours is another sample, so only the order is the same.
fn ranges(input: &Evaluator, orders: &[SortOrder], count: usize) -> Result<Vec<usize>> {
    let (order, rows) = (RowOrder::new(input, orders)?, input.data.len());
    let mut sample: Vec<_> = (0..rows).step_by(rows / RANGE_SAMPLE + 1).collect();
    sample.sort_by(|a, b| order.compare(*a, *b));
    let bounds: Vec<_> =
        sample.into_iter().skip(1).step_by(rows.min(RANGE_SAMPLE) / count + 1).take(count - 1).collect();
    Ok((0..rows).map(|row| bounds.partition_point(|bound| order.compare(*bound, row).is_lt())).collect())
}

/// Joins neighbouring partitions without moving a row.
pub(super) fn coalesce(data: &Data, partitions: usize) -> Data {
    let (before, after) = (data.ends.len() as u64, partitions.min(data.ends.len()) as u64);
    Data { ends: (1..=after).map(|index| data.ends[(index * before / after) as usize - 1]).collect(), ..data.clone() }
}

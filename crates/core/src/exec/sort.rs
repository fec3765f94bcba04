use super::column::Column;
use super::data::Data;
use super::evaluate::Evaluator;
use super::pace::Pace;
use crate::diagnostic::Result;
use crate::plan::SortOrder;
use std::cmp::Ordering;

/// Compares rows by evaluated sort keys.
pub(super) struct RowOrder<'a>(Vec<(Column, &'a SortOrder)>);

impl<'a> RowOrder<'a> {
    pub fn new(input: &Evaluator, orders: &'a [SortOrder]) -> Result<Self> {
        orders.iter().map(|order| Ok((input.column(&order.key)?, order))).collect::<Result<_>>().map(Self)
    }

    #[inline]
    pub fn compare(&self, a: usize, b: usize) -> Ordering {
        let by_key = |(column, order): &(Column, &SortOrder)| match (column.is_null(a), column.is_null(b)) {
            (false, false) if order.ascending => column.compare(a, column, b),
            (false, false) => column.compare(b, column, a),
            (a, b) if order.nulls_first => b.cmp(&a),
            (a, b) => a.cmp(&b),
        };
        self.0.iter().map(by_key).find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
    }
}

pub(super) async fn within_partitions(input: &Evaluator<'_>, orders: &[SortOrder], pace: &Pace) -> Result<Data> {
    let order = RowOrder::new(input, orders)?;
    let mut rows: Vec<u32> = (0..input.data.len() as u32).collect();
    for partition in input.data.partitions() {
        pace.spend(partition.len()).await;
        rows[partition].sort_by(|a, b| order.compare(*a as usize, *b as usize));
    }
    input.data.take(rows, input.data.ends.clone())
}

/// The first rows in the given order, across all partitions.
pub(super) fn first_rows(input: &Evaluator, orders: &[SortOrder], limit: usize) -> Result<Data> {
    let order = RowOrder::new(input, orders)?;
    let compare = |a: &u32, b: &u32| order.compare(*a as usize, *b as usize).then(a.cmp(b));
    let mut rows: Vec<u32> = (0..input.data.len() as u32).collect();
    if limit < rows.len() {
        rows.select_nth_unstable_by(limit, compare);
        rows.truncate(limit);
    }
    rows.sort_unstable_by(compare);
    let ends = vec![rows.len()];
    input.data.take(rows, ends)
}

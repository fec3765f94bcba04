use super::column::Column;
use arrow_buffer::NullBuffer;
use foldhash::fast::FixedState;
use std::cmp::Ordering;
use std::hash::BuildHasher;

/// The evaluated keys of a join side or of a grouping.
pub(super) struct Keys {
    pub columns: Vec<Column>,
    /// The rows in which no key is null, or `None` if all are such.
    complete: Option<NullBuffer>,
}

impl Keys {
    pub fn new(columns: Vec<Column>) -> Self {
        let complete =
            columns.iter().fold(None, |so_far, column| NullBuffer::union(so_far.as_ref(), column.validity().as_ref()));
        Self { columns, complete }
    }

    #[inline]
    pub fn has_null(&self, row: usize) -> bool {
        self.complete.as_ref().is_some_and(|complete| complete.is_null(row))
    }

    /// For hash tables only. It must differ from the partitioner's hash, on which a partition's rows all agree.
    #[inline]
    pub fn hash(&self, row: usize) -> u64 {
        self.columns.iter().fold(0, |seed, column| match column {
            _ if column.is_null(row) => seed,
            Column::Integer(array) => FixedState::with_seed(seed).hash_one(array.value(row)),
            Column::Text(array) => FixedState::with_seed(seed).hash_one(array.value(row)),
            _ => FixedState::with_seed(seed).hash_one(column.value(row)),
        })
    }

    /// For two rows without null keys.
    #[inline]
    pub fn compare(&self, row: usize, other: &Keys, other_row: usize) -> Ordering {
        let mut orders = self.columns.iter().zip(&other.columns).map(|(a, b)| a.compare(row, b, other_row));
        orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
    }

    /// Unlike in a join, nulls are equal here.
    #[inline]
    pub fn same_group(&self, a: usize, b: usize) -> bool {
        self.columns.iter().all(|column| match (column.is_null(a), column.is_null(b)) {
            (false, false) => column.compare(a, column, b).is_eq(),
            (a, b) => a == b,
        })
    }
}

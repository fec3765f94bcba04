//! How rows are spread over partitions and ordered within them, and what an operator needs of that.

use super::{Expr, SortOrder};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Partitioning {
    Unknown(usize),
    Single,
    RoundRobin(usize),
    Hash(Vec<Expr>, usize),
    Range(Vec<SortOrder>, usize),
}

/// What an operator requires of one input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Distribution {
    Any,
    AllInOne,
    /// Rows with equal keys are in the same partition.
    Clustered(Vec<Expr>),
    Ordered(Vec<SortOrder>),
    /// Every task has all rows, in a hash table on these keys if there are any.
    Broadcast {
        keys: Vec<Expr>,
        null_aware: bool,
    },
}

impl Partitioning {
    pub fn count(&self) -> usize {
        match self {
            Self::Single => 1,
            Self::Unknown(count) | Self::RoundRobin(count) | Self::Hash(_, count) | Self::Range(_, count) => *count,
        }
    }

    pub fn keys(&self) -> Vec<Expr> {
        match self {
            Self::Hash(keys, _) => keys.clone(),
            Self::Range(orders, _) => orders.iter().map(|order| order.key.clone()).collect(),
            _ => vec![],
        }
    }

    pub fn with_keys(&self, keys: Vec<Expr>) -> Self {
        match self {
            Self::Hash(_, count) => Self::Hash(keys, *count),
            Self::Range(orders, count) => {
                Self::Range(orders.iter().zip(keys).map(|(order, key)| order.with_key(key)).collect(), *count)
            }
            keyless => keyless.clone(),
        }
    }

    pub fn satisfies(&self, required: &Distribution) -> bool {
        match (self, required) {
            (_, Distribution::Broadcast { .. }) => false,
            (_, Distribution::Any) | (Self::Single, _) => true,
            (_, Distribution::AllInOne) => self.count() == 1,
            (Self::Hash(..) | Self::Range(..), Distribution::Clustered(clustering)) => {
                self.keys().iter().all(|key| key.is_among(clustering))
            }
            (Self::Range(actual, _), Distribution::Ordered(required)) => {
                actual.iter().zip(required).all(|(actual, required)| OutputOrder::from(actual).gives(required))
            }
            _ => false,
        }
    }
}

/// One level of an operator's sort order. After an equi-join, several expressions have the same value.
#[derive(Clone, Debug)]
pub struct OutputOrder {
    pub equal_keys: Vec<Expr>,
    pub ascending: bool,
    pub nulls_first: bool,
}

impl OutputOrder {
    fn gives(&self, required: &SortOrder) -> bool {
        (self.ascending, self.nulls_first) == (required.ascending, required.nulls_first)
            && required.key.is_among(&self.equal_keys)
    }

    pub fn satisfy(actual: &[OutputOrder], required: &[SortOrder]) -> bool {
        required.len() <= actual.len() && actual.iter().zip(required).all(|(actual, required)| actual.gives(required))
    }
}

impl From<&SortOrder> for OutputOrder {
    fn from(order: &SortOrder) -> Self {
        Self { equal_keys: vec![order.key.clone()], ascending: order.ascending, nulls_first: order.nulls_first }
    }
}

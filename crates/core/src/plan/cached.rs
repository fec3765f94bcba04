use super::{PhysicalQuery, Plan};

/// What `CACHE TABLE` keeps in memory: a query that was planned on its own.
#[derive(Debug)]
pub struct Cached {
    pub name: String,
    pub optimized: Plan,
    pub physical: PhysicalQuery,
    /// Whether it has been computed already, as it is without `LAZY`.
    pub is_filled: bool,
}

impl PartialEq for Cached {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Cached {}

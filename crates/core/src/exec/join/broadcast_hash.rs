//! Broadcast hash join: one hash table of the whole small side, which every task probes with its own
//! partition of the large side. The large side never moves.

use super::Input;
use super::hash_table::HashTable;
use super::matches::Matches;
use crate::diagnostic::Result;

pub(super) async fn join(streamed: &Input<'_>, broadcast: &Input<'_>, matches: &mut Matches<'_>) -> Result<()> {
    let table = HashTable::build(&broadcast.keys, 0..broadcast.data.len());
    for partition in streamed.data.partitions() {
        table.probe(&streamed.keys, partition.clone(), matches).await?;
        // No task can tell which broadcast rows went unmatched, which is why that side is never preserved.
        matches.end_task(partition, 0..0).await?;
    }
    Ok(())
}

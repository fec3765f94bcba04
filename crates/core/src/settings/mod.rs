//! Spark's configuration: the keys that whyjoin models, with their defaults.

mod unmodelled;
mod version;

pub use version::Version;

use crate::diagnostic::{Diagnostic, Result};
use crate::value::bytes::unit_size;

/// Declares each modelled setting once: its field, the constant for its key, its reader and its default.
macro_rules! settings {
    ($($field:ident: $type:ty, $constant:ident = $key:literal, $read:ident, $default:expr;)*) => {
        #[derive(Clone, Debug, PartialEq)]
        pub struct Settings {
            pub version: Version,
            $(pub $field: $type,)*
        }

        pub mod keys {
            $(pub const $constant: &str = $key;)*
            pub const ALL: &[&str] = &[$($key),*];
        }

        impl Settings {
            pub fn new(version: Version) -> Self {
                Self { ansi: version == Version::V4_3, ..Self { version, $($field: $default,)* } }
            }
        }

        impl Settings {
            fn set_modelled(&mut self, key: &str, value: &str) -> Option<Reading<()>> {
                match key {
                    $($key => Some($read(value).map(|value| self.$field = value.into())),)*
                    _ => None,
                }
            }
        }
    };
}

const MIB: i64 = 1 << 20;

settings! {
    ansi: bool, ANSI = "spark.sql.ansi.enabled", boolean, false;
    dynamic_pruning: bool, DYNAMIC_PRUNING = "spark.sql.optimizer.dynamicPartitionPruning.enabled", boolean, true;
    null_aware_anti_join: bool, NULL_AWARE_ANTI_JOIN = "spark.sql.optimizeNullAwareAntiJoin", boolean, true;
    broadcast_threshold: i64, BROADCAST_THRESHOLD = "spark.sql.autoBroadcastJoinThreshold", bytes, 10 * MIB;
    prefer_sort_merge: bool, PREFER_SORT_MERGE = "spark.sql.join.preferSortMergeJoin", boolean, true;
    shuffled_hash_factor: usize, SHUFFLED_HASH_FACTOR = "spark.sql.shuffledHashJoinFactor", count, 3;
    shuffle_partitions: usize, SHUFFLE_PARTITIONS = "spark.sql.shuffle.partitions", count, 200;
    adaptive: bool, ADAPTIVE = "spark.sql.adaptive.enabled", boolean, true;
    coalesce_partitions: bool, COALESCE_PARTITIONS = "spark.sql.adaptive.coalescePartitions.enabled", boolean, true;
    initial_partitions: Option<usize>,
        INITIAL_PARTITIONS = "spark.sql.adaptive.coalescePartitions.initialPartitionNum", count, None;
    compression_factor: f64, COMPRESSION_FACTOR = "spark.sql.sources.fileCompressionFactor", factor, 1.0;
    unknown_size: i64, UNKNOWN_SIZE = "spark.sql.defaultSizeInBytes", positive_bytes, i64::MAX;
    bucketing: bool, BUCKETING = "spark.sql.sources.bucketing.enabled", boolean, true;
    auto_bucketed_scan: bool, AUTO_BUCKETED_SCAN = "spark.sql.sources.bucketing.autoBucketedScan.enabled", boolean, true;
    coalesce_buckets: bool, COALESCE_BUCKETS = "spark.sql.bucketing.coalesceBucketsInJoin.enabled", boolean, false;
    max_bucket_ratio: usize, MAX_BUCKET_RATIO = "spark.sql.bucketing.coalesceBucketsInJoin.maxBucketRatio", count, 4;
    all_keys_for_co_partition: bool,
        ALL_KEYS_FOR_CO_PARTITION = "spark.sql.requireAllClusterKeysForCoPartition", boolean, true;
    exchange_reuse: bool, EXCHANGE_REUSE = "spark.sql.exchange.reuse", boolean, true;
    whole_stage_codegen: bool, WHOLE_STAGE_CODEGEN = "spark.sql.codegen.wholeStage", boolean, true;
    bloom_filters: bool, BLOOM_FILTERS = "spark.sql.optimizer.runtime.bloomFilter.enabled", boolean, true;
    bloom_creation_limit: i64,
        BLOOM_CREATION_LIMIT = "spark.sql.optimizer.runtime.bloomFilter.creationSideThreshold", bytes, 10 * MIB;
    bloom_scan_minimum: i64,
        BLOOM_SCAN_MINIMUM = "spark.sql.optimizer.runtime.bloomFilter.applicationSideScanSizeThreshold", bytes, 10_240 * MIB;
    max_partition_bytes: i64, MAX_PARTITION_BYTES = "spark.sql.files.maxPartitionBytes", positive_bytes, 128 * MIB;
    open_cost: i64, OPEN_COST = "spark.sql.files.openCostInBytes", positive_bytes, 4 * MIB;
    parallelism: usize, PARALLELISM = "spark.default.parallelism", count, 2;
    time_zone: String, TIME_ZONE = "spark.sql.session.timeZone", text, "UTC".to_owned();
    max_printed_fields: usize, MAX_PRINTED_FIELDS = "spark.sql.debug.maxToStringFields", count, 25;
    max_metadata_length: usize, MAX_METADATA_LENGTH = "spark.sql.maxMetadataStringLength", count, 100;
}

impl Settings {
    /// Whether to plan as Spark 4 does, where it differs from Spark 3.
    pub fn is_v4(&self) -> bool {
        self.version == Version::V4_3
    }

    pub fn set(&mut self, key: &str, value: &str) -> Result<()> {
        match self.set_modelled(key, value) {
            Some(outcome) => {
                outcome.map_err(|expected| Diagnostic::new(format!("`{key}` takes {expected}, not `{value}`.")))
            }
            None => unmodelled::accept(key, value),
        }
    }

    /// The partition count of a shuffle that the planner adds.
    pub fn exchange_partitions(&self) -> usize {
        self.initial_partitions.filter(|_| self.adaptive && self.coalesce_partitions).unwrap_or(self.shuffle_partitions)
    }
}

/// A value, or a description of what was expected.
type Reading<T> = std::result::Result<T, &'static str>;

fn boolean(value: &str) -> Reading<bool> {
    value.to_ascii_lowercase().parse().map_err(|_| "true or false")
}

fn count(value: &str) -> Reading<usize> {
    value.parse::<i32>().ok().filter(|count| *count > 0).map(|count| count as usize).ok_or("a positive whole number")
}

fn factor(value: &str) -> Reading<f64> {
    value.parse().ok().filter(|factor: &f64| *factor > 0.0 && factor.is_finite()).ok_or("a positive number")
}

fn text(value: &str) -> Reading<&str> {
    Ok(value)
}

/// Spark's own grammar, which is stricter than that of `totalSize`: a script that whyjoin takes must run there.
fn bytes(value: &str) -> Reading<i64> {
    let (number, unit) = value.split_at(value.find(|c: char| c.is_alphabetic()).unwrap_or(value.len()));
    let size = || number.parse::<i64>().ok()?.checked_mul(unit_size(unit).filter(|_| unit.len() <= 2)? as i64);
    size().ok_or("a whole number with an optional unit and no space or quotes, such as 10MB, 1g or -1")
}

fn positive_bytes(value: &str) -> Reading<i64> {
    bytes(value).and_then(|size| if size > 0 { Ok(size) } else { Err("a size above zero") })
}

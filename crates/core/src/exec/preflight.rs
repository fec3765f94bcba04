//! Refuses, before any work, a run whose rows would differ from Spark's.

use super::aggregate;
use crate::diagnostic::{Diagnostic, Result};
use crate::pipeline::Planned;
use crate::plan::{
    Expr, Format, JoinType, Notation, Op, Partitioning, Physical, PhysicalPlan, Readable, ShuffleOrigin, Tree,
};
use crate::value::DataType;

const MAX_PARTITIONS: usize = 1_000_000;

pub(super) fn check(planned: &Planned) -> Result<()> {
    let operators = planned.physical.operators();
    let mut is_sample = false;
    for node in &operators {
        match node.op() {
            Physical::FileScan(scan) if scan.table.format != Format::Csv || scan.table.path().is_none() => {
                let name = &scan.table.name;
                return Err(Diagnostic::new(format!("`{name}` has no rows to run on."))
                    .with_help(format!("Give it a CSV file: USING csv OPTIONS (path '{name}.csv', header 'true')."))
                    .at(scan.table.span));
            }
            Physical::FileScan(scan) if scan.table.partition_columns > 0 => {
                return Err(cannot_run("a partitioned table"));
            }
            Physical::InMemoryScan { .. } => return Err(cannot_run("a cached table")),
            Physical::Window(_) => return Err(cannot_run("window functions")),
            Physical::PythonEval(_) => return Err(cannot_run("Python UDFs")),
            Physical::Generate(generate) if generate.generator.calls(&["_replicate_rows"]) => {
                return Err(cannot_run("EXCEPT ALL and INTERSECT ALL"));
            }
            Physical::Generate(generate) if !generate.generator.calls(&["explode"]) || generate.columns.len() > 1 => {
                return Err(cannot_run(&format!("`{}`", Readable.expression(&generate.generator))));
            }
            Physical::Join(join) if join.join_type == JoinType::LeftSingle => {
                return Err(cannot_run("a correlated scalar subquery without an aggregate"));
            }
            Physical::FileScan(scan) => is_sample |= scan.table.declared_size.is_some(),
            Physical::Exchange { partitioning, .. } => check_partition_count(partitioning.count())?,
            _ => {}
        }
        if let Some(name) = node.expressions().iter().flat_map(Tree::nodes).find_map(function_without_kernel) {
            return Err(cannot_run(&format!("the function `{name}`")));
        }
    }
    let zone = planned.settings.time_zone.as_str();
    let has_timestamps =
        |node: &&PhysicalPlan| node.output().iter().any(|column| column.data_type == DataType::Timestamp);
    if !["UTC", "Etc/UTC", "GMT", "Z", "+00:00"].contains(&zone) && operators.iter().any(has_timestamps) {
        return Err(
            Diagnostic::not_modelled(format!("runs on timestamps in the time zone {zone}")).with_help("Use UTC.")
        );
    }
    let shows_partitions = |node: &&&PhysicalPlan| {
        node.expressions().iter().flat_map(Tree::nodes).any(|e| e.calls(&["spark_partition_id"]))
    };
    let adapts = planned.physical.adaptive && !is_sample;
    operators.iter().filter(shows_partitions).try_for_each(|node| check_partition_ids(node.input(), adapts))
}

fn cannot_run(what: &str) -> Diagnostic {
    Diagnostic::not_modelled(format!("runs of {what}")).with_help("The query can be planned, but not run.")
}

fn function_without_kernel(expression: &Expr) -> Option<&'static str> {
    match expression.op() {
        Op::Call(function) if function.kernel.is_none() && !function.is(&["explode", "spark_partition_id"]) => {
            Some(function.name)
        }
        Op::Aggregate(call) if !call.function.is(aggregate::FUNCTIONS) => Some(call.function.name),
        _ => None,
    }
}

pub(super) fn check_partition_count(count: usize) -> Result<()> {
    if count > MAX_PARTITIONS {
        return Err(Diagnostic::new(format!(
            "A run has at most {MAX_PARTITIONS} partitions, and this one needs {count}."
        )));
    }
    Ok(())
}

/// `spark_partition_id()` is right only where we put each row in the very partition that Spark does.
fn check_partition_ids(node: &PhysicalPlan, adapts: bool) -> Result<()> {
    let refuse = |after: &str| Diagnostic::not_modelled(format!("`spark_partition_id()` after {after}"));
    match node.op() {
        Physical::Exchange { partitioning: Partitioning::Hash(..), origin }
            if adapts && *origin != ShuffleOrigin::RepartitionByNumber =>
        {
            Err(refuse("a shuffle that adaptive execution may change")
                .with_help("Add `SET spark.sql.adaptive.enabled = false;`."))
        }
        Physical::Exchange { partitioning: Partitioning::Hash(..) | Partitioning::Single, .. }
        | Physical::BroadcastExchange { .. } => Ok(()),
        Physical::Exchange { .. }
        | Physical::Coalesce(_)
        | Physical::LocalTableScan { .. }
        | Physical::Range(..)
        | Physical::Union { .. } => {
            Err(refuse("a global sort, a round-robin repartition, COALESCE, a union, `range` or VALUES"))
        }
        Physical::ReusedExchange { exchange, .. } => check_partition_ids(exchange, adapts),
        _ => node.children().iter().try_for_each(|input| check_partition_ids(input, adapts)),
    }
}

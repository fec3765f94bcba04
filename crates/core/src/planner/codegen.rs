//! Without AQE, a plan shows where batches become rows and which operators are compiled together: `*(n)`.

use crate::plan::{AggregateKind, Attribute, FileScan, JoinExec, JoinStrategy, Physical, PhysicalPlan, Tree};
use crate::settings::Settings;
use crate::value::DataType;

/// Spark's `spark.sql.codegen.maxFields`.
const MAX_FIELDS: usize = 100;

pub(super) fn apply(plan: &PhysicalPlan, settings: &Settings) -> PhysicalPlan {
    let is_batched = |node: &PhysicalPlan| matches!(node.op(), Physical::FileScan(FileScan { batched: true, .. }));
    let in_rows = plan.transform_up(|node| is_batched(node).then(|| node.then(Physical::ColumnarToRow)));
    if settings.whole_stage_codegen { start_stages(&in_rows, &mut 0) } else { in_rows }
}

pub(super) fn has_few_fields(columns: &[Attribute]) -> bool {
    fn leaves(data_type: &DataType) -> usize {
        match data_type {
            DataType::Struct(fields) => fields.iter().map(|field| leaves(&field.data_type)).sum(),
            DataType::Array { element, .. } => leaves(element),
            DataType::Map(key, value) => leaves(key) + leaves(value),
            _ => 1,
        }
    }
    columns.iter().map(|column| leaves(&column.data_type)).sum::<usize>() <= MAX_FIELDS
}

fn compiles(node: &PhysicalPlan) -> bool {
    let supported = match node.op() {
        Physical::Join(join) => match join.strategy {
            JoinStrategy::CartesianProduct => false,
            JoinStrategy::BroadcastNestedLoop => join.join_type.passes_intact(join.streamed()),
            _ => true,
        },
        Physical::Aggregate(step) => step.kind == AggregateKind::Hash,
        Physical::Project(_) | Physical::Filter(_) | Physical::Sort { .. } | Physical::Generate(_) => true,
        Physical::LocalLimit(_) | Physical::GlobalLimit(_) | Physical::ColumnarToRow | Physical::OneRow => true,
        // It joins the stage above it, but never starts one.
        Physical::LocalTableScan { .. } => true,
        _ => false,
    };
    supported && std::iter::once(node).chain(node.children()).all(|node| has_few_fields(node.output()))
}

/// Numbers each stage after the stages that feed it.
fn start_stages(node: &PhysicalPlan, last: &mut u32) -> PhysicalPlan {
    if !compiles(node) || matches!(node.op(), Physical::LocalTableScan { .. }) {
        return node.map_children(|input| start_stages(input, last));
    }
    let fed = start_feeding_stages(node, last);
    *last += 1;
    mark(&fed, *last)
}

/// A shuffled join reads its two inputs from stages of their own.
fn continues_stage(node: &PhysicalPlan, input: &PhysicalPlan) -> bool {
    compiles(input) && !node.as_join().is_some_and(JoinExec::shuffles)
}

fn start_feeding_stages(node: &PhysicalPlan, last: &mut u32) -> PhysicalPlan {
    node.map_children(|input| {
        if continues_stage(node, input) { start_feeding_stages(input, last) } else { start_stages(input, last) }
    })
}

fn mark(node: &PhysicalPlan, stage: u32) -> PhysicalPlan {
    node.map_children(|input| if continues_stage(node, input) { mark(input, stage) } else { input.clone() })
        .in_codegen_stage(stage)
}

//! An aggregate runs in steps: partially before the shuffle, finally after it, and twice over for `DISTINCT`.

use super::Planner;
use crate::diagnostic::{Diagnostic, Result};
use crate::functions::normalized;
use crate::plan::{
    Aggregate, AggregateCall, AggregateExec, AggregateFunction, AggregateKind, AggregateMode, Attribute, Expr, ExprSet,
    Notation, Physical, PhysicalPlan, Plan, Tree, WithIds,
};
use crate::value::{DataType, decimal};

/// One aggregate call, with the columns that carry its state between steps and its result.
struct Call {
    expression: Expr,
    call: AggregateCall,
    buffers: Vec<Attribute>,
    /// Spark gives the buffers other ids inside an operator than in its output.
    inner_buffers: Vec<Attribute>,
    result: Attribute,
}

impl Planner<'_> {
    pub(super) fn plan_aggregate(&self, aggregate: &Aggregate, plan: &Plan) -> Result<PhysicalPlan> {
        use AggregateMode::*;
        let groups: Vec<_> = aggregate.groups.iter().map(|group| self.as_key(group)).collect();
        let keys: Vec<_> = groups.iter().map(Expr::to_column).collect();
        let mut written = ExprSet::distinct(aggregate.calls().cloned());
        written.sort_by_key(|call| call.as_aggregate().is_some_and(|call| call.distinct));
        let deduplicated = distinct_arguments(&written)?;
        let distinct_groups: Vec<_> = deduplicated.iter().map(|argument| self.as_key(argument)).collect();
        let calls: Vec<_> =
            written.iter().filter_map(|call| self.call(call, &deduplicated, &distinct_groups)).collect();
        let (distinct, plain): (Vec<_>, Vec<_>) = calls.iter().partition(|call| call.call.distinct);

        let mut steps = vec![];
        if distinct.is_empty() {
            steps.push(step(None, &groups, &in_mode(&plain, Partial), false));
        } else {
            let all_groups = [groups, distinct_groups].concat();
            let all_keys: Vec<_> = all_groups.iter().map(Expr::to_column).collect();
            steps.push(step(None, &all_groups, &in_mode(&plain, Partial), true));
            steps.push(step(Some(&all_keys), &all_keys, &in_mode(&plain, Merge), true));
            steps.push(step(None, &keys, &[in_mode(&plain, Merge), in_mode(&distinct, Partial)].concat(), true));
        }
        let read_back = |result: &Expr| {
            result.transform_down(|node| match written.iter().position(|call| call.means(node)) {
                Some(index) => Some(Expr::column(&calls[index].result)),
                None => aggregate
                    .groups
                    .iter()
                    .position(|g| g.means(node) && !node.is_foldable())
                    .map(|index| keys[index].clone()),
            })
        };
        let last = step(Some(&keys), &keys, &in_mode(&[plain, distinct].concat(), Final), true);
        steps.push(AggregateExec {
            produced: last.listed.clone(),
            results: aggregate.results.iter().map(read_back).collect(),
            ..last
        });

        let stack = |input, step| PhysicalPlan::new(Physical::Aggregate(step), vec![input], plan);
        Ok(steps.into_iter().fold(self.plan(plan.input())?, stack))
    }

    /// A grouping key as a named column, with floating-point values normalized.
    fn as_key(&self, key: &Expr) -> Expr {
        match key.as_column() {
            Some(_) if !key.data_type().is_floating() => key.clone(),
            Some(column) => normalized(key).alias(&column.name, column.id),
            None => normalized(key).alias(&WithIds.expression(key), self.ids.fresh()),
        }
    }

    /// A `DISTINCT` call reads its arguments from the keys of the steps that deduplicated them.
    fn call(&self, written: &Expr, deduplicated: &[Expr], their_keys: &[Expr]) -> Option<Call> {
        let call = written.as_aggregate()?;
        let from_key = |argument: &Expr| {
            deduplicated.iter().position(|d| d.means(argument)).map(|index| their_keys[index].to_column())
        };
        let expression =
            written.rewrite_children(from_key).filter(|_| call.distinct).unwrap_or_else(|| written.clone());
        let buffers = || {
            let layout = buffer_layout(call.function, written).into_iter();
            layout
                .map(|(name, data_type)| self.ids.attribute(name, data_type, !matches!(name, "count" | "isEmpty")))
                .collect()
        };
        let name = WithIds.expression(&written.with_aggregate(AggregateCall { distinct: false, ..call }));
        let result = self.ids.attribute(&name, written.data_type().clone(), written.is_nullable());
        Some(Call { expression, call, inner_buffers: buffers(), buffers: buffers(), result })
    }
}

fn in_mode<'a>(calls: &[&'a Call], mode: AggregateMode) -> Vec<(&'a Call, AggregateMode)> {
    calls.iter().map(|call| (*call, mode)).collect()
}

fn step(
    clustering: Option<&[Expr]>,
    groups: &[Expr],
    calls: &[(&Call, AggregateMode)],
    lists_results: bool,
) -> AggregateExec {
    let produced: Vec<_> = calls.iter().flat_map(|(call, _)| call.buffers.clone()).collect();
    let has_fixed_width = |buffer: &Attribute| {
        !matches!(buffer.data_type, DataType::String | DataType::Binary) && !buffer.data_type.is_nested()
    };
    let listed = |call: &Call| if lists_results { vec![call.result.clone()] } else { call.inner_buffers.clone() };
    AggregateExec {
        kind: match () {
            _ if produced.iter().all(has_fixed_width) => AggregateKind::Hash,
            _ if calls.iter().any(|(call, _)| call.call.function == AggregateFunction::BloomFilter) => {
                AggregateKind::ObjectHash
            }
            _ => AggregateKind::Sort,
        },
        clustering: clustering.map(<[Expr]>::to_vec),
        groups: groups.to_vec(),
        calls: calls
            .iter()
            .map(|&(call, mode)| call.expression.with_aggregate(AggregateCall { mode, ..call.call }))
            .collect(),
        results: groups.iter().map(Expr::to_column).chain(Expr::columns(&produced)).collect(),
        listed: calls.iter().flat_map(|(call, _)| listed(call)).collect(),
        buffers: calls.iter().map(|(call, _)| call.buffers.clone()).collect(),
        produced,
    }
}

/// The arguments that all `DISTINCT` calls share.
fn distinct_arguments(calls: &[Expr]) -> Result<Vec<Expr>> {
    let varying =
        |call: &Expr| ExprSet::distinct(call.args().iter().filter(|argument| !argument.is_foldable()).cloned());
    let mut sets = calls.iter().filter(|call| call.as_aggregate().is_some_and(|call| call.distinct)).map(varying);
    let Some(first) = sets.next() else { return Ok(vec![]) };
    if first.is_empty()
        || sets.any(|other| other.len() != first.len() || !other.iter().all(|argument| argument.is_among(&first)))
    {
        return Err(Diagnostic::not_modelled(
            "DISTINCT aggregates of different columns, or of a constant, in one SELECT",
        ));
    }
    Ok(first)
}

fn buffer_layout(function: AggregateFunction, call: &Expr) -> Vec<(&'static str, DataType)> {
    let (result, argument) = (call.data_type().clone(), call.args()[0].data_type());
    match (function, argument) {
        (AggregateFunction::Sum, DataType::Decimal(..)) => vec![("sum", result), ("isEmpty", DataType::Boolean)],
        (AggregateFunction::Average, DataType::Decimal(precision, scale)) => {
            vec![("sum", decimal::bounded(precision + 10, *scale)), ("count", DataType::Long)]
        }
        (AggregateFunction::Average, _) => vec![("sum", DataType::Double), ("count", DataType::Long)],
        (AggregateFunction::BloomFilter, _) => vec![("buf", result)],
        _ => vec![(function.name(), result)],
    }
}

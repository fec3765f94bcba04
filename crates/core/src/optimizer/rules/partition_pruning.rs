//! Dynamic partition pruning: skips the partitions whose key is not among those of a filtered side.

use super::inject_runtime_filter::{can_prune, is_likely_selective, source_of};
use crate::optimizer::{Context, Rule};
use crate::plan::{ColumnSet, Expr, JoinType, Op, Plan, Side, Sides, Subquery, SubqueryKind, Tree};
use crate::value::Comparison;

pub const RULE: Rule = Rule { name: "PartitionPruning", apply };

fn apply(plan: &Plan, context: &Context) -> Option<Plan> {
    if !context.settings.dynamic_pruning || context.subquery == Some(true) {
        return None;
    }
    plan.rewrite_up(&mut |node| {
        let (join, left, right) = node.as_join().filter(|(join, ..)| join.join_type != JoinType::Cross)?;
        node.nodes().filter_map(Plan::as_relation).find(|relation| relation.table.partition_columns > 0)?;
        let (keys, mut inputs) = (join.equi_keys(left, right)?.keys, Sides([left.clone(), right.clone()]));
        for term in join.conjuncts().iter().filter(|term| *term.op() == Op::Compare(Comparison::Equal)) {
            let Some(index) = (0..keys[Side::Left].len())
                .find(|at| Side::BOTH.iter().all(|side| keys[*side][*at].is_among(term.args())))
            else {
                continue;
            };
            let is_selective = |plan: &Plan| {
                plan.nodes().filter_map(Plan::as_filter).any(|(condition, _)| is_likely_selective(condition))
            };
            let pays = |side: &Side| {
                can_prune(join.join_type, *side)
                    && is_partition_key(&keys[*side][index], node.side(*side))
                    && is_selective(node.side(side.other()))
            };
            if let Some(side) = Side::BOTH.into_iter().find(pays) {
                let kind = SubqueryKind::Pruning { keys: keys[side.other()].clone(), index };
                let subquery =
                    Subquery { kind, id: context.ids.fresh(), plan: node.side(side.other()).clone(), hint: None };
                inputs[side] = inputs[side].filter([Expr::subquery(subquery, vec![keys[side][index].clone()])]);
            }
        }
        Some(node.with_children(inputs.0.into()))
    })
}

fn is_partition_key(key: &Expr, plan: &Plan) -> bool {
    let source = source_of(key, plan);
    source.is_some_and(|(key, scan)| {
        scan.as_relation().is_some_and(|relation| key.uses_only(&ColumnSet::of(relation.partition_columns())))
    })
}

pub(super) fn is_pruning(term: &Expr) -> bool {
    term.as_subquery().is_some_and(|(subquery, ..)| matches!(subquery.kind, SubqueryKind::Pruning { .. }))
}

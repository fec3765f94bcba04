//! Before a large side is shuffled, filters it with a Bloom filter of the keys of a small, filtered side.

use super::column_pruning;
use crate::estimate::{self, broadcastable};
use crate::functions::{CONTAINS, ENDS_WITH, LIKE, MIGHT_CONTAIN, STARTS_WITH, XXHASH64};
use crate::optimizer::{Context, Rule};
use crate::plan::{
    AggregateCall, AggregateFunction, AggregateMode, Aliases, Expr, JoinHint, JoinType, Logical, Op, Plan, Side, Sides,
    Tree,
};
use crate::settings::Settings;
use crate::value::DataType;
use num_bigint::BigInt;

pub const RULE: Rule = Rule { name: "InjectRuntimeFilter", apply };

// Spark's defaults, under `spark.sql.optimizer.runtimeFilter` and `spark.sql.optimizer.runtime.bloomFilter`.
const MAX_FILTERS: usize = 10;
const EXPECTED_ITEMS: i64 = 1_000_000;
const BITS: i64 = 8_388_608;

fn apply(plan: &Plan, context: &Context) -> Option<Plan> {
    let mut budget = if context.settings.bloom_filters { MAX_FILTERS } else { 0 };
    plan.rewrite_up(&mut |node| {
        let (join, left, right) = node.as_join().filter(|(join, ..)| join.join_type != JoinType::Cross)?;
        let keys = join.equi_keys(left, right)?.keys;
        let mut inputs = Sides([left.clone(), right.clone()]);
        for index in 0..keys[Side::Left].len() {
            let key = Sides::from_fn(|side| &keys[side][index]);
            if budget == 0 || Side::BOTH.iter().any(|&side| is_filtered_on(&inputs[side], key[side])) {
                continue;
            }
            let mut prunable = Side::BOTH.into_iter().filter(|side| can_prune(join.join_type, *side));
            if let Some((side, source)) =
                prunable.find_map(|side| Some((side, worthwhile_source(node, side, key, context.settings)?)))
            {
                inputs[side] = inputs[side].filter([bloom_test(key[side], key[side.other()], source, context)]);
                budget -= 1;
            }
        }
        Some(node.with_children(inputs.0.into()))
    })
}

fn can_prune(join_type: JoinType, side: Side) -> bool {
    !join_type.keeps_unmatched(side) && join_type != JoinType::LeftAnti
}

fn hashed(key: &Expr) -> Expr {
    XXHASH64.call(vec![key.clone()])
}

fn is_filtered_on(plan: &Plan, key: &Expr) -> bool {
    let mut terms = plan.nodes().filter_map(Plan::as_filter).flat_map(|(condition, _)| condition.conjuncts());
    terms.any(|term| term.calls(&MIGHT_CONTAIN) && term.args()[1] == hashed(key))
}

/// The plan to build the filter from, if filtering `side` would pay.
fn worthwhile_source<'a>(join: &'a Plan, side: Side, key: Sides<&Expr>, settings: &Settings) -> Option<&'a Plan> {
    let (target, other) = (join.side(side), join.side(side.other()));
    let shuffles = |plan: &Plan| plan.as_aggregate().is_some() || is_probably_shuffled(plan, settings);
    let bytes = |plan: &Plan| BigInt::from(estimate::size(plan, settings).clone());
    let is_large_scan = |plan: &Plan| {
        plan.children().is_empty()
            && bytes(plan) != settings.unknown_size.into()
            && bytes(plan) >= settings.bloom_scan_minimum.into()
    };
    let pays = (shuffles(join) || target.nodes().any(shuffles))
        && target.nodes().any(is_large_scan)
        && comes_from_one_scan(key[side], target)
        && key.0.into_iter().all(is_simple);
    selective_source(other, key[side.other()])
        .filter(|source| pays && bytes(source) <= settings.bloom_creation_limit.into())
}

fn is_probably_shuffled(plan: &Plan, settings: &Settings) -> bool {
    plan.as_join().is_some_and(|(join, ..)| {
        let broadcasts =
            |side: Side| join.hints[side] == Some(JoinHint::Broadcast) || broadcastable(plan, side, settings).passes();
        !Side::BOTH.into_iter().any(broadcasts)
    })
}

fn comes_from_one_scan(key: &Expr, plan: &Plan) -> bool {
    match plan.parts() {
        _ if key.references().is_empty() => false,
        (Logical::Project(items), [input]) => comes_from_one_scan(&Aliases::of(items).inline(key), input),
        (Logical::Aggregate(aggregate), [input]) => {
            comes_from_one_scan(&Aliases::before_aggregation(&aggregate.results).inline(key), input)
        }
        (_, []) => key.uses_only(plan.output_set()),
        (_, inputs) => inputs.iter().any(|input| key.uses_only(input.output_set()) && comes_from_one_scan(key, input)),
    }
}

/// Cheap enough to evaluate twice.
fn is_simple(expression: &Expr) -> bool {
    !expression.nodes().any(|node| node.calls(&LIKE))
}

/// Projections and filters over a scan, with a selective filter among them. Under a join, the side with the key.
fn selective_source<'a>(plan: &'a Plan, key: &Expr) -> Option<&'a Plan> {
    let (mut node, mut is_selective) = (plan, false);
    loop {
        match node.parts() {
            (Logical::Project(_), [input]) => node = input,
            (Logical::Filter(condition), [input]) if is_simple(condition) => {
                is_selective |= is_likely_selective(condition);
                node = input;
            }
            (Logical::Join(join), inputs @ [left, right]) if join.equi_keys(left, right).is_some() => {
                let column = key.as_column()?;
                return selective_source(inputs.iter().find(|input| input.output_set().contains(column.id))?, key);
            }
            (_, inputs) => return (inputs.is_empty() && is_selective).then_some(plan),
        }
    }
}

fn is_likely_selective(condition: &Expr) -> bool {
    match condition.parts() {
        (Op::Not | Op::And, operands) => operands.iter().any(is_likely_selective),
        (Op::Or, operands) => operands.iter().all(is_likely_selective),
        (Op::Compare(_) | Op::In | Op::InSet(_), _) => true,
        (Op::Call(function), _) => [STARTS_WITH, ENDS_WITH, CONTAINS, LIKE].contains(function),
        _ => false,
    }
}

fn bloom_test(key: &Expr, source_key: &Expr, source: &Plan, context: &Context) -> Expr {
    let call = AggregateCall { function: AggregateFunction::BloomFilter, distinct: false, mode: AggregateMode::Final };
    let args = vec![hashed(source_key), Expr::long(EXPECTED_ITEMS), Expr::long(BITS)];
    let filter = Expr::new(Op::Aggregate(call), args, DataType::Binary).alias("bloomFilter", context.ids.fresh());
    let aggregate = source.aggregate(vec![], vec![filter]);
    let plan = column_pruning::apply(&aggregate, context).unwrap_or(aggregate);
    let subquery = Expr::new(Op::ScalarSubquery { id: context.ids.fresh(), plan }, vec![], DataType::Binary);
    MIGHT_CONTAIN.call(vec![subquery, hashed(key)])
}

//! Spark 3.5's batches, in its order. A rule is left out only if no query that we accept can trigger it.

use super::rules::*;
use super::{Batch, Rule};

const fn once(rules: &'static [Rule]) -> Batch {
    Batch { repeats: false, rules }
}

const fn until_stable(rules: &'static [Rule]) -> Batch {
    Batch { repeats: true, rules }
}

pub(super) const BATCHES: &[Batch] = &[
    once(&[eliminate_resolved_hint::RULE, pull_out_grouping_expressions::RULE, eliminate_distinct::RULE]),
    until_stable(&[remove_noop_operators::RULE]),
    until_stable(LOCAL_RELATIONS),
    once(&[replace_distinct_with_aggregate::RULE]),
    until_stable(&[remove_literal_from_group_expressions::RULE, remove_repetition_from_group_expressions::RULE]),
    until_stable(OPERATOR_OPTIMIZATION),
    once(&[infer_filters_from_generate::RULE, infer_filters_from_constraints::RULE]),
    until_stable(OPERATOR_OPTIMIZATION),
    until_stable(&[push_extra_predicate_through_join::RULE, push_down_predicates::RULE]),
    once(&[eliminate_sorts::RULE, decimal_aggregates::RULE]),
    until_stable(LOCAL_RELATIONS),
    until_stable(&[optimize_one_row_plan::RULE]),
    once(&[
        push_predicate_through_join::RULE,
        limit_push_down::RULE,
        column_pruning::RULE,
        collapse_project::RULE,
        remove_redundant_aliases::RULE,
        remove_noop_operators::RULE,
    ]),
    once(&[normalize_floating_numbers::RULE, inject_runtime_filter::RULE, merge_scalar_subqueries::RULE]),
    until_stable(&[push_down_predicates::RULE]),
    once(&[boolean_simplification::RULE, prune_filters::RULE]),
    once(&[
        column_pruning::RULE,
        limit_push_down::RULE,
        push_predicate_through_non_join::RULE,
        push_projection_through_limit::RULE,
        remove_noop_operators::RULE,
    ]),
    once(&[limit_push_down::RULE, eliminate_limits::RULE, constant_folding::RULE]),
];

const LOCAL_RELATIONS: &[Rule] =
    &[convert_to_local_relation::RULE, propagate_empty_relation::RULE, update_attribute_nullability::RULE];

const OPERATOR_OPTIMIZATION: &[Rule] = &[
    // Push down.
    push_projection_through_limit::RULE,
    reorder_join::RULE,
    eliminate_outer_join::RULE,
    push_down_predicates::RULE,
    push_down_left_semi_anti_join::RULE,
    push_left_semi_left_anti_through_join::RULE,
    limit_push_down::RULE,
    column_pruning::RULE,
    // Combine.
    collapse_repartition::RULE,
    collapse_project::RULE,
    eliminate_limits::RULE,
    // Fold and simplify.
    optimize_repartition::RULE,
    null_propagation::RULE,
    null_down_propagation::RULE,
    constant_propagation::RULE,
    foldable_propagation::RULE,
    optimize_in::RULE,
    constant_folding::RULE,
    reorder_associative_operator::RULE,
    like_simplification::RULE,
    boolean_simplification::RULE,
    simplify_conditionals::RULE,
    push_foldable_into_branches::RULE,
    simplify_binary_comparison::RULE,
    replace_null_with_false_in_predicate::RULE,
    prune_filters::RULE,
    simplify_casts::RULE,
    simplify_case_conversion_expressions::RULE,
    remove_redundant_aliases::RULE,
    remove_redundant_aggregates::RULE,
    unwrap_cast_in_binary_comparison::RULE,
    remove_noop_operators::RULE,
    combine_concats::RULE,
];

//! Drops columns as soon as nothing above needs them. This is what shrinks a table's estimate.

use crate::optimizer::{Context, Rule};
use crate::plan::{ColumnSet, Expr, Generate, Logical, Plan, Side, Tree};

pub const RULE: Rule = Rule { name: "ColumnPruning", apply };

pub(super) fn apply(plan: &Plan, _: &Context) -> Option<Plan> {
    let pruned = plan.rewrite_down(&mut prune);
    pruned.as_ref().unwrap_or(plan).rewrite_up(&mut without_project_under_filter).or(pruned)
}

fn prune(node: &Plan) -> Option<Plan> {
    match node.parts() {
        (Logical::Project(_), [input]) => Some(node.with_input(prune_below_projection(input, &node.references())?)),
        (Logical::Aggregate(_), [input]) => Some(node.with_input(narrowed(input, &node.references())?)),
        (Logical::Join(join), [_, right]) if join.join_type.only_filters() => {
            Some(node.with_side(Side::Right, narrowed(right, &node.references())?))
        }
        _ => None,
    }
}

fn prune_below_projection(input: &Plan, needed: &ColumnSet) -> Option<Plan> {
    let kept = |items: &[Expr]| items.iter().filter(|item| needed.contains(item.to_attribute().id)).cloned().collect();
    let has_spare = !input.output_set().is_subset(needed);
    let prune_inputs = || {
        let required = needed.union(&input.references());
        input.rewrite_children(|child| narrowed(child, &required))
    };
    match input.op() {
        Logical::Project(items) => has_spare.then(|| input.with_op(Logical::Project(kept(items)))),
        Logical::Aggregate(aggregate) if has_spare => {
            Some(input.input().aggregate(aggregate.groups.clone(), kept(&aggregate.results)))
        }
        Logical::Generate(generate) if has_spare => {
            let source = prune_inputs().unwrap_or_else(|| input.clone()).input().clone();
            let dropped =
                (0..source.output().len()).filter(|index| !needed.contains(source.output()[*index].id)).collect();
            Some(source.then(Logical::Generate(Generate { dropped, ..generate.clone() })))
        }
        Logical::Distinct => None,
        _ => prune_inputs(),
    }
}

/// `None` if every column is needed.
fn narrowed(plan: &Plan, needed: &ColumnSet) -> Option<Plan> {
    let kept = plan.output().iter().filter(|column| needed.contains(column.id));
    (!plan.output_set().is_subset(needed)).then(|| plan.project(Expr::columns(kept)))
}

/// Predicate pushdown would swap these two again, and the rules would never settle.
fn without_project_under_filter(node: &Plan) -> Option<Plan> {
    let (_, filter) = node.as_project()?;
    let (items, input) = filter.as_filter()?.1.as_project()?;
    items.iter().all(|item| item.as_column().is_some()).then(|| node.with_input(filter.with_input(input.clone())))
}

//! Removes `a AS a`, and points what read the alias at the column itself.

use crate::optimizer::{Context, Rule};
use crate::plan::{Attribute, ColumnSet, Expr, ExprId, Logical, Op, Plan, Tree};
use foldhash::HashMap;

pub const RULE: Rule = Rule { name: "RemoveRedundantAliases", apply };

fn apply(plan: &Plan, context: &Context) -> Option<Plan> {
    let is_redundant = |item: &&Expr| item.is_alias() && item.unaliased().as_column().is_some();
    plan.nodes().flat_map(Plan::expressions).find(is_redundant)?;
    // The query around a subquery knows its columns by id.
    clean(plan, &if context.subquery.is_some() { plan.output_set().clone() } else { ColumnSet::default() })
}

/// `kept` are columns that must keep their ids apart from others, or at all.
fn clean(plan: &Plan, kept: &ColumnSet) -> Option<Plan> {
    let correlated = Expr::references_of(plan.subqueries());
    let (mut originals, mut before): (HashMap<ExprId, ExprId>, Vec<Plan>) = Default::default();
    let below = plan.rewrite_children(|input| {
        let kept = match (plan.parts(), &before[..]) {
            ((Logical::Join(_), [_, other]), []) | ((Logical::Join(_), _), [other]) => kept.union(other.output_set()),
            ((Logical::Union, _), []) => kept.union(input.output_set()),
            ((Logical::Union, _), [first, ..]) => kept.without(first.output_set()),
            _ => kept.union(&correlated),
        };
        let cleaned = clean(input, &kept);
        let after = cleaned.as_ref().unwrap_or(input);
        originals.extend(
            input
                .output()
                .iter()
                .zip(after.output())
                .filter(|(old, new)| old.id != new.id)
                .map(|(old, new)| (old.id, new.id)),
        );
        before.push(after.clone());
        cleaned
    });
    let mut node = below.clone().unwrap_or_else(|| plan.clone());
    if let Logical::Expand(expand) = node.op() {
        let columns = expand
            .columns
            .iter()
            .map(|c| Attribute { id: originals.get(&c.id).copied().unwrap_or(c.id), ..c.clone() })
            .collect();
        node = node.with_op(Logical::Expand(crate::plan::Expand { columns, ..expand.clone() }));
    }
    let rewritten = node.rewrite_expressions(&mut |root| {
        root.rewrite_up(&mut |expression| match expression.parts() {
            (Op::Column(column), _) => {
                Some(Expr::column(&Attribute { id: *originals.get(&column.id)?, ..column.clone() }))
            }
            (Op::Alias { name, id }, [defined]) => defined
                .as_column()
                .filter(|column| column.name == *name && !kept.contains(column.id) && !kept.contains(*id))
                // The alias that a union gave to a repeated column stays.
                .filter(|_| node.as_project().is_none_or(|(items, _)| !items.contains(defined)))
                .map(Expr::column),
            _ => None,
        })
    });
    rewritten.or(below.map(|_| node))
}

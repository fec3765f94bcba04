//! Computes scalar subqueries over the same rows as one, which gives a struct of their results.

use crate::functions::NAMED_STRUCT;
use crate::optimizer::{Context, Rule};
use crate::plan::{Attribute, Expr, ExprId, Logical, Op, Plan, Tree};
use foldhash::HashMap;

pub const RULE: Rule = Rule { name: "MergeScalarSubqueries", apply };

/// For each column of a newcomer, the column of the merged plan that has its value.
type Mapping = HashMap<ExprId, Attribute>;

fn apply(plan: &Plan, context: &Context) -> Option<Plan> {
    let mut merged: Vec<Plan> = vec![];
    let mut homes: HashMap<ExprId, (usize, ExprId)> = HashMap::default();
    for expression in plan.nodes_bottom_up().into_iter().flat_map(Plan::expressions).flat_map(Tree::nodes) {
        let Op::ScalarSubquery { id, plan: newcomer } = expression.op() else { continue };
        let result = newcomer.output()[0].id;
        let home = merged.iter_mut().enumerate().find_map(|(index, known)| {
            let (both, mapping) = merge(newcomer, known)?;
            *known = both;
            Some((index, mapping.get(&result).map_or(result, |column| column.id)))
        });
        homes.insert(*id, home.unwrap_or((merged.len(), result)));
        merged.extend(home.is_none().then(|| newcomer.clone()));
    }
    let packed: Vec<_> = merged.iter().map(|plan| pack(plan, context)).collect();
    plan.rewrite_all_expressions_up(|node| {
        let Op::ScalarSubquery { id, .. } = node.op() else { return None };
        let (index, result) = homes[id];
        let whole = packed[index].output()[0].data_type.clone();
        let subquery = Expr::new(Op::ScalarSubquery { id: *id, plan: packed[index].clone() }, vec![], whole);
        let fields = merged[index].output();
        let field = fields.iter().position(|column| column.id == result).filter(|_| fields.len() > 1);
        Some(field.map_or(subquery.clone(), |field| {
            Expr::new(Op::StructField(field), vec![subquery], node.data_type().clone())
        }))
    })
}

fn pack(plan: &Plan, context: &Context) -> Plan {
    if plan.output().len() == 1 {
        return plan.clone();
    }
    let fields = plan.output().iter().flat_map(|column| [Expr::string(&column.name), Expr::column(column)]);
    plan.project(vec![NAMED_STRUCT.call(fields.collect()).alias("mergedValue", context.ids.fresh())])
}

/// One plan that gives the columns of both, if they read the same rows.
fn merge(newcomer: &Plan, known: &Plan) -> Option<(Plan, Mapping)> {
    if newcomer.fingerprint() == known.fingerprint() {
        let mapping = newcomer.output().iter().map(|column| column.id).zip(known.output().iter().cloned());
        return Some((known.clone(), mapping.collect()));
    }
    let items_and_input = |plan: &Plan| match plan.as_project() {
        Some((items, input)) => (items.to_vec(), input.clone()),
        None => (Expr::columns(plan.output()), plan.clone()),
    };
    match (newcomer.op(), known.op()) {
        (Logical::Project(_), _) | (_, Logical::Project(_)) => {
            let ((new_items, new_input), (known_items, known_input)) =
                (items_and_input(newcomer), items_and_input(known));
            let (input, mapping) = merge(&new_input, &known_input)?;
            let (items, mapping) = merge_items(&new_items, &mapping, known_items);
            Some((input.project(items), mapping))
        }
        (Logical::Aggregate(new), Logical::Aggregate(old)) if new.groups.is_empty() && old.groups.is_empty() => {
            let (input, mapping) = merge(newcomer.input(), known.input())?;
            let (results, mapping) = merge_items(&new.results, &mapping, old.results.clone());
            Some((input.aggregate(vec![], results), mapping))
        }
        (Logical::Filter(new), Logical::Filter(old)) => {
            let (input, mapping) = merge(newcomer.input(), known.input())?;
            translate(new, &mapping).means(old).then(|| (known.with_input(input), mapping))
        }
        _ => None,
    }
}

fn translate(expression: &Expr, mapping: &Mapping) -> Expr {
    expression.substitute(|column| mapping.get(&column.id).map(Expr::column))
}

fn merge_items(new: &[Expr], below: &Mapping, mut items: Vec<Expr>) -> (Vec<Expr>, Mapping) {
    let mut mapping = Mapping::default();
    for item in new {
        let translated = translate(item, below);
        let twin = items.iter().find(|known| known.unaliased().means(translated.unaliased())).cloned();
        mapping.insert(item.to_attribute().id, twin.as_ref().unwrap_or(&translated).to_attribute());
        items.extend(twin.is_none().then_some(translated));
    }
    (items, mapping)
}

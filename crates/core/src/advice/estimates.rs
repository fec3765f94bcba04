//! Where Spark's estimate of an operator comes from.

use super::{counted, listed};
use crate::estimate::{Derivation, derivation, size};
use crate::plan::{Logical, Plan, Side, Sides, Tree};
use crate::settings::Settings;
use crate::value::bytes::plain_size;

pub(super) fn tables_in(plan: &Plan) -> Vec<String> {
    let name = |leaf: &Plan| match leaf.op() {
        Logical::Relation(relation) => relation.table.name.clone(),
        Logical::InMemory { cached, .. } => cached.name.clone(),
        Logical::Range(_) => "the range".to_owned(),
        _ => "the literal rows".to_owned(),
    };
    plan.nodes().filter(|node| node.children().is_empty()).map(name).collect()
}

/// What to call each side of a join in a sentence.
pub(super) fn side_names(join: &Plan) -> Sides<String> {
    let combined = |side| {
        if join.side(side).nodes().find(|node| node.children().len() > 1).is_some_and(Plan::is_union) {
            "union"
        } else {
            "join"
        }
    };
    let names = Sides::from_fn(|side| match &tables_in(join.side(side))[..] {
        [table] => table.clone(),
        few @ ([_, _] | [_, _, _]) => format!("the {} of {}", combined(side), listed(few)),
        many => format!("the {} of {} tables", combined(side), many.len()),
    });
    let is_ambiguous = names[Side::Left] == names[Side::Right];
    Sides::from_fn(
        |side| if is_ambiguous { format!("{} on the {}", names[side], side.name()) } else { names[side].clone() },
    )
}

pub(super) fn steps(plan: &Plan, settings: &Settings) -> Vec<String> {
    let estimate = |plan: &Plan| plain_size(size(plan, settings));
    let (result, table) = (estimate(plan), || tables_in(plan).concat());
    let after_input = |step: Option<String>| steps(&plan.children()[0], settings).into_iter().chain(step).collect();
    let inputs = |operator: &str| plan.children().iter().map(estimate).collect::<Vec<_>>().join(operator);
    vec![match (derivation(plan, settings), plan.op()) {
        (Derivation::Files { factor: 1.0, .. }, _) => format!("The files of {} take {result}.", table()),
        (Derivation::Files { bytes, factor }, _) => {
            format!(
                "The files of {} take {} × a compression factor of {factor} = {result}.",
                table(),
                plain_size(&bytes.into())
            )
        }
        (Derivation::Cached, _) => format!("The query that is cached as {} is estimated at {result}.", table()),
        (Derivation::UnknownTable(_), _) => format!("Spark knows no size for {}, so it assumes {result}.", table()),
        (Derivation::Rows { rows, width }, _) => {
            format!("{} × {width} bytes = {result}.", counted(rows as usize, "row"))
        }
        (_, Logical::Filter(_)) => return after_input(Some("A filter does not shrink the estimate.".to_owned())),
        (Derivation::Scaled { from_width, to_width, copies }, _) if from_width != to_width || copies > 1 => {
            let copies = if copies > 1 { format!(" × {copies} copies") } else { String::new() };
            return after_input(Some(format!("× {to_width}/{from_width} of the row's width{copies} = {result}.")));
        }
        (Derivation::Sum, Logical::Union) => format!("A union adds its inputs: {} = {result}.", inputs(" + ")),
        (Derivation::Sum, _) => {
            format!("One side has unique keys, so Spark adds the sides: {} = {result}.", inputs(" + "))
        }
        (Derivation::Product, Logical::Join(_)) => {
            format!(
                "Spark multiplies the sizes of a join's sides, however absurd the result: {} = {result}.",
                inputs(" × ")
            )
        }
        _ => return after_input(None),
    }]
}

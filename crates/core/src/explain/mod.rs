//! Plans in Spark's own text formats.

mod formatted;
mod logical;
mod physical;
mod scan;
mod tree_text;

pub use physical::operator_name;

use crate::plan::{Attribute, Notation, PhysicalQuery, Plan};
use crate::settings::Settings;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Simple,
    Formatted,
    Cost,
}

impl Mode {
    pub const ALL: [(&str, Mode); 3] = [("simple", Mode::Simple), ("formatted", Mode::Formatted), ("cost", Mode::Cost)];
}

/// What `df.explain(mode)` prints.
pub fn explain(optimized: &Plan, query: &PhysicalQuery, settings: &Settings, mode: Mode) -> String {
    let printer = physical::Printer { settings, whole: query };
    let simple = || format!("== Physical Plan ==\n{}\n", printer.query_tree(query).render());
    match mode {
        Mode::Simple => simple(),
        Mode::Formatted => format!("== Physical Plan ==\n{}", formatted::render(&printer)),
        Mode::Cost => {
            format!("== Optimized Logical Plan ==\n{}\n{}", logical::tree(optimized, settings).render(), simple())
        }
    }
}

/// Joins a list as Spark does when it is longer than `spark.sql.debug.maxToStringFields`.
fn truncated(mut items: Vec<String>, separator: &str, settings: &Settings) -> String {
    if items.len() > settings.max_printed_fields {
        let hidden = items.split_off(settings.max_printed_fields - 1).len();
        items.push(format!("... {hidden} more fields"));
    }
    items.join(separator)
}

fn column_names(notation: &impl Notation, columns: &[Attribute]) -> Vec<String> {
    columns.iter().map(|column| notation.column(column)).collect()
}

/// A list among an operator's arguments. An empty one is left out altogether.
fn bracketed(notation: &impl Notation, items: Vec<String>) -> Option<String> {
    (!items.is_empty()).then(|| format!("[{}]", notation.join(items, ", ")))
}

fn arguments<const N: usize>(arguments: [Option<String>; N]) -> String {
    arguments.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

fn shown(value: impl ToString) -> Option<String> {
    Some(value.to_string())
}

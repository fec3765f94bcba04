//! The optimized logical plan with its estimates, as in cost mode.

use super::tree_text::TreeText;
use super::{arguments, bracketed, column_names, shown, truncated};
use crate::estimate::statistics;
use crate::plan::{Expr, Logical, Notation, Op, Plan, Side, Tree};
use crate::settings::Settings;
use crate::value::bytes::{spark_size, three_digits};
use itertools::Itertools;

struct Printer<'a>(&'a Settings);

impl Notation for Printer<'_> {
    fn join(&self, items: Vec<String>, separator: &str) -> String {
        truncated(items, separator, self.0)
    }
}

pub(super) fn tree(plan: &Plan, settings: &Settings) -> TreeText {
    let estimate = statistics(plan, settings);
    let rows = estimate.rows.map(|rows| format!(", rowCount={}", three_digits(&rows.into()))).unwrap_or_default();
    let subquery =
        |node: &Expr| if let Op::ScalarSubquery { plan, .. } = node.op() { Some(tree(plan, settings)) } else { None };
    TreeText {
        line: format!(
            "{}, Statistics(sizeInBytes={}{rows})",
            Printer(settings).line(plan).trim_end(),
            spark_size(&estimate.size)
        ),
        subqueries: plan.expressions().into_iter().flat_map(Tree::nodes).filter_map(subquery).collect(),
        children: plan.children().iter().map(|input| tree(input, settings)).collect(),
    }
}

impl Printer<'_> {
    fn line(&self, plan: &Plan) -> String {
        let list = |items: &[Expr]| bracketed(self, items.iter().map(|item| self.expression(item)).collect());
        let output = || column_names(self, plan.output());
        let (name, arguments) = match plan.op() {
            Logical::Relation { table, .. } => (
                "Relation",
                format!("spark_catalog.default.{}[{}] {}", table.name, self.join(output(), ","), table.format.name()),
            ),
            Logical::LocalRelation { rows, .. } => {
                ("LocalRelation", arguments([shown("<empty>").filter(|_| rows.is_empty()), bracketed(self, output())]))
            }
            Logical::OneRow => ("OneRowRelation", String::new()),
            Logical::Project(items) => ("Project", arguments([list(items)])),
            Logical::Filter(condition) => ("Filter", self.expression(condition)),
            Logical::Join(join) => {
                let hint = |side: Side| {
                    Some(format!("{}Hint=(strategy={})", side.name(), join.hints[side]?.name().to_lowercase()))
                };
                let condition = join.condition.as_ref().map(|condition| self.expression(condition));
                (
                    "Join",
                    arguments([Some(format!("{:?}", join.join_type)), condition, hint(Side::Left), hint(Side::Right)]),
                )
            }
            Logical::Aggregate(aggregate) => {
                ("Aggregate", arguments([list(&aggregate.groups), list(&aggregate.results)]))
            }
            Logical::Generate(generate) => (
                "Generate",
                arguments([
                    Some(format!("explode({})", self.expression(&generate.array))),
                    bracketed(self, generate.dropped.iter().map(usize::to_string).collect()),
                    shown(generate.outer),
                    generate.qualifier.as_ref().and_then(shown),
                    bracketed(self, vec![self.column(&generate.element)]),
                ]),
            ),
            Logical::Sort(orders) => (
                "Sort",
                arguments([bracketed(self, orders.iter().map(|order| self.order(order)).collect_vec()), shown(true)]),
            ),
            Logical::GlobalLimit(rows) => ("GlobalLimit", rows.to_string()),
            Logical::LocalLimit(rows) => ("LocalLimit", rows.to_string()),
            Logical::Repartition { partitions, shuffle } => ("Repartition", format!("{partitions}, {shuffle}")),
            Logical::RepartitionByExpression { keys, partitions } => {
                ("RepartitionByExpression", arguments([list(keys), partitions.and_then(shown)]))
            }
            Logical::Hint(hint) => ("ResolvedHint", format!("(strategy={})", hint.name().to_lowercase())),
            Logical::Distinct => ("Distinct", String::new()),
        };
        format!("{name} {arguments}")
    }
}

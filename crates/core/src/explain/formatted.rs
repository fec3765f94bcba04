//! Formatted mode: a tree of numbered operators, then the details of each.

use super::column_names;
use super::physical::{Printer, operator_name};
use super::scan::scan_title;
use super::tree_text::TreeText;
use crate::plan::{Attribute, Expr, Notation, Physical, PhysicalPlan, PhysicalQuery, Side, Subquery, Tree};
use foldhash::{HashMap, HashSet};
use itertools::Itertools;

pub(super) fn render(printer: &Printer) -> String {
    let (whole, mut hosted) = (printer.whole, vec![]);
    find_subqueries(whole, whole, &mut hosted);
    let mut report = Report { printer, numbers: HashMap::default(), last: 0, described: HashSet::default() };
    report.number(whole);
    let planned = |subquery: &Subquery| {
        Some(whole.subquery(subquery.id)).filter(|planned| planned.reuses.is_none()).map(|planned| &planned.query)
    };
    hosted
        .iter()
        .filter_map(|(_, expression)| planned(expression.as_subquery()?.0))
        .unique_by(|query| query.root.id())
        .for_each(|query| report.number(query));
    let mut text = report.section(whole);
    if !hosted.is_empty() {
        text += "===== Subqueries =====\n\n";
    }
    for (index, (host, expression)) in hosted.iter().enumerate() {
        let printed = printer.expression(expression);
        let printed = printed
            .strip_prefix("dynamicpruningexpression(")
            .and_then(|inner| inner.strip_suffix(')'))
            .unwrap_or(&printed);
        text += &format!(
            "Subquery:{} Hosting operator id = {} Hosting Expression = {printed}\n",
            index + 1,
            report.numbers[host]
        );
        text += &expression
            .as_subquery()
            .and_then(|(subquery, ..)| planned(subquery))
            .map_or("\n".to_owned(), |query| report.section(query));
    }
    text
}

/// Each subquery with the id of its operator, followed by those inside it.
fn find_subqueries(query: &PhysicalQuery, whole: &PhysicalQuery, found: &mut Vec<(u32, Expr)>) {
    for host in query.root.nodes() {
        for expression in host.expressions().iter().flat_map(Tree::nodes) {
            let Some((subquery, ..)) = expression.as_subquery() else { continue };
            found.push((host.id(), expression.clone()));
            if whole.subquery(subquery.id).reuses.is_none() {
                find_subqueries(&whole.subquery(subquery.id).query, whole, found);
            }
        }
    }
}

struct Report<'a> {
    printer: &'a Printer<'a>,
    /// The printed number of each operator, by its id.
    numbers: HashMap<u32, usize>,
    last: usize,
    /// The roots of the queries whose details are printed. A second mention shows only the tree.
    described: HashSet<u32>,
}

impl Report<'_> {
    /// `AdaptiveSparkPlan` takes the number after its query's root.
    fn number(&mut self, query: &PhysicalQuery) {
        for node in query.root.nodes_bottom_up() {
            self.last += 1;
            self.numbers.insert(node.id(), self.last);
        }
        self.last += usize::from(query.adaptive);
    }

    fn section(&mut self, query: &PhysicalQuery) -> String {
        let mut stages = HashMap::default();
        label_stages(&query.root, None, &mut None, &mut stages);
        let mut tree = self.tree(&query.root);
        let mut details: String =
            query.root.nodes_bottom_up().into_iter().map(|node| self.details(node, &stages)).collect();
        if query.adaptive {
            let number = self.numbers[&query.root.id()] + 1;
            tree = TreeText::new(format!("AdaptiveSparkPlan ({number})"), vec![tree]);
            let output = self.columns("Output", query.root.output());
            details += &format!("({number}) AdaptiveSparkPlan\n{output}\nArguments: isFinalPlan=false\n\n");
        }
        if !self.described.insert(query.root.id()) {
            details.clear();
        }
        format!("{}\n\n{details}", tree.render())
    }

    fn tree(&self, node: &PhysicalPlan) -> TreeText {
        let compiled = if node.codegen_stage().is_some() { "* " } else { "" };
        let kind = node.as_join().map_or(String::new(), |join| {
            format!(
                " {}{}",
                super::join_type(self.printer, join.join_type, &join.exists),
                join.build.map(|side| format!(" Build{side:?}")).unwrap_or_default()
            )
        });
        let line = format!("{compiled}{}{kind} ({})", title(node), self.numbers[&node.id()]);
        TreeText::new(line, node.children().iter().map(|input| self.tree(input)).collect())
    }

    fn columns(&self, label: &str, columns: &[Attribute]) -> String {
        field(label, column_names(self.printer, columns))
    }

    fn details(&self, node: &PhysicalPlan, stages: &HashMap<u32, u32>) -> String {
        let printer = self.printer;
        let mut heading = format!("({}) {}", self.numbers[&node.id()], title(node));
        heading.extend(stages.get(&node.id()).map(|stage| format!(" [codegen id : {stage}]")));
        let (input, output) = (self.columns("Input", &node.input_columns()), self.columns("Output", node.output()));
        let lines = match node.op() {
            Physical::FileScan(scan) => {
                let metadata = printer
                    .scan_metadata(scan)
                    .into_iter()
                    .filter(|(key, value)| !matches!(*key, "DataFilters" | "Format") && value != "[]");
                std::iter::once(output)
                    .chain(metadata.map(|(key, value)| format!("{key}: {}", without_path_count(&value))))
                    .collect()
            }
            Physical::ReusedExchange { exchange, .. } => {
                heading
                    .extend(self.numbers.get(&exchange.id()).map(|number| format!(" [Reuses operator id: {number}]")));
                vec![output]
            }
            Physical::Union { .. } => vec![],
            Physical::Range(..) => {
                vec![output, format!("Arguments: {}", super::logical::line(node.origin(), printer.settings))]
            }
            Physical::Project(items) => vec![field("Output", printer.expressions(items)), input],
            Physical::Filter(condition) => vec![input, format!("Condition : {}", printer.expression(condition))],
            Physical::Join(join) => {
                let keys =
                    |side: Side| field(&format!("{side:?} keys"), printer.expressions(&join.condition.keys[side]));
                let condition =
                    join.condition.residual.as_ref().map_or("None".to_owned(), |residual| printer.expression(residual));
                let keys = Side::BOTH.into_iter().filter(|side| !join.condition.keys[*side].is_empty()).map(keys);
                keys.chain([
                    format!("Join type: {}", super::join_type(printer, join.join_type, &join.exists)),
                    format!("Join condition: {condition}"),
                ])
                .collect()
            }
            Physical::Aggregate(step) => vec![
                input,
                field("Keys", printer.expressions(&step.groups)),
                field("Functions", printer.expressions(&step.calls)),
                self.columns("Aggregate Attributes", &step.listed),
                field("Results", printer.expressions(&step.results)),
            ],
            _ => {
                let arguments = Some(printer.arguments(node)).filter(|arguments| !arguments.is_empty());
                let columns = if node.children().is_empty() { output } else { input };
                std::iter::once(columns).chain(arguments.map(|arguments| format!("Arguments: {arguments}"))).collect()
            }
        };
        [heading].into_iter().chain(lines).map(|line| line + "\n").collect::<String>() + "\n"
    }
}

/// Spark keeps one running stage while it walks the plan, and does not restore it after a join's left input.
/// So the right input shows whichever stage came last, or none.
fn label_stages(node: &PhysicalPlan, above: Option<u32>, running: &mut Option<u32>, labels: &mut HashMap<u32, u32>) {
    if node.codegen_stage() != above {
        *running = node.codegen_stage();
    }
    labels.extend(node.codegen_stage().and(*running).map(|stage| (node.id(), stage)));
    node.children().iter().for_each(|input| label_stages(input, node.codegen_stage(), running, labels));
}

fn without_path_count(value: &str) -> String {
    let count = value.find("Index(").map(|at| at + "Index".len()).zip(value.find(" paths)"));
    count.map_or(value.to_owned(), |(start, end)| format!("{} {}", &value[..start], &value[end + " paths)".len()..]))
}

fn title(node: &PhysicalPlan) -> String {
    if let Physical::FileScan(scan) = node.op() { scan_title(scan) } else { operator_name(node).to_owned() }
}

fn field(label: &str, items: Vec<String>) -> String {
    if items.is_empty() { format!("{label}: []") } else { format!("{label} [{}]: [{}]", items.len(), items.join(", ")) }
}

//! Formatted mode: a tree of numbered operators, then the details of each.

use super::column_names;
use super::physical::{Printer, operator_name};
use super::scan::scan_title;
use super::tree_text::TreeText;
use crate::plan::{Attribute, Notation, Physical, PhysicalPlan, PhysicalQuery, Side, Tree};
use foldhash::HashMap;

pub(super) fn render(printer: &Printer) -> String {
    let whole = printer.whole;
    let hosts = whole.root.nodes_bottom_up();
    let hosted: Vec<_> =
        hosts.iter().flat_map(|host| host.subqueries().into_iter().map(|(id, _)| (host.id(), id))).collect();
    let mut report = Report { printer, numbers: HashMap::default(), last: 0 };
    report.number(whole);
    for subquery in hosted.iter().map(|(_, id)| whole.subquery(*id)).filter(|subquery| subquery.reuses.is_none()) {
        report.number(&subquery.query);
    }
    let mut text = report.section(whole);
    if !hosted.is_empty() {
        text += "===== Subqueries =====\n\n";
    }
    for (index, (host, id)) in hosted.iter().enumerate() {
        let (host, expression) = (report.numbers[host], printer.subquery(*id));
        text += &format!("Subquery:{} Hosting operator id = {host} Hosting Expression = {expression}\n", index + 1);
        let subquery = whole.subquery(*id);
        text += &if subquery.reuses.is_none() { report.section(&subquery.query) } else { "\n".to_owned() };
    }
    text
}

struct Report<'a> {
    printer: &'a Printer<'a>,
    /// The printed number of each operator, by its id.
    numbers: HashMap<u32, usize>,
    last: usize,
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

    fn section(&self, query: &PhysicalQuery) -> String {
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
        format!("{}\n\n{details}", tree.render())
    }

    fn tree(&self, node: &PhysicalPlan) -> TreeText {
        let compiled = if node.codegen_stage().is_some() { "* " } else { "" };
        let kind = node.as_join().map_or(String::new(), |join| {
            format!(" {:?}{}", join.join_type, join.build.map(|side| format!(" Build{side:?}")).unwrap_or_default())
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
                    .chain(metadata.map(|(key, value)| format!("{key}: {}", value.replacen("(1 paths)", " ", 1))))
                    .collect()
            }
            Physical::ReusedExchange { exchange, .. } => {
                heading
                    .extend(self.numbers.get(&exchange.id()).map(|number| format!(" [Reuses operator id: {number}]")));
                vec![output]
            }
            Physical::Project(items) => vec![field("Output", printer.expressions(items)), input],
            Physical::Filter(condition) => vec![input, format!("Condition : {}", printer.expression(condition))],
            Physical::Join(join) => {
                let keys =
                    |side: Side| field(&format!("{side:?} keys"), printer.expressions(&join.condition.keys[side]));
                let condition =
                    join.condition.residual.as_ref().map_or("None".to_owned(), |residual| printer.expression(residual));
                let keys = Side::BOTH.into_iter().filter(|side| !join.condition.keys[*side].is_empty()).map(keys);
                keys.chain([format!("Join type: {:?}", join.join_type), format!("Join condition: {condition}")])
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
        format!("{heading}\n{}\n\n", lines.join("\n"))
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

fn title(node: &PhysicalPlan) -> String {
    if let Physical::FileScan(scan) = node.op() { scan_title(scan) } else { operator_name(node).to_owned() }
}

fn field(label: &str, items: Vec<String>) -> String {
    if items.is_empty() { format!("{label}: []") } else { format!("{label} [{}]: [{}]", items.len(), items.join(", ")) }
}

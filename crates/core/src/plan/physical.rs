use super::decision::Decision;
use super::fingerprint::{hash, positional_fingerprint};
use super::{
    Attribute, ColumnSet, EquiKeys, Expr, ExprId, Generate, JoinType, Op, Partitioning, Plan, Side, SortOrder, Table,
    Tree,
};
use crate::value::Value;
use std::rc::Rc;

/// A query or a subquery, ready to print or run.
#[derive(Clone, Debug)]
pub struct PhysicalQuery {
    pub root: PhysicalPlan,
    /// Whether Spark would wrap it in `AdaptiveSparkPlan`. If so, `root` is the initial plan.
    pub adaptive: bool,
    pub subqueries: Vec<PlannedSubquery>,
}

#[derive(Clone, Debug)]
pub struct PlannedSubquery {
    pub id: ExprId,
    pub query: PhysicalQuery,
    /// An earlier subquery with the same result, which Spark runs in its place.
    pub reuses: Option<ExprId>,
}

impl PhysicalQuery {
    pub fn subquery(&self, id: ExprId) -> &PlannedSubquery {
        self.subqueries.iter().find(|subquery| subquery.id == id).expect("every subquery is planned")
    }

    /// The operators of the query and of its subqueries.
    pub fn operators(&self) -> Vec<&PhysicalPlan> {
        self.root.nodes().chain(self.subqueries.iter().flat_map(|subquery| subquery.query.operators())).collect()
    }
}

#[derive(Clone, Debug)]
pub struct PhysicalPlan(Rc<Node>);

#[derive(Clone, Debug)]
struct Node {
    id: u32,
    op: Physical,
    inputs: Vec<PhysicalPlan>,
    output: Rc<[Attribute]>,
    origin: Plan,
    codegen_stage: Option<u32>,
}

#[derive(Clone, Debug)]
pub enum Physical {
    FileScan(FileScan),
    LocalTableScan {
        columns: Rc<[Attribute]>,
        rows: Rc<[Vec<Value>]>,
    },
    OneRow,
    ColumnarToRow,
    Project(Vec<Expr>),
    Filter(Expr),
    Join(JoinExec),
    Aggregate(AggregateExec),
    Generate(Generate),
    Sort {
        orders: Vec<SortOrder>,
        global: bool,
    },
    Exchange {
        partitioning: Partitioning,
        origin: ShuffleOrigin,
    },
    /// With the keys of the hash table, or none for a nested loop.
    BroadcastExchange(Vec<Expr>),
    ReusedExchange {
        columns: Rc<[Attribute]>,
        exchange: PhysicalPlan,
    },
    Coalesce(usize),
    LocalLimit(u64),
    GlobalLimit(u64),
    CollectLimit(u64),
    TakeOrdered {
        limit: u64,
        orders: Vec<SortOrder>,
        items: Vec<Expr>,
    },
}

#[derive(Clone, Debug)]
pub struct FileScan {
    pub table: Rc<Table>,
    pub columns: Rc<[Attribute]>,
    pub data_filters: Vec<Expr>,
    /// Whether it reads columnar batches.
    pub batched: bool,
    pub buckets: Option<BucketUse>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum BucketUse {
    /// One partition for each bucket, or fewer if they are coalesced. Filters can leave only `selected` to read.
    Used {
        keys: Vec<Expr>,
        partitions: usize,
        selected: usize,
    },
    ColumnsNotRead,
    DisabledByPlanner,
    DisabledBySetting,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ShuffleOrigin {
    EnsureRequirements,
    RepartitionByNumber,
    RepartitionByColumn,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum JoinStrategy {
    BroadcastHash,
    ShuffledHash,
    SortMerge,
    BroadcastNestedLoop,
    CartesianProduct,
}

#[derive(Clone, Debug)]
pub struct JoinExec {
    pub strategy: JoinStrategy,
    pub join_type: JoinType,
    pub build: Option<Side>,
    /// A nested loop has no keys: its whole condition is the residual.
    pub condition: EquiKeys,
    pub decision: Rc<Decision>,
}

impl JoinExec {
    /// The side whose partitions drive the tasks.
    pub fn streamed(&self) -> Side {
        let unbuilt = if self.join_type == JoinType::RightOuter { Side::Right } else { Side::Left };
        self.build.map_or(unbuilt, Side::other)
    }

    pub fn shuffles(&self) -> bool {
        matches!(self.strategy, JoinStrategy::SortMerge | JoinStrategy::ShuffledHash)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AggregateKind {
    Hash,
    ObjectHash,
    Sort,
}

#[derive(Clone, Debug)]
pub struct AggregateExec {
    pub kind: AggregateKind,
    /// The keys by which its input must be clustered. `None` for a step that takes rows as they come.
    pub clustering: Option<Vec<Expr>>,
    pub groups: Vec<Expr>,
    pub calls: Vec<Expr>,
    /// For each call, the columns that carry its state from step to step.
    pub buffers: Vec<Vec<Attribute>>,
    /// What the calls produce, in order: buffers, or one result each in the final step.
    pub produced: Vec<Attribute>,
    pub results: Vec<Expr>,
    /// What Spark lists as "Aggregate Attributes".
    pub listed: Vec<Attribute>,
}

impl PhysicalPlan {
    pub fn new(op: Physical, inputs: Vec<PhysicalPlan>, origin: &Plan) -> Self {
        let output = output_of(&op, &inputs);
        Self(Rc::new(Node { id: 0, op, inputs, output, origin: origin.clone(), codegen_stage: None }))
    }

    /// Puts `op` on top of this plan, on behalf of the same logical operator.
    pub fn then(&self, op: Physical) -> Self {
        Self::new(op, vec![self.clone()], self.origin())
    }

    pub fn with_op(&self, op: Physical) -> Self {
        Self(Rc::new(Node { output: output_of(&op, self.children()), op, ..Node::clone(&self.0) }))
    }

    pub fn with_id(&self, id: u32) -> Self {
        Self(Rc::new(Node { id, ..Node::clone(&self.0) }))
    }

    pub fn in_codegen_stage(&self, stage: u32) -> Self {
        Self(Rc::new(Node { codegen_stage: Some(stage), ..Node::clone(&self.0) }))
    }

    /// Unique within a query and its subqueries. Measurements and drawings are keyed by it.
    pub fn id(&self) -> u32 {
        self.0.id
    }

    pub fn op(&self) -> &Physical {
        &self.0.op
    }

    pub fn input(&self) -> &PhysicalPlan {
        &self.0.inputs[0]
    }

    pub fn side(&self, side: Side) -> &PhysicalPlan {
        &self.0.inputs[side as usize]
    }

    pub fn output(&self) -> &[Attribute] {
        &self.0.output
    }

    pub fn input_columns(&self) -> Vec<Attribute> {
        self.children().iter().flat_map(Self::output).cloned().collect()
    }

    /// The logical operator that this one was planned for.
    pub fn origin(&self) -> &Plan {
        &self.0.origin
    }

    pub fn codegen_stage(&self) -> Option<u32> {
        self.0.codegen_stage
    }

    pub fn as_join(&self) -> Option<&JoinExec> {
        if let Physical::Join(join) = self.op() { Some(join) } else { None }
    }

    pub fn is_shuffle(&self) -> bool {
        matches!(self.op(), Physical::Exchange { .. })
    }

    pub fn is_exchange(&self) -> bool {
        matches!(self.op(), Physical::Exchange { .. } | Physical::BroadcastExchange(_))
    }

    pub fn expressions(&self) -> Vec<Expr> {
        let keys = |orders: &[SortOrder]| orders.iter().map(|order| order.key.clone()).collect::<Vec<_>>();
        match self.op() {
            Physical::Project(items) | Physical::BroadcastExchange(items) => items.clone(),
            Physical::Filter(only) | Physical::Generate(Generate { array: only, .. }) => vec![only.clone()],
            Physical::Join(JoinExec { condition, .. }) => {
                condition.keys.0.iter().flatten().chain(&condition.residual).cloned().collect()
            }
            Physical::Aggregate(step) => [&step.groups[..], &step.calls, &step.results].concat(),
            Physical::Sort { orders, .. } => keys(orders),
            Physical::TakeOrdered { orders, items, .. } => [keys(orders), items.clone()].concat(),
            Physical::Exchange { partitioning, .. } => partitioning.keys(),
            _ => vec![],
        }
    }

    /// The scalar subqueries in this operator's own expressions.
    pub fn subqueries(&self) -> Vec<(ExprId, Plan)> {
        let subquery = |node: &Expr| match node.op() {
            Op::ScalarSubquery { id, plan } => Some((*id, plan.clone())),
            _ => None,
        };
        self.expressions().iter().flat_map(Tree::nodes).filter_map(subquery).collect()
    }

    /// Equal for plans that give the same rows in the same partitions, whatever their columns' ids.
    pub fn fingerprint(&self) -> u64 {
        let mut input = self.input_columns();
        let mut expressions = self.expressions();
        let directions =
            |orders: &[SortOrder]| hash(orders.iter().map(|o| (o.ascending, o.nulls_first)).collect::<Vec<_>>());
        let own = match self.op() {
            Physical::ReusedExchange { exchange, .. } => return exchange.fingerprint(),
            Physical::FileScan(scan) => {
                input = scan.columns.to_vec();
                expressions.extend(Expr::all(scan.data_filters.clone()));
                let partitions =
                    if let Some(BucketUse::Used { partitions, .. }) = scan.buckets { partitions } else { 0 };
                hash((&scan.table.name, input.iter().map(|column| &column.name).collect::<Vec<_>>(), partitions))
            }
            Physical::LocalTableScan { .. } => self.origin().fingerprint(),
            Physical::Join(join) => hash((join.strategy, join.join_type, join.build)),
            Physical::Aggregate(step) => {
                input.extend(step.groups.iter().map(Expr::to_attribute).chain(step.produced.iter().cloned()));
                // A merging step names the arguments of its calls, but reads only their buffers.
                let known = ColumnSet::of(&input);
                let arguments = step.calls.iter().flat_map(Tree::nodes).filter_map(Expr::as_column);
                input.extend(arguments.filter(|column| !known.contains(column.id)).cloned());
                hash((step.kind, step.groups.len()))
            }
            Physical::Generate(generate) => hash((generate.outer, &generate.dropped)),
            Physical::Sort { orders, global } => hash((directions(orders), global)),
            Physical::TakeOrdered { limit, orders, .. } => hash((directions(orders), limit)),
            Physical::Exchange { partitioning: Partitioning::Range(orders, count), origin } => {
                hash((directions(orders), count, origin))
            }
            Physical::Exchange { partitioning, origin } => hash((partitioning.count(), origin)),
            Physical::Coalesce(partitions) => *partitions as u64,
            Physical::LocalLimit(rows) | Physical::GlobalLimit(rows) | Physical::CollectLimit(rows) => *rows,
            _ => 0,
        };
        // Spark never shares work whose result could differ between two runs.
        let unique = (!expressions.iter().all(Expr::is_deterministic)).then_some(Rc::as_ptr(&self.0));
        let expressions: Vec<_> = expressions.iter().map(|e| positional_fingerprint(e, &input)).collect();
        let inputs: Vec<_> = self.children().iter().map(Self::fingerprint).collect();
        hash((std::mem::discriminant(self.op()), own, unique, expressions, inputs))
    }
}

fn output_of(op: &Physical, inputs: &[PhysicalPlan]) -> Rc<[Attribute]> {
    match op {
        Physical::FileScan(FileScan { columns, .. })
        | Physical::LocalTableScan { columns, .. }
        | Physical::ReusedExchange { columns, .. } => columns.clone(),
        Physical::OneRow => Rc::default(),
        Physical::Project(items)
        | Physical::TakeOrdered { items, .. }
        | Physical::Aggregate(AggregateExec { results: items, .. }) => items.iter().map(Expr::to_attribute).collect(),
        Physical::Join(join) => join.join_type.output(inputs[0].output(), inputs[1].output()).into(),
        Physical::Generate(generate) => generate.output(inputs[0].output()).into(),
        Physical::Filter(condition) => {
            let terms = condition.conjuncts();
            let transparent = |node: &Expr| node.propagates_null() || matches!(node.op(), Op::Column(_));
            let tested =
                terms.iter().filter(|term| *term.op() == Op::IsNotNull && term.args()[0].nodes().all(transparent));
            let not_null = Expr::references_of(tested);
            inputs[0].output().iter().map(|a| a.with_nullable(a.nullable && !not_null.contains(a.id))).collect()
        }
        _ => inputs[0].0.output.clone(),
    }
}

impl Tree for PhysicalPlan {
    fn children(&self) -> &[Self] {
        &self.0.inputs
    }

    fn with_children(&self, inputs: Vec<Self>) -> Self {
        Self(Rc::new(Node { output: output_of(self.op(), &inputs), inputs, ..Node::clone(&self.0) }))
    }
}

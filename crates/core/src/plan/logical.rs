use super::fingerprint::{hash, positional_fingerprint};
use super::tree::rewrite_each;
use super::{Attribute, ColumnSet, Expr, ExprSet, Join, JoinHint, JoinType, Side, SortOrder, Table, Tree};
use crate::value::Value;
use num_bigint::BigUint;
use std::cell::OnceCell;
use std::rc::Rc;

/// A logical plan: an operator and its inputs.
#[derive(Clone, Debug)]
pub struct Plan(Rc<Node>);

#[derive(Debug)]
struct Node {
    op: Logical,
    inputs: Vec<Plan>,
    output: Rc<[Attribute]>,
    output_set: ColumnSet,
    constraints: OnceCell<ExprSet>,
    statistics: OnceCell<Statistics>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Logical {
    Relation {
        table: Rc<Table>,
        columns: Rc<[Attribute]>,
    },
    LocalRelation {
        columns: Rc<[Attribute]>,
        rows: Rc<[Vec<Value>]>,
    },
    /// The source of a `SELECT` with no `FROM`.
    OneRow,
    Project(Vec<Expr>),
    Filter(Expr),
    Join(Join),
    Aggregate(Aggregate),
    Generate(Generate),
    Sort(Vec<SortOrder>),
    GlobalLimit(u64),
    LocalLimit(u64),
    /// Round robin, or `COALESCE` if there is no shuffle.
    Repartition {
        partitions: usize,
        shuffle: bool,
    },
    RepartitionByExpression {
        keys: Vec<Expr>,
        partitions: Option<usize>,
    },
    /// Gone after the first optimizer batch, which moves it into the join above.
    Hint(JoinHint),
    /// Replaced by an aggregate early in the optimizer.
    Distinct,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Aggregate {
    pub groups: Vec<Expr>,
    pub results: Vec<Expr>,
}

impl Aggregate {
    /// Whether it only removes duplicates.
    pub fn is_group_only(&self) -> bool {
        let mut results = self.results.iter().map(Expr::unaliased);
        !self.groups.is_empty() && results.all(|result| result.is_foldable() || result.is_among(&self.groups))
    }

    pub fn calls(&self) -> impl Iterator<Item = &Expr> {
        self.results.iter().flat_map(Tree::nodes).filter(|node| node.as_aggregate().is_some())
    }

    /// Whether repeating input rows leaves the result the same.
    pub fn ignores_duplicates(&self) -> bool {
        self.calls().filter_map(Expr::as_aggregate).all(|call| call.distinct || call.function.ignores_duplicates())
    }
}

/// `explode`: one row for each element of an array.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Generate {
    pub array: Expr,
    pub element: Attribute,
    /// Whether an empty or null array gives one row with a null.
    pub outer: bool,
    /// Positions of input columns that only `array` needs.
    pub dropped: Vec<usize>,
    /// The name of the `LATERAL VIEW`.
    pub qualifier: Option<Rc<str>>,
}

impl Generate {
    pub fn output(&self, input: &[Attribute]) -> Vec<Attribute> {
        let kept = input.iter().enumerate().filter(|(index, _)| !self.dropped.contains(index));
        let element = self.element.with_nullable(self.element.nullable || self.outer);
        kept.map(|(_, column)| column.clone()).chain([element]).collect()
    }
}

/// What Spark's planner believes about an operator's output.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Statistics {
    pub size: BigUint,
    pub rows: Option<u64>,
}

impl Plan {
    pub fn new(op: Logical, inputs: Vec<Plan>) -> Self {
        let output: Rc<[Attribute]> = match &op {
            Logical::Relation { columns, .. } | Logical::LocalRelation { columns, .. } => columns.clone(),
            Logical::OneRow => Rc::default(),
            Logical::Project(items) | Logical::Aggregate(Aggregate { results: items, .. }) => {
                items.iter().map(Expr::to_attribute).collect()
            }
            Logical::Join(join) => join.join_type.output(inputs[0].output(), inputs[1].output()).into(),
            Logical::Generate(generate) => generate.output(inputs[0].output()).into(),
            _ => inputs[0].0.output.clone(),
        };
        let output_set = ColumnSet::of(output.iter());
        Self(Rc::new(Node {
            op,
            inputs,
            output,
            output_set,
            constraints: OnceCell::new(),
            statistics: OnceCell::new(),
        }))
    }

    pub fn join(join: Join, left: &Plan, right: &Plan) -> Self {
        Self::new(Logical::Join(join), vec![left.clone(), right.clone()])
    }

    /// Puts `op` on top of this plan.
    pub fn then(&self, op: Logical) -> Self {
        Self::new(op, vec![self.clone()])
    }

    pub fn project(&self, items: Vec<Expr>) -> Self {
        self.then(Logical::Project(items))
    }

    pub fn aggregate(&self, groups: Vec<Expr>, results: Vec<Expr>) -> Self {
        self.then(Logical::Aggregate(Aggregate { groups, results }))
    }

    /// Filters by all of `terms`, or not at all if there are none.
    pub fn filter(&self, terms: impl IntoIterator<Item = Expr>) -> Self {
        Expr::all(terms).map_or_else(|| self.clone(), |condition| self.then(Logical::Filter(condition)))
    }

    pub fn limit(&self, rows: u64) -> Self {
        self.then(Logical::LocalLimit(rows)).then(Logical::GlobalLimit(rows))
    }

    /// A relation with this plan's columns and the given rows.
    pub fn with_rows(&self, rows: Rc<[Vec<Value>]>) -> Self {
        Self::new(Logical::LocalRelation { columns: self.0.output.clone(), rows }, vec![])
    }

    pub fn emptied(&self) -> Self {
        self.with_rows(Rc::default())
    }

    pub fn with_op(&self, op: Logical) -> Self {
        Self::new(op, self.0.inputs.clone())
    }

    pub fn with_input(&self, input: Plan) -> Self {
        self.with_children(vec![input])
    }

    pub fn with_side(&self, side: Side, input: Plan) -> Self {
        let mut inputs = self.0.inputs.clone();
        inputs[side as usize] = input;
        self.with_children(inputs)
    }

    pub fn op(&self) -> &Logical {
        &self.0.op
    }

    /// For matching on a plan's shape.
    pub fn parts(&self) -> (&Logical, &[Plan]) {
        (self.op(), self.children())
    }

    pub fn input(&self) -> &Plan {
        &self.0.inputs[0]
    }

    pub fn side(&self, side: Side) -> &Plan {
        &self.0.inputs[side as usize]
    }

    pub fn output(&self) -> &[Attribute] {
        &self.0.output
    }

    pub fn output_set(&self) -> &ColumnSet {
        &self.0.output_set
    }

    pub fn input_columns(&self) -> Vec<Attribute> {
        self.children().iter().flat_map(Plan::output).cloned().collect()
    }

    pub fn has_same_output(&self, other: &Plan) -> bool {
        self.output().iter().map(|column| column.id).eq(other.output().iter().map(|column| column.id))
    }

    /// Whether both are the very same node, and not just equal.
    pub fn is(&self, other: &Plan) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }

    pub fn as_project(&self) -> Option<(&[Expr], &Plan)> {
        if let Logical::Project(items) = self.op() { Some((items, self.input())) } else { None }
    }

    pub fn as_filter(&self) -> Option<(&Expr, &Plan)> {
        if let Logical::Filter(condition) = self.op() { Some((condition, self.input())) } else { None }
    }

    pub fn as_aggregate(&self) -> Option<(&Aggregate, &Plan)> {
        if let Logical::Aggregate(aggregate) = self.op() { Some((aggregate, self.input())) } else { None }
    }

    pub fn as_join(&self) -> Option<(&Join, &Plan, &Plan)> {
        if let (Logical::Join(join), [left, right]) = self.parts() { Some((join, left, right)) } else { None }
    }

    /// A global limit over a local one of the same size, and what is under both.
    pub fn as_limit(&self) -> Option<(u64, &Plan)> {
        let Logical::GlobalLimit(rows) = *self.op() else { return None };
        (*self.input().op() == Logical::LocalLimit(rows)).then(|| (rows, self.input().input()))
    }

    pub fn expressions(&self) -> Vec<&Expr> {
        match self.op() {
            Logical::Project(items) | Logical::RepartitionByExpression { keys: items, .. } => items.iter().collect(),
            Logical::Filter(expression) | Logical::Generate(Generate { array: expression, .. }) => vec![expression],
            Logical::Join(join) => join.condition.iter().collect(),
            Logical::Aggregate(aggregate) => aggregate.groups.iter().chain(&aggregate.results).collect(),
            Logical::Sort(orders) => orders.iter().map(|order| &order.key).collect(),
            _ => vec![],
        }
    }

    pub fn references(&self) -> ColumnSet {
        Expr::references_of(self.expressions())
    }

    pub fn is_deterministic(&self) -> bool {
        self.expressions().into_iter().all(Expr::is_deterministic)
    }

    /// Rewrites this operator's own expressions. An item of a projection keeps its name and id.
    pub fn rewrite_expressions(&self, rewrite: &mut dyn FnMut(&Expr) -> Option<Expr>) -> Option<Plan> {
        let named = |items: &[Expr], rewrite: &mut dyn FnMut(&Expr) -> Option<Expr>| {
            rewrite_each(items, &mut |item| {
                let rewritten = rewrite(item)?;
                let column = item.to_attribute();
                let is_named = rewritten.is_alias() || rewritten.as_column().is_some();
                Some(if is_named { rewritten } else { rewritten.alias(&column.name, column.id) })
            })
        };
        Some(self.with_op(match self.op() {
            Logical::Project(items) => Logical::Project(named(items, rewrite)?),
            Logical::Filter(condition) => Logical::Filter(rewrite(condition)?),
            Logical::Join(join) => Logical::Join(join.with_condition(Some(rewrite(join.condition.as_ref()?)?))),
            Logical::Aggregate(old) => match (rewrite_each(&old.groups, rewrite), named(&old.results, rewrite)) {
                (None, None) => return None,
                (groups, results) => Logical::Aggregate(Aggregate {
                    groups: groups.unwrap_or_else(|| old.groups.clone()),
                    results: results.unwrap_or_else(|| old.results.clone()),
                }),
            },
            Logical::Generate(old) => Logical::Generate(Generate { array: rewrite(&old.array)?, ..old.clone() }),
            Logical::Sort(orders) => {
                Logical::Sort(rewrite_each(orders, &mut |order| Some(order.with_key(rewrite(&order.key)?)))?)
            }
            Logical::RepartitionByExpression { keys, partitions } => {
                Logical::RepartitionByExpression { keys: rewrite_each(keys, rewrite)?, partitions: *partitions }
            }
            _ => return None,
        }))
    }

    /// Rewrites every expression of every operator, outermost first.
    pub fn rewrite_all_expressions_down(&self, mut rewrite: impl FnMut(&Expr) -> Option<Expr>) -> Option<Plan> {
        self.rewrite_down(&mut |node| node.rewrite_expressions(&mut |root| root.rewrite_down(&mut rewrite)))
    }

    /// Rewrites every expression of every operator, innermost first.
    pub fn rewrite_all_expressions_up(&self, mut rewrite: impl FnMut(&Expr) -> Option<Expr>) -> Option<Plan> {
        self.rewrite_down(&mut |node| node.rewrite_expressions(&mut |root| root.rewrite_up(&mut rewrite)))
    }

    /// The most rows that the plan can give, where its shape bounds them.
    pub fn max_rows(&self) -> Option<u64> {
        match self.parts() {
            (Logical::LocalRelation { rows, .. }, _) => Some(rows.len() as u64),
            (Logical::OneRow, _) => Some(1),
            (Logical::GlobalLimit(rows), _) => Some(*rows),
            (Logical::Aggregate(aggregate), _) if aggregate.groups.is_empty() => Some(1),
            (Logical::Join(join), [left, _]) if join.join_type.only_filters() => left.max_rows(),
            (Logical::Join(join), [left, right]) => {
                let (left, right) = (left.max_rows()?, right.max_rows()?);
                let unmatched = match join.join_type {
                    JoinType::LeftOuter => left,
                    JoinType::RightOuter => right,
                    JoinType::FullOuter => left.checked_add(right)?,
                    _ => 0,
                };
                Some(left.checked_mul(right)?.max(unmatched))
            }
            (Logical::LocalLimit(_) | Logical::Generate(_), _) => None,
            (_, [input]) => input.max_rows(),
            _ => None,
        }
    }

    pub fn max_rows_per_partition(&self) -> Option<u64> {
        match self.op() {
            Logical::LocalLimit(rows) => Some(*rows),
            Logical::Project(_) | Logical::Filter(_) => self.input().max_rows_per_partition(),
            _ => self.max_rows(),
        }
    }

    /// Equal for plans that differ only in ids, names and the order of commutative operands.
    pub fn fingerprint(&self) -> u64 {
        let input = self.input_columns();
        let expressions: Vec<_> = self.expressions().iter().map(|e| positional_fingerprint(e, &input)).collect();
        let own = match self.op() {
            Logical::Relation { table, .. } => hash(&table.name),
            Logical::LocalRelation { columns, rows } => {
                hash((rows, columns.iter().map(|column| &column.data_type).collect::<Vec<_>>()))
            }
            Logical::Join(join) => hash((join.join_type, join.hints)),
            Logical::Aggregate(aggregate) => hash(aggregate.groups.len()),
            Logical::Generate(generate) => hash((generate.outer, &generate.dropped)),
            Logical::Sort(orders) => hash(orders.iter().map(|o| (o.ascending, o.nulls_first)).collect::<Vec<_>>()),
            Logical::GlobalLimit(rows) | Logical::LocalLimit(rows) => *rows,
            Logical::Repartition { partitions, shuffle } => hash((partitions, shuffle)),
            Logical::RepartitionByExpression { partitions, .. } => hash(partitions),
            Logical::Hint(hint) => hash(hint),
            Logical::OneRow | Logical::Project(_) | Logical::Filter(_) | Logical::Distinct => 0,
        };
        let inputs: Vec<_> = self.children().iter().map(Plan::fingerprint).collect();
        hash((std::mem::discriminant(self.op()), own, expressions, inputs))
    }

    /// Where the optimizer keeps this node's constraints, once derived.
    pub fn constraints_cache(&self) -> &OnceCell<ExprSet> {
        &self.0.constraints
    }

    /// Where the estimator keeps this node's statistics, once derived.
    pub fn statistics_cache(&self) -> &OnceCell<Statistics> {
        &self.0.statistics
    }
}

impl PartialEq for Plan {
    fn eq(&self, other: &Self) -> bool {
        self.is(other) || self.parts() == other.parts()
    }
}

impl Eq for Plan {}

impl Tree for Plan {
    fn children(&self) -> &[Self] {
        &self.0.inputs
    }

    fn with_children(&self, inputs: Vec<Self>) -> Self {
        Self::new(self.op().clone(), inputs)
    }
}

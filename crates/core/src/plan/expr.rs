use super::{Attribute, ColumnSet, ExprId, Function, Nulls, Plan, Tree, fingerprint};
use crate::value::arithmetic::Arithmetic;
use crate::value::{Comparison, DataType, Value, cast_can_give_null};
use std::rc::Rc;

/// A resolved, typed expression: an operation on arguments.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Expr(Rc<Node>);

#[derive(Debug, PartialEq, Eq)]
struct Node {
    // First, so that unequal expressions differ at the first field compared.
    fingerprint: u64,
    op: Op,
    args: Vec<Expr>,
    data_type: DataType,
    nullable: bool,
    foldable: bool,
    deterministic: bool,
    references: ColumnSet,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Op {
    Literal(Value),
    /// A folded `sequence`: a literal that Spark prints as a JVM object and not as its items.
    PackedArray(Value),
    Column(Attribute),
    Alias {
        name: Rc<str>,
        id: ExprId,
    },
    Cast,
    And,
    Or,
    Not,
    IsNull,
    IsNotNull,
    Compare(Comparison),
    Arithmetic(Arithmetic),
    Negate,
    /// The value, then the list.
    In,
    /// The value is the only argument; the set is sorted.
    InSet(Rc<[Value]>),
    If,
    /// Conditions and results in turn, then the `ELSE` result if there is one.
    CaseWhen,
    Coalesce,
    PartitionId,
    Call(&'static Function),
    Aggregate(AggregateCall),
    ScalarSubquery {
        id: ExprId,
        plan: Plan,
    },
    StructField(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct AggregateCall {
    pub function: AggregateFunction,
    pub distinct: bool,
    pub mode: AggregateMode,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AggregateFunction {
    Count,
    Sum,
    Average,
    Min,
    Max,
    BloomFilter,
}

impl AggregateFunction {
    pub fn name(self) -> &'static str {
        match self {
            Self::Count => "count",
            Self::Sum => "sum",
            Self::Average => "avg",
            Self::Min => "min",
            Self::Max => "max",
            Self::BloomFilter => "bloom_filter_agg",
        }
    }

    pub fn ignores_duplicates(self) -> bool {
        matches!(self, Self::Min | Self::Max)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AggregateMode {
    /// Rows to buffers.
    Partial,
    /// Buffers to buffers.
    Merge,
    /// Buffers to the result. A logical plan uses this mode for the whole aggregate.
    Final,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SortOrder {
    pub key: Expr,
    pub ascending: bool,
    pub nulls_first: bool,
}

impl SortOrder {
    pub fn ascending(key: &Expr) -> Self {
        Self { key: key.clone(), ascending: true, nulls_first: true }
    }

    pub fn with_key(&self, key: Expr) -> Self {
        Self { key, ..*self }
    }
}

impl Expr {
    pub fn new(op: Op, args: Vec<Expr>, data_type: DataType) -> Self {
        let foldable = match op {
            Op::Column(_) | Op::Alias { .. } | Op::PartitionId | Op::Aggregate(_) | Op::ScalarSubquery { .. } => false,
            // Spark folds a CASE through SimplifyConditionals instead.
            Op::CaseWhen => false,
            _ => args.iter().all(Expr::is_foldable),
        };
        Self(Rc::new(Node {
            fingerprint: fingerprint::of_expression(&op, &args, &data_type),
            nullable: can_be_null(&op, &args, &data_type),
            foldable,
            deterministic: !matches!(op, Op::PartitionId) && args.iter().all(Expr::is_deterministic),
            references: match &op {
                Op::Column(attribute) => ColumnSet::of([attribute]),
                _ => Self::references_of(&args),
            },
            op,
            args,
            data_type,
        }))
    }

    pub fn literal(value: Value, data_type: DataType) -> Self {
        Self::new(Op::Literal(value), vec![], data_type)
    }

    pub fn null(data_type: &DataType) -> Self {
        Self::literal(Value::Null, data_type.clone())
    }

    pub fn boolean(value: bool) -> Self {
        Self::literal(value.into(), DataType::Boolean)
    }

    pub fn int(value: i32) -> Self {
        Self::literal(Value::Integer(value.into()), DataType::Int)
    }

    pub fn long(value: i64) -> Self {
        Self::literal(value.into(), DataType::Long)
    }

    pub fn string(text: &str) -> Self {
        Self::literal(Value::text(text), DataType::String)
    }

    pub fn column(attribute: &Attribute) -> Self {
        Self::new(Op::Column(attribute.clone()), vec![], attribute.data_type.clone())
    }

    pub fn columns<'a>(attributes: impl IntoIterator<Item = &'a Attribute>) -> Vec<Self> {
        attributes.into_iter().map(Self::column).collect()
    }

    pub fn alias(&self, name: &str, id: ExprId) -> Self {
        Self::new(Op::Alias { name: name.into(), id }, vec![self.unaliased().clone()], self.data_type().clone())
    }

    /// A cast, or the expression itself if it has that type.
    pub fn cast(&self, to: &DataType) -> Self {
        if self.data_type() == to {
            return self.clone();
        }
        Self::new(Op::Cast, vec![self.clone()], to.clone())
    }

    pub fn arithmetic(&self, operator: Arithmetic, right: &Expr) -> Self {
        let data_type = operator.result_type(self.data_type(), right.data_type());
        Self::new(Op::Arithmetic(operator), vec![self.clone(), right.clone()], data_type)
    }

    pub fn coalesce(first: &Expr, second: &Expr) -> Self {
        Self::new(Op::Coalesce, vec![first.clone(), second.clone()], first.data_type().clone())
    }

    pub fn if_else(condition: &Expr, then: &Expr, otherwise: &Expr) -> Self {
        Self::new(Op::If, vec![condition.clone(), then.clone(), otherwise.clone()], then.data_type().clone())
    }

    pub fn op(&self) -> &Op {
        &self.0.op
    }

    pub fn args(&self) -> &[Expr] {
        &self.0.args
    }

    /// For matching on an expression's shape.
    pub fn parts(&self) -> (&Op, &[Expr]) {
        (self.op(), self.args())
    }

    pub fn data_type(&self) -> &DataType {
        &self.0.data_type
    }

    pub fn is_nullable(&self) -> bool {
        self.0.nullable
    }

    pub fn is_foldable(&self) -> bool {
        self.0.foldable
    }

    pub fn is_deterministic(&self) -> bool {
        self.0.deterministic
    }

    pub fn references(&self) -> &ColumnSet {
        &self.0.references
    }

    pub fn references_of<'a>(expressions: impl IntoIterator<Item = &'a Expr>) -> ColumnSet {
        ColumnSet::union_of(expressions.into_iter().map(Expr::references))
    }

    pub fn uses_only(&self, columns: &ColumnSet) -> bool {
        self.references().is_subset(columns)
    }

    /// Equal for expressions that differ only in spelling or in the order of commutative operands.
    pub fn fingerprint(&self) -> u64 {
        self.0.fingerprint
    }

    /// Spark's semantic equality.
    pub fn means(&self, other: &Expr) -> bool {
        self.fingerprint() == other.fingerprint() && self.is_deterministic()
    }

    pub fn is_among(&self, others: &[Expr]) -> bool {
        others.iter().any(|other| self.means(other))
    }

    pub fn as_literal(&self) -> Option<&Value> {
        if let Op::Literal(value) | Op::PackedArray(value) = self.op() { Some(value) } else { None }
    }

    pub fn as_boolean(&self) -> Option<bool> {
        if let Op::Literal(Value::Boolean(value)) = self.op() { Some(*value) } else { None }
    }

    pub fn is_null_literal(&self) -> bool {
        self.as_literal().is_some_and(Value::is_null)
    }

    pub fn as_column(&self) -> Option<&Attribute> {
        if let Op::Column(attribute) = self.op() { Some(attribute) } else { None }
    }

    pub fn as_aggregate(&self) -> Option<AggregateCall> {
        if let Op::Aggregate(call) = self.op() { Some(*call) } else { None }
    }

    pub fn with_aggregate(&self, call: AggregateCall) -> Self {
        Self::new(Op::Aggregate(call), self.args().to_vec(), self.data_type().clone())
    }

    pub fn calls(&self, function: &Function) -> bool {
        matches!(self.op(), Op::Call(called) if *called == function)
    }

    pub fn is_alias(&self) -> bool {
        matches!(self.op(), Op::Alias { .. })
    }

    pub fn unaliased(&self) -> &Expr {
        if self.is_alias() { &self.args()[0] } else { self }
    }

    /// The column that an item of a projection produces. Every such item is a column or an alias.
    pub fn to_attribute(&self) -> Attribute {
        match self.op() {
            Op::Column(attribute) => attribute.clone(),
            Op::Alias { name, id } => Attribute {
                id: *id,
                name: name.clone(),
                data_type: self.data_type().clone(),
                nullable: self.0.nullable,
            },
            other => unreachable!("a projection holds the unnamed expression {other:?}"),
        }
    }

    pub fn to_column(&self) -> Expr {
        Self::column(&self.to_attribute())
    }

    pub fn has_aggregate(&self) -> bool {
        self.nodes().any(|node| matches!(node.op(), Op::Aggregate(_)))
    }

    pub fn has_subquery(&self) -> bool {
        self.nodes().any(|node| matches!(node.op(), Op::ScalarSubquery { .. }))
    }

    /// Whether the optimizer knows that a null argument makes the result null.
    pub fn propagates_null(&self) -> bool {
        match self.op() {
            Op::Cast | Op::Not | Op::Arithmetic(_) | Op::Negate | Op::StructField(_) => true,
            Op::Compare(comparison) => *comparison != Comparison::NullSafeEqual,
            Op::Call(function) => matches!(function.nulls, Nulls::Propagate | Nulls::PropagateAndMore),
            _ => false,
        }
    }

    /// The condition and result of each branch of an `IF` or `CASE`, and the `ELSE` result.
    pub fn branches(&self) -> (&[[Expr; 2]], Option<&Expr>) {
        let (branches, rest) = self.args().as_chunks();
        (branches, rest.first())
    }

    /// Replaces columns. What is put in their place is not searched again.
    pub fn substitute(&self, mut replacement: impl FnMut(&Attribute) -> Option<Expr>) -> Expr {
        self.transform_up(|node| replacement(node.as_column()?))
    }
}

impl Tree for Expr {
    fn children(&self) -> &[Self] {
        self.args()
    }

    fn with_children(&self, args: Vec<Self>) -> Self {
        Self::new(self.op().clone(), args, self.data_type().clone())
    }
}

fn can_be_null(op: &Op, args: &[Expr], data_type: &DataType) -> bool {
    let any = args.iter().any(Expr::is_nullable);
    match op {
        Op::Literal(value) => value.is_null(),
        Op::Column(attribute) => attribute.nullable,
        Op::IsNull | Op::IsNotNull | Op::PartitionId | Op::Compare(Comparison::NullSafeEqual) => false,
        Op::Cast => any || cast_can_give_null(args[0].data_type(), data_type),
        Op::Arithmetic(operator) => any || operator.divides() || data_type.is_decimal(),
        Op::InSet(set) => any || set.contains(&Value::Null),
        Op::If => args[1..].iter().any(Expr::is_nullable),
        Op::CaseWhen => {
            let (branches, otherwise) = args.as_chunks();
            branches.iter().any(|[_, result]| result.is_nullable()) || otherwise.first().is_none_or(Expr::is_nullable)
        }
        Op::Coalesce | Op::Call(Function { nulls: Nulls::Skip, .. }) => args.iter().all(Expr::is_nullable),
        Op::Call(Function { nulls: Nulls::Never, .. }) => false,
        Op::Aggregate(call) => call.function != AggregateFunction::Count,
        Op::ScalarSubquery { .. } | Op::Call(Function { nulls: Nulls::PropagateAndMore, .. }) => true,
        _ => any,
    }
}

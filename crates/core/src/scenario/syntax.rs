//! A query as written, with the place of each part. Names are not yet resolved.

use crate::diagnostic::Span;
use crate::plan::{Expr, JoinType, Op};
use crate::value::DataType;

#[derive(Clone, Debug)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

impl Name {
    pub fn is(&self, other: &str) -> bool {
        let lower = |text| str::chars(text).flat_map(char::to_lowercase);
        if self.text.is_ascii() { self.text.eq_ignore_ascii_case(other) } else { lower(&self.text).eq(lower(other)) }
    }
}

/// A common table expression or a view.
#[derive(Clone, Debug)]
pub struct NamedQuery {
    pub name: Name,
    pub columns: Vec<Name>,
    pub query: Query,
}

#[derive(Clone, Debug)]
pub struct Query {
    pub with: Vec<NamedQuery>,
    pub body: Body,
    pub order_by: Vec<OrderItem>,
    pub limit: Option<Expression>,
}

#[derive(Clone, Debug)]
pub enum Body {
    Select(Box<Select>),
    Nested(Box<Query>),
    Values(Vec<Vec<Expression>>),
}

#[derive(Clone, Debug)]
pub struct Select {
    pub hints: Vec<Hint>,
    pub distinct: bool,
    pub items: Vec<SelectItem>,
    pub from: Option<Relation>,
    pub lateral_views: Vec<LateralView>,
    pub filter: Option<Expression>,
    pub group_by: Vec<Expression>,
    pub having: Option<Expression>,
}

#[derive(Clone, Debug)]
pub struct Hint {
    pub name: Name,
    pub arguments: Vec<Expression>,
}

#[derive(Clone, Debug)]
pub enum SelectItem {
    Star { qualifier: Vec<Name>, span: Span },
    Expression { expression: Expression, alias: Option<Name> },
}

#[derive(Clone, Debug)]
pub struct OrderItem {
    pub key: Expression,
    pub ascending: bool,
    pub nulls_first: bool,
}

#[derive(Clone, Debug)]
pub struct LateralView {
    pub generator: Expression,
    pub outer: bool,
    pub alias: Alias,
}

#[derive(Clone, Debug)]
pub struct Alias {
    pub name: Name,
    pub columns: Vec<Name>,
}

#[derive(Clone, Debug)]
pub enum Relation {
    Table(Name),
    Derived(Box<Query>),
    Aliased(Box<Relation>, Alias),
    Join { left: Box<Relation>, right: Box<Relation>, join_type: JoinType, constraint: JoinConstraint },
}

#[derive(Clone, Debug)]
pub enum JoinConstraint {
    None,
    On(Expression),
    Using(Vec<Name>),
    Natural,
}

#[derive(Clone, Debug)]
pub struct Expression {
    pub kind: Kind,
    pub args: Vec<Expression>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Kind {
    Literal(Expr),
    /// With its qualifiers first.
    Column(Vec<Name>),
    Operator(Op),
    Cast(DataType),
    Call {
        name: Name,
        distinct: bool,
    },
}

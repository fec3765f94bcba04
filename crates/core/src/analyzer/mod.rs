//! Resolves a query's names and types, adds implicit casts and places hints: syntax in, logical plan out.

mod coercion;
mod expression;
mod hints;
mod naming;
mod relation;
mod scope;
mod select;

pub use expression::function_names;
pub use hints::hint_names;

use crate::diagnostic::{Diagnostic, Result};
use crate::functions::evaluate_constant;
use crate::plan::{Ids, Logical, Plan};
use crate::scenario::Session;
use crate::scenario::syntax::{Body, Expression, NamedQuery, Query};
use crate::value::DataType;
use expression::Resolver;
use scope::Scope;
use std::cell::{Cell, RefCell};

pub fn analyze(query: &Query, session: &Session, ids: &Ids) -> Result<Plan> {
    let (reads, merged_keys) = (&Cell::new(0), &RefCell::default());
    let plan = Analyzer { session, ids, ctes: &[], outer: None, depth: 0, reads, merged_keys }.query(query)?.plan;
    Ok(relation::without_unused_hidden_keys(&plan, &merged_keys.borrow()))
}

#[derive(Clone, Copy)]
struct Analyzer<'a> {
    session: &'a Session,
    ids: &'a Ids,
    /// The common table expressions of the nearest `WITH` that are visible here.
    ctes: &'a [NamedQuery],
    /// Where to look for those of an enclosing `WITH`.
    outer: Option<&'a Analyzer<'a>>,
    /// How many views and common table expressions are being expanded.
    depth: usize,
    /// How many relations the query reads so far, with each use of a named query counted.
    reads: &'a Cell<usize>,
    /// The projection of each `USING` join, and how many of its columns are visible.
    merged_keys: &'a RefCell<Vec<(Plan, usize)>>,
}

/// A plan, and the names by which its columns can be reached.
struct Resolved {
    plan: Plan,
    scope: Scope,
}

impl Resolved {
    fn unqualified(plan: Plan) -> Self {
        Self { scope: Scope::of(plan.output(), &[]), plan }
    }
}

impl Analyzer<'_> {
    fn query(&self, query: &Query) -> Result<Resolved> {
        let inner = Analyzer { ctes: &query.with, outer: Some(self), ..*self };
        let mut resolved = match &query.body {
            Body::Select(select) => inner.select(select, &query.order_by)?,
            Body::Nested(nested) => inner.sorted(inner.query(nested)?, &query.order_by)?,
            Body::Values(rows) => inner.sorted(self.values(rows)?, &query.order_by)?,
        };
        if let Some(limit) = &query.limit {
            resolved.plan = resolved.plan.limit(row_limit(limit)?);
        }
        Ok(resolved)
    }

    fn values(&self, rows: &[Vec<Expression>]) -> Result<Resolved> {
        let invalid = |message: &str, at: &Expression| Diagnostic::spark("INVALID_INLINE_TABLE", message).at(at.span);
        let width = rows.first().map_or(0, Vec::len);
        if let Some(ragged) = rows.iter().find(|row| row.len() != width) {
            let at = ragged.first().unwrap_or(&rows[0][0]);
            return Err(invalid("The rows of VALUES differ in length.", at));
        }
        let (mut columns, mut values) = (vec![], vec![vec![]; rows.len()]);
        for index in 0..width {
            let cells = rows.iter().map(|row| Resolver::CONSTANT.resolve(&row[index])).collect::<Result<Vec<_>>>()?;
            let data_type = coercion::common_type_of_kind(&cells)
                .ok_or_else(|| invalid("The values of this column have no common type.", &rows[0][index]))?;
            for (row, cell) in values.iter_mut().zip(&cells) {
                row.push(evaluate_constant(&cell.cast(&data_type)).map_err(|error| error.at(rows[0][index].span))?);
            }
            let nullable = cells.iter().any(|cell| cell.is_nullable());
            columns.push(self.ids.attribute(&format!("col{}", index + 1), data_type, nullable));
        }
        Ok(Resolved::unqualified(Plan::new(
            Logical::LocalRelation { columns: columns.into(), rows: values.into() },
            vec![],
        )))
    }
}

fn row_limit(limit: &Expression) -> Result<u64> {
    let rows = Resolver::CONSTANT.resolve(limit)?;
    let count = (*rows.data_type() == DataType::Int).then(|| evaluate_constant(&rows).ok()?.as_integer()).flatten();
    count.and_then(|count| count.try_into().ok()).ok_or_else(|| {
        Diagnostic::spark("INVALID_LIMIT_LIKE_EXPRESSION", "LIMIT takes a constant INT of 0 or more.").at(limit.span)
    })
}

//! Lowers sqlparser's queries. Every clause is either kept or refused: none is dropped.

use super::dialect::Spark;
use super::source::Source;
use super::syntax::{
    Alias, Body, Expression, Hint, JoinConstraint, Kind, LateralView, Name, NamedQuery, OrderItem, Query, Relation,
    Select, SelectItem,
};
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::plan::JoinType;
use sqlparser::ast;
use sqlparser::parser::{Parser, ParserError};
use sqlparser::tokenizer::Token;

/// More tables than any query is likely to have, and few enough to plan without a deep recursion.
const MAX_TABLES: usize = 200;

/// Refuses the first clause that is present.
pub(super) fn refuse_any(clauses: &[(bool, &str)]) -> Result<()> {
    clauses.iter().find(|(present, _)| *present).map_or(Ok(()), |(_, name)| Err(Diagnostic::not_modelled(name)))
}

pub(super) fn not_spark(what: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::syntax(format!("{what} is not Spark 3.5 SQL."))
}

fn reject_any(clauses: &[(bool, &str)]) -> Result<()> {
    clauses.iter().find(|(present, _)| *present).map_or(Ok(()), |(_, name)| Err(not_spark(name)))
}

impl Source<'_> {
    pub(super) fn query(&self, query: &ast::Query) -> Result<Query> {
        let ast::Query {
            with,
            body,
            order_by,
            limit_clause,
            fetch,
            locks,
            for_clause,
            settings,
            format_clause,
            pipe_operators,
        } = query;
        reject_any(&[
            (with.as_ref().is_some_and(|with| with.recursive), "WITH RECURSIVE"),
            (fetch.is_some(), "FETCH"),
            (!locks.is_empty() || for_clause.is_some(), "FOR"),
            (settings.is_some() || format_clause.is_some() || !pipe_operators.is_empty(), "The end of this query"),
        ])?;
        let named = |cte: &ast::Cte| {
            let Alias { name, columns } = self.alias(&cte.alias);
            Ok(NamedQuery { name, columns, query: self.query(&cte.query)? })
        };
        Ok(Query {
            with: with.iter().flat_map(|with| &with.cte_tables).map(named).collect::<Result<_>>()?,
            body: self.body(body)?,
            order_by: match order_by.as_ref().map(|order_by| &order_by.kind) {
                Some(ast::OrderByKind::Expressions(items)) => {
                    items.iter().map(|item| self.order_item(item)).collect::<Result<_>>()?
                }
                Some(ast::OrderByKind::All(_)) => return Err(Diagnostic::not_modelled("ORDER BY ALL")),
                None => vec![],
            },
            limit: match limit_clause {
                Some(ast::LimitClause::LimitOffset { limit, offset: None, .. }) => self.optional(limit.as_ref())?,
                Some(_) => return Err(Diagnostic::not_modelled("OFFSET")),
                None => None,
            },
        })
    }

    fn body(&self, body: &ast::SetExpr) -> Result<Body> {
        match body {
            ast::SetExpr::Select(select) => {
                let keyword = self.span(select.select_token.0.span);
                Ok(Body::Select(Box::new(self.select(select, keyword).map_err(|error| error.at(keyword))?)))
            }
            ast::SetExpr::Query(query) => Ok(Body::Nested(Box::new(self.query(query)?))),
            ast::SetExpr::Values(values) => {
                values.rows.iter().map(|row| self.expressions(&row.content)).collect::<Result<_>>().map(Body::Values)
            }
            ast::SetExpr::SetOperation { op, .. } => Err(Diagnostic::not_modelled(op)),
            _ => Err(Diagnostic::not_modelled("this kind of query")),
        }
    }

    fn select(&self, select: &ast::Select, keyword: Span) -> Result<Select> {
        reject_any(&[
            (matches!(select.distinct, Some(ast::Distinct::On(_))), "DISTINCT ON"),
            (select.top.is_some(), "TOP"),
            (select.into.is_some(), "SELECT INTO"),
            (select.qualify.is_some(), "QUALIFY"),
            (!select.connect_by.is_empty(), "CONNECT BY"),
            (select.prewhere.is_some() || select.exclude.is_some() || select.projection.is_empty(), "This SELECT"),
        ])?;
        refuse_any(&[
            (!select.cluster_by.is_empty(), "CLUSTER BY"),
            (!select.distribute_by.is_empty(), "DISTRIBUTE BY"),
            (!select.sort_by.is_empty(), "SORT BY"),
            (!select.named_window.is_empty(), "window functions"),
        ])?;
        Ok(Select {
            hints: self.hints(&select.optimizer_hints, keyword)?,
            distinct: select.distinct == Some(ast::Distinct::Distinct),
            items: select.projection.iter().map(|item| self.select_item(item)).collect::<Result<_>>()?,
            from: self.from(&select.from)?,
            lateral_views: select.lateral_views.iter().map(|view| self.lateral_view(view)).collect::<Result<_>>()?,
            filter: self.optional(select.selection.as_ref())?,
            group_by: match &select.group_by {
                ast::GroupByExpr::Expressions(keys, modifiers) if modifiers.is_empty() => self.expressions(keys)?,
                ast::GroupByExpr::Expressions(..) => {
                    return Err(Diagnostic::not_modelled("ROLLUP, CUBE and GROUPING SETS"));
                }
                ast::GroupByExpr::All(_) => return Err(Diagnostic::not_modelled("GROUP BY ALL")),
            },
            having: self.optional(select.having.as_ref())?,
        })
    }

    /// sqlparser hands over each hint comment as text, without its place.
    fn hints(&self, comments: &[ast::OptimizerHint], keyword: Span) -> Result<Vec<Hint>> {
        let mut hints = vec![];
        for comment in comments.iter().filter(|c| c.prefix.is_empty() && c.style == ast::OptimizerHintStyle::MultiLine)
        {
            let start = keyword.end + self.text[keyword.end..].find(&comment.text).unwrap_or(0);
            let span = Span { start, end: start + comment.text.len() };
            let unreadable = || Diagnostic::syntax("Expected hints such as `BROADCAST(table)`.").at(span);
            let inner = Source::new(&comment.text);
            for call in parse_hint_calls(&comment.text).map_err(|_| unreadable())? {
                let mut call = inner.expression(&call).map_err(|_| unreadable())?;
                shift(&mut call, start);
                hints.push(match call.kind {
                    Kind::Call { name, .. } => Hint { name, arguments: call.args },
                    Kind::Column(mut name) if name.len() == 1 => Hint { name: name.remove(0), arguments: vec![] },
                    _ => return Err(unreadable()),
                });
            }
        }
        Ok(hints)
    }

    fn select_item(&self, item: &ast::SelectItem) -> Result<SelectItem> {
        let star = |qualifier: Vec<Name>, options: &ast::WildcardAdditionalOptions| {
            let span = self.span(options.wildcard_token.0.span);
            if *options != ast::WildcardAdditionalOptions::default() {
                return Err(not_spark(format!("`*{options}`")).at(span));
            }
            Ok(SelectItem::Star { qualifier, span })
        };
        match item {
            ast::SelectItem::UnnamedExpr(expr) => {
                Ok(SelectItem::Expression { expression: self.expression(expr)?, alias: None })
            }
            ast::SelectItem::ExprWithAlias { expr, alias } => {
                Ok(SelectItem::Expression { expression: self.expression(expr)?, alias: Some(self.name(alias)) })
            }
            ast::SelectItem::Wildcard(options) => star(vec![], options),
            ast::SelectItem::QualifiedWildcard(ast::SelectItemQualifiedWildcardKind::ObjectName(name), options) => {
                star(self.name_parts(name), options)
            }
            other => Err(Diagnostic::not_modelled(format!("`{other}`"))),
        }
    }

    fn order_item(&self, item: &ast::OrderByExpr) -> Result<OrderItem> {
        let ascending = item.options.sort != Some(ast::OrderBySort::Desc);
        Ok(OrderItem {
            key: self.expression(&item.expr)?,
            ascending,
            nulls_first: item.options.nulls_first.unwrap_or(ascending),
        })
    }

    fn lateral_view(&self, view: &ast::LateralView) -> Result<LateralView> {
        let columns = view.lateral_col_alias.iter().map(|column| self.name(column)).collect();
        let alias = Alias { name: self.table_name(&view.lateral_view_name)?, columns };
        Ok(LateralView { generator: self.expression(&view.lateral_view)?, outer: view.outer, alias })
    }

    /// In Spark a comma binds as tightly as JOIN, so the whole clause is one chain.
    fn from(&self, tables: &[ast::TableWithJoins]) -> Result<Option<Relation>> {
        if tables.iter().map(|table| 1 + table.joins.len()).sum::<usize>() > MAX_TABLES {
            return Err(Diagnostic::new(format!(
                "This FROM clause has more than {MAX_TABLES} tables, which is the limit."
            )));
        }
        let joined = |left, right, (join_type, constraint)| Relation::Join {
            left: Box::new(left),
            right: Box::new(right),
            join_type,
            constraint,
        };
        let mut chain = None;
        for table in tables {
            let mut left = self.relation(&table.relation)?;
            if let Some(before) = chain {
                left = joined(before, left, (JoinType::Inner, JoinConstraint::None));
            }
            for join in &table.joins {
                left = joined(left, self.relation(&join.relation)?, self.join_operator(&join.join_operator)?);
            }
            chain = Some(left);
        }
        Ok(chain)
    }

    fn join_operator(&self, operator: &ast::JoinOperator) -> Result<(JoinType, JoinConstraint)> {
        use ast::JoinOperator::*;
        let (join_type, constraint) = match operator {
            Join(constraint) | Inner(constraint) => (JoinType::Inner, constraint),
            Left(constraint) | LeftOuter(constraint) => (JoinType::LeftOuter, constraint),
            Right(constraint) | RightOuter(constraint) => (JoinType::RightOuter, constraint),
            FullOuter(constraint) => (JoinType::FullOuter, constraint),
            CrossJoin(constraint) => (JoinType::Cross, constraint),
            Semi(constraint) | LeftSemi(constraint) => (JoinType::LeftSemi, constraint),
            Anti(constraint) | LeftAnti(constraint) => (JoinType::LeftAnti, constraint),
            RightSemi(_) | RightAnti(_) => return Err(not_spark("A RIGHT SEMI or RIGHT ANTI join")),
            _ => return Err(not_spark("This kind of join")),
        };
        let constraint = match constraint {
            ast::JoinConstraint::On(condition) => JoinConstraint::On(self.expression(condition)?),
            ast::JoinConstraint::Using(columns) if columns.iter().all(|column| column.0.len() == 1) => {
                JoinConstraint::Using(columns.iter().flat_map(|column| self.name_parts(column)).collect())
            }
            ast::JoinConstraint::Natural if !join_type.only_filters() => JoinConstraint::Natural,
            ast::JoinConstraint::None => JoinConstraint::None,
            _ => return Err(not_spark("This form of USING or NATURAL")),
        };
        Ok((join_type, constraint))
    }

    fn relation(&self, factor: &ast::TableFactor) -> Result<Relation> {
        let (relation, alias) = match factor {
            ast::TableFactor::Table { name, alias, args, with_hints, version, sample, .. } => {
                let name = self.table_name(name)?;
                let clauses = [
                    (args.is_some(), &*format!("table functions such as `{}`", name.text)),
                    (sample.is_some(), "TABLESAMPLE"),
                    (version.is_some() || !with_hints.is_empty(), "options after a table's name"),
                ];
                refuse_any(&clauses).map_err(|error| error.at(name.span))?;
                (Relation::Table(name), alias)
            }
            ast::TableFactor::Derived { lateral, subquery, alias, sample } => {
                refuse_any(&[(*lateral, "LATERAL subqueries"), (sample.is_some(), "TABLESAMPLE")])?;
                (Relation::Derived(Box::new(self.query(subquery)?)), alias)
            }
            ast::TableFactor::NestedJoin { table_with_joins, alias } => {
                (self.from(std::slice::from_ref(table_with_joins))?.ok_or_else(|| not_spark("()"))?, alias)
            }
            ast::TableFactor::Pivot { .. } | ast::TableFactor::Unpivot { .. } => {
                return Err(Diagnostic::not_modelled("PIVOT and UNPIVOT"));
            }
            _ => return Err(Diagnostic::not_modelled("table functions")),
        };
        Ok(match alias {
            Some(alias) => Relation::Aliased(Box::new(relation), self.alias(alias)),
            None => relation,
        })
    }

    fn alias(&self, alias: &ast::TableAlias) -> Alias {
        Alias {
            name: self.name(&alias.name),
            columns: alias.columns.iter().map(|column| self.name(&column.name)).collect(),
        }
    }
}

/// Hints are separated by commas or by spaces.
fn parse_hint_calls(text: &str) -> std::result::Result<Vec<ast::Expr>, ParserError> {
    let mut parser = Parser::new(&Spark).try_with_sql(text)?;
    let mut calls = vec![];
    while parser.peek_token() != Token::EOF {
        calls.push(parser.parse_prefix()?);
        let _optional = parser.consume_token(&Token::Comma);
    }
    Ok(calls)
}

/// Moves places from a hint's own text into the script.
fn shift(expression: &mut Expression, by: usize) {
    let names = match &mut expression.kind {
        Kind::Column(names) => names.as_mut_slice(),
        Kind::Call { name, .. } => std::slice::from_mut(name),
        _ => &mut [],
    };
    for span in names.iter_mut().map(|name| &mut name.span).chain([&mut expression.span]) {
        *span = Span { start: span.start + by, end: span.end + by };
    }
    expression.args.iter_mut().for_each(|argument| shift(argument, by));
}

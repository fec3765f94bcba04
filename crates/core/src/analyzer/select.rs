//! One `SELECT`, with the `HAVING` and `ORDER BY` that can reach past its list.

use super::expression::Resolver;
use super::scope::{Scope, ScopeColumn};
use super::{Analyzer, Resolved, hints, naming};
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::plan::{ColumnSet, Expr, Generate, Ids, Logical, Notation, Op, Plan, Readable, SortOrder, Tree};
use crate::scenario::syntax::{Expression, Kind, LateralView, Name, OrderItem, Select, SelectItem};
use crate::value::DataType;
use std::rc::Rc;

/// A select list, which grows by what later clauses need and the user did not list.
struct SelectList<'a> {
    items: Vec<Expr>,
    /// The listed items, and where each was written.
    listed: Scope,
    spans: Vec<Span>,
    /// `None` unless the query aggregates.
    groups: Option<Vec<Expr>>,
    ids: &'a Ids,
}

impl Analyzer<'_> {
    pub(super) fn select(&self, select: &Select, order_by: &[OrderItem]) -> Result<Resolved> {
        let mut input = match &select.from {
            Some(relation) => self.relation(relation, &select.hints)?,
            None => Resolved::unqualified(Plan::new(Logical::OneRow, vec![])),
        };
        for view in &select.lateral_views {
            input = self.lateral_view(input, view)?;
        }
        if let Some(filter) = &select.filter {
            input.plan = input.plan.filter([Resolver::new(&[&input.scope]).condition(filter, "DATATYPE_MISMATCH")?]);
        }
        let mut list = self.select_list(&select.items, &mut input)?;
        if !select.group_by.is_empty() || select.having.is_some() || list.items.iter().any(Expr::has_aggregate) {
            list.group_by(&select.group_by, &input.scope)?;
        }
        let having = select.having.as_ref().map(|having| list.having(having, &input.scope)).transpose()?;
        // After DISTINCT, the input's other columns are gone.
        let reachable = if select.distinct { &Scope::default() } else { &input.scope };
        let orders = order_by.iter().map(|item| list.order(item, reachable)).collect::<Result<Vec<_>>>()?;

        let listed = Expr::columns(list.listed.columns.iter().map(|column| &column.attribute));
        let keeping = |plan: Plan, needed: &ColumnSet| {
            let extra = plan.output()[listed.len()..].iter().filter(|column| needed.contains(column.id));
            let items = [listed.clone(), Expr::columns(extra)].concat();
            if items.len() == plan.output().len() { plan } else { plan.project(items) }
        };
        let mut plan = list.apply(&input.plan).filter(having);
        plan = keeping(plan, &Expr::references_of(orders.iter().map(|order| &order.key)));
        if select.distinct {
            require_orderable(&listed, list.spans[0])?;
            plan = plan.then(Logical::Distinct);
        }
        plan = hints::on_select(&select.hints, plan, &list.listed)?;
        if !orders.is_empty() {
            plan = keeping(plan.then(Logical::Sort(orders)), &ColumnSet::default());
        }
        Ok(Resolved { plan, scope: list.listed })
    }

    /// `ORDER BY` on a query that has no select list of its own.
    pub(super) fn sorted(&self, query: Resolved, order_by: &[OrderItem]) -> Result<Resolved> {
        let items = Expr::columns(query.plan.output());
        let mut list = SelectList { items, listed: query.scope, spans: vec![], groups: None, ids: self.ids };
        let orders = order_by.iter().map(|item| list.order(item, &Scope::default())).collect::<Result<Vec<_>>>()?;
        let plan = if orders.is_empty() { query.plan } else { query.plan.then(Logical::Sort(orders)) };
        Ok(Resolved { plan, scope: list.listed })
    }

    /// A generator in the list is put on top of `input`.
    fn select_list(&self, items: &[SelectItem], input: &mut Resolved) -> Result<SelectList<'_>> {
        let mut list =
            SelectList { items: vec![], listed: Scope::default(), spans: vec![], groups: None, ids: self.ids };
        let mut generator = None;
        for item in items {
            match item {
                SelectItem::Star { qualifier, span } => {
                    for column in input.scope.expand(qualifier, *span)? {
                        list.push(Expr::column(&column.attribute), column.qualifier.clone(), *span);
                    }
                }
                SelectItem::Expression { expression, alias } if is_generator(expression) => {
                    if generator.replace(expression.span).is_some() {
                        let message = "A SELECT can have only one generator.";
                        return Err(Diagnostic::spark("UNSUPPORTED_GENERATOR", message).at(expression.span));
                    }
                    let generate = self.generate(expression, false, alias.as_ref(), &input.scope)?;
                    input.plan = input.plan.then(Logical::Generate(generate));
                    let element = Expr::column(&input.plan.output()[input.plan.output().len() - 1]);
                    list.push(element, Rc::default(), expression.span);
                }
                SelectItem::Expression { expression, alias } => list.add(expression, alias.as_ref(), &input.scope)?,
            }
        }
        match generator {
            Some(span) if list.items.iter().any(Expr::has_aggregate) => {
                Err(Diagnostic::not_modelled("a generator beside aggregates").at(span))
            }
            _ if list.items.is_empty() => Err(Diagnostic::new("`*` needs a FROM clause.")),
            _ => Ok(list),
        }
    }

    fn lateral_view(&self, mut input: Resolved, view: &LateralView) -> Result<Resolved> {
        if !is_generator(&view.generator) || view.alias.columns.len() > 1 {
            return Err(Diagnostic::not_modelled("other generators than `explode` of an array").at(view.generator.span));
        }
        let generate = self.generate(&view.generator, view.outer, view.alias.columns.first(), &input.scope)?;
        let qualifier = view.alias.name.text.clone();
        let plan =
            input.plan.then(Logical::Generate(Generate { qualifier: Some(qualifier.as_str().into()), ..generate }));
        input.scope.columns.extend(Scope::of(&plan.output()[plan.output().len() - 1..], &[qualifier]).columns);
        Ok(Resolved { plan, scope: input.scope })
    }

    fn generate(&self, call: &Expression, outer: bool, name: Option<&Name>, scope: &Scope) -> Result<Generate> {
        let [argument] = &call.args[..] else {
            return Err(Diagnostic::spark("WRONG_NUM_ARGS", "`explode` takes one argument.").at(call.span));
        };
        let array = Resolver::new(&[scope]).resolve(argument)?;
        let element = match array.data_type() {
            DataType::Array { element, contains_null } => {
                self.ids.attribute(name.map_or("col", |name| &name.text), (**element).clone(), *contains_null)
            }
            DataType::Map(..) => return Err(Diagnostic::not_modelled("`explode` of a map").at(call.span)),
            other => {
                let message = format!("`explode` takes an array, not {}.", other.sql());
                return Err(Diagnostic::spark("DATATYPE_MISMATCH", message).at(argument.span));
            }
        };
        let outer = outer || matches!(&call.kind, Kind::Call { name, .. } if name.is("explode_outer"));
        Ok(Generate { array, element, outer, dropped: vec![], qualifier: None })
    }
}

fn is_generator(expression: &Expression) -> bool {
    matches!(&expression.kind, Kind::Call { name, .. } if name.is("explode") || name.is("explode_outer"))
}

fn require_orderable(keys: &[Expr], span: Span) -> Result<()> {
    match keys.iter().map(Expr::data_type).find(|data_type| !data_type.is_orderable()) {
        Some(map) => {
            Err(Diagnostic::spark("DATATYPE_MISMATCH", format!("{} cannot be sorted or grouped.", map.sql())).at(span))
        }
        None => Ok(()),
    }
}

impl SelectList<'_> {
    fn push(&mut self, item: Expr, qualifier: Rc<[String]>, span: Span) {
        self.listed.columns.push(ScopeColumn { attribute: item.to_attribute(), qualifier, hidden: false });
        self.items.push(item);
        self.spans.push(span);
    }

    fn add(&mut self, written: &Expression, alias: Option<&Name>, input: &Scope) -> Result<()> {
        let expression = Resolver::new(&[input]).with_aggregates(input).resolve(written).map_err(|error| {
            match Resolver::new(&[input, &self.listed]).with_aggregates(input).resolve(written) {
                Ok(_) => Diagnostic::not_modelled("the use of an alias later in the same select list").at(written.span),
                Err(_) => error,
            }
        })?;
        let source =
            expression.as_column().and_then(|column| input.columns.iter().find(|c| c.attribute.id == column.id));
        match (alias, source, &written.kind) {
            (None, Some(source), Kind::Column(_)) => {
                self.push(expression.clone(), source.qualifier.clone(), written.span)
            }
            _ => {
                let name = alias.map_or_else(|| naming::column_name(written), |alias| alias.text.clone());
                self.push(expression.alias(&name, self.ids.fresh()), Rc::default(), written.span);
            }
        }
        Ok(())
    }

    /// The listed item that a bare integer stands for in `GROUP BY` or `ORDER BY`.
    fn by_position(&self, key: &Expression, class: &str) -> Result<Option<&Expr>> {
        let Kind::Literal(literal) = &key.kind else { return Ok(None) };
        let position =
            literal.as_literal().filter(|_| *literal.data_type() == DataType::Int).and_then(|v| v.as_integer());
        let count = self.listed.columns.len();
        match position {
            Some(position) if (1..=count as i64).contains(&position) => Ok(Some(&self.items[position as usize - 1])),
            Some(position) => Err(Diagnostic::spark(
                class,
                format!("The select list has {count} items, so none is number {position}."),
            )
            .at(key.span)),
            None => Ok(None),
        }
    }

    fn group_by(&mut self, keys: &[Expression], input: &Scope) -> Result<()> {
        let aliases = crate::plan::Aliases::of(&self.items);
        let mut groups = vec![];
        for key in keys {
            if matches!(&key.kind, Kind::Column(parts) if parts.len() == 1 && parts[0].is("all") && input.find(parts)?.is_none())
            {
                return Err(Diagnostic::not_modelled("GROUP BY ALL").at(key.span));
            }
            let group = match self.by_position(key, "GROUP_BY_POS_OUT_OF_RANGE")? {
                Some(item) => item.unaliased().clone(),
                None => aliases.inline(&Resolver::new(&[input, &self.listed]).with_aggregates(input).resolve(key)?),
            };
            if group.has_aggregate() {
                return Err(
                    Diagnostic::spark("GROUP_BY_AGGREGATE", "An aggregate cannot be a key of GROUP BY.").at(key.span)
                );
            }
            require_orderable(std::slice::from_ref(&group), key.span)?;
            groups.push(group);
        }
        for (item, span) in self.items.iter().zip(&self.spans) {
            if let Some(loose) = ungrouped(item, &groups) {
                let class = if groups.is_empty() { "MISSING_GROUP_BY" } else { "MISSING_AGGREGATION" };
                let message =
                    format!("`{}` is neither in GROUP BY nor inside an aggregate.", Readable.expression(loose));
                return Err(Diagnostic::spark(class, message).at(*span));
            }
        }
        self.groups = Some(groups);
        Ok(())
    }

    /// Here a grouping column wins over an alias of the same name, as the SQL standard has it.
    fn having(&mut self, written: &Expression, input: &Scope) -> Result<Expr> {
        let is_key =
            |column: &&ScopeColumn| self.groups.iter().flatten().any(|key| key.means(&Expr::column(&column.attribute)));
        let keys = Scope { columns: input.columns.iter().filter(is_key).cloned().collect() };
        let condition = Resolver::new(&[&keys, &self.listed, input])
            .with_aggregates(input)
            .condition(written, "DATATYPE_MISMATCH")?;
        self.over_output(&condition, written.span)
    }

    fn order(&mut self, item: &OrderItem, input: &Scope) -> Result<SortOrder> {
        let span = item.key.span;
        let key = match (self.by_position(&item.key, "ORDER_BY_POS_OUT_OF_RANGE")?, &item.key.kind) {
            (Some(listed), _) => listed.to_column(),
            (_, Kind::Column(parts))
                if parts.len() == 1 && parts[0].is("all") && self.listed.find(parts)?.is_none() =>
            {
                return Err(Diagnostic::not_modelled("ORDER BY ALL").at(span));
            }
            _ => {
                let scopes = [&self.listed, input];
                let resolver = Resolver::new(&scopes);
                let key = if self.groups.is_some() { resolver.with_aggregates(input) } else { resolver }
                    .resolve(&item.key)?;
                self.over_output(&key, span)?
            }
        };
        if !key.is_deterministic() {
            return Err(Diagnostic::not_modelled("ORDER BY on a value that is not deterministic").at(span));
        }
        require_orderable(std::slice::from_ref(&key), span)?;
        Ok(SortOrder { key, ascending: item.ascending, nulls_first: item.nulls_first })
    }

    /// Rewrites an expression to read this list's output, adding to the list what it lacks.
    fn over_output(&mut self, expression: &Expr, span: Span) -> Result<Expr> {
        let is_output = |items: &[Expr], node: &Expr| items.iter().any(|item| item.to_column().means(node));
        let rewritten = expression.transform_down(|node| {
            if node.is_foldable() || is_output(&self.items, node) {
                return None;
            }
            let added = match &self.groups {
                None => node.as_column().map(Expr::column)?,
                Some(_) if let Some(item) = self.items.iter().find(|item| item.unaliased().means(node)) => {
                    return Some(item.to_column());
                }
                Some(groups) if node.as_aggregate().is_none() && !node.is_among(groups) => return None,
                Some(_) if node.as_column().is_some() => node.clone(),
                Some(_) => node.alias(&Readable.expression(node), self.ids.fresh()),
            };
            self.items.push(added.clone());
            Some(added.to_column())
        });
        let lost = rewritten.nodes().find(|node| node.as_column().is_some() && !is_output(&self.items, node));
        match lost {
            Some(lost) => {
                let message =
                    format!("`{}` is gone after GROUP BY: group by it or aggregate it.", Readable.expression(lost));
                Err(Diagnostic::spark("UNRESOLVED_COLUMN", message).at(span))
            }
            None => Ok(rewritten),
        }
    }

    fn apply(&self, input: &Plan) -> Plan {
        let Some(groups) = &self.groups else { return input.project(self.items.clone()) };
        if groups.iter().all(Expr::is_deterministic) {
            return input.aggregate(groups.clone(), self.items.clone());
        }
        // A key must be computed once, so that the group and the result agree on its value.
        let computed = Expr::new(Op::PartitionId, vec![], DataType::Int).alias("_nondeterministic", self.ids.fresh());
        let read = |e: &Expr| e.transform_up(|node| (*node.op() == Op::PartitionId).then(|| computed.to_column()));
        let input = input.project([Expr::columns(input.output()), vec![computed.clone()]].concat());
        input.aggregate(groups.iter().map(read).collect(), self.items.iter().map(read).collect())
    }
}

/// The first column in `expression` that is outside every aggregate and every grouping key.
fn ungrouped<'a>(expression: &'a Expr, groups: &[Expr]) -> Option<&'a Expr> {
    match expression.op() {
        _ if groups.iter().any(|group| group.fingerprint() == expression.fingerprint()) => None,
        Op::Aggregate(_) => None,
        Op::Column(_) => Some(expression),
        _ => expression.args().iter().find_map(|arg| ungrouped(arg, groups)),
    }
}

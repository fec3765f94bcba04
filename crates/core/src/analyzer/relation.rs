//! The `FROM` clause: tables, named queries, aliases and joins.

use super::expression::Resolver;
use super::scope::{Scope, ScopeColumn};
use super::{Analyzer, Resolved, coercion, hints};
use crate::diagnostic::{Diagnostic, Result};
use crate::plan::{Attribute, ColumnSet, Expr, Join, JoinType, Logical, Plan, Side, Sides, Tree};
use crate::scenario::syntax::{Hint, JoinConstraint, Name, NamedQuery, Relation};
use crate::value::Comparison;
use std::rc::Rc;

/// Named queries that each use the last one twice would otherwise double the plan at every step.
const MAX_READS: usize = 1_000;
const MAX_DEPTH: usize = 64;

impl Analyzer<'_> {
    pub(super) fn relation(&self, relation: &Relation, hints: &[Hint]) -> Result<Resolved> {
        let (plan, qualifier) = match relation {
            Relation::Table(name) => self.named(name)?,
            Relation::Derived(query) => (self.query(query)?.plan, vec![]),
            // An alias hides what is under it from the hints of this SELECT.
            Relation::Aliased(inner, alias) => {
                let inner = self.relation(inner, &[])?;
                (self.renamed(inner, &alias.columns, &alias.name)?, vec![alias.name.text.clone()])
            }
            Relation::Join { left, right, join_type, constraint } => {
                let inputs = Sides([self.relation(left, hints)?, self.relation(right, hints)?]);
                return self.join(&inputs, *join_type, constraint);
            }
        };
        Ok(Resolved { scope: Scope::of(plan.output(), &qualifier), plan: hints::on_relation(hints, &qualifier, plan) })
    }

    /// A common table expression, a view or a table, in that order of preference, with its qualifier.
    fn named(&self, name: &Name) -> Result<(Plan, Vec<String>)> {
        self.reads.set(self.reads.get() + 1);
        if self.reads.get() > MAX_READS || self.depth > MAX_DEPTH {
            let limits = format!("{MAX_READS} relations in all, and {MAX_DEPTH} levels of WITH queries and views");
            return Err(Diagnostic::new(format!("This query expands past the limits of {limits}.")).at(name.span));
        }
        for level in std::iter::successors(Some(self), |level| level.outer) {
            if let Some(index) = level.ctes.iter().position(|cte| cte.name.is(&name.text)) {
                let plan =
                    Analyzer { ctes: &level.ctes[..index], depth: self.depth, ..*level }.expand(&level.ctes[index])?;
                if !plan.nodes().all(Plan::is_deterministic) {
                    return Err(Diagnostic::not_modelled("a WITH query that is not deterministic").at(name.span));
                }
                return Ok((plan, vec![name.text.clone()]));
            }
        }
        if let Some(view) = self.session.views.iter().find(|view| view.name.is(&name.text)) {
            return Ok((Analyzer { ctes: &[], outer: None, ..*self }.expand(view)?, vec![name.text.clone()]));
        }
        let table = self.session.table(&name.text).ok_or_else(|| self.session.unknown_table(name))?;
        let columns = table.columns.iter().map(|c| self.ids.attribute(&c.name, c.data_type.clone(), true)).collect();
        let qualifier = ["spark_catalog", "default", &table.name].map(str::to_owned).to_vec();
        Ok((Plan::new(Logical::Relation { table: table.clone(), columns }, vec![]), qualifier))
    }

    /// Each use is analyzed afresh, and so has columns of its own.
    fn expand(&self, named: &NamedQuery) -> Result<Plan> {
        let body = Analyzer { depth: self.depth + 1, ..*self }.query(&named.query)?;
        self.renamed(body, &named.columns, &named.name)
    }

    /// The visible columns, under new names if any are given.
    fn renamed(&self, relation: Resolved, names: &[Name], owner: &Name) -> Result<Plan> {
        let visible = Expr::columns(relation.scope.visible().map(|column| &column.attribute));
        if names.is_empty() {
            let hides_some = visible.len() < relation.plan.output().len();
            return Ok(if hides_some { relation.plan.project(visible) } else { relation.plan });
        }
        if names.len() != visible.len() {
            let message = format!("`{}` has {} columns, but {} names.", owner.text, visible.len(), names.len());
            return Err(Diagnostic::new(message).at(owner.span));
        }
        Ok(relation
            .plan
            .project(visible.iter().zip(names).map(|(c, name)| c.alias(&name.text, self.ids.fresh())).collect()))
    }

    fn join(&self, inputs: &Sides<Resolved>, join_type: JoinType, constraint: &JoinConstraint) -> Result<Resolved> {
        match constraint {
            JoinConstraint::None => Ok(joined(inputs, join_type, None)),
            JoinConstraint::On(written) => {
                let both = Scope { columns: inputs.0.iter().flat_map(|input| input.scope.columns.clone()).collect() };
                let condition = Resolver::new(&[&both]).condition(written, "JOIN_CONDITION_IS_NOT_BOOLEAN_TYPE")?;
                if !condition.is_deterministic() {
                    let message = "A join's condition must be deterministic.";
                    return Err(Diagnostic::spark("INVALID_NON_DETERMINISTIC_EXPRESSIONS", message).at(written.span));
                }
                Ok(joined(inputs, join_type, Some(condition)))
            }
            JoinConstraint::Using(names) => self.join_using(inputs, join_type, names),
            JoinConstraint::Natural => {
                let names = |side: Side| inputs[side].scope.visible().map(|column| &column.attribute.name);
                let shared = names(Side::Left).filter(|name| names(Side::Right).any(|other| other == *name));
                let shared: Vec<_> =
                    shared.map(|name| Name { text: name.to_string(), span: Default::default() }).collect();
                self.join_using(inputs, join_type, &shared)
            }
        }
    }

    /// Each pair of keys becomes one column, and these come first.
    fn join_using(&self, inputs: &Sides<Resolved>, join_type: JoinType, names: &[Name]) -> Result<Resolved> {
        let (mut pairs, mut terms) = (vec![], vec![]);
        for name in names {
            let pair = Sides([using_key(inputs, Side::Left, name)?, using_key(inputs, Side::Right, name)?]);
            let [left, right] = pair.0.map(Expr::column);
            terms.push(coercion::comparison(Comparison::Equal, &left, &right).map_err(|error| error.at(name.span))?);
            pairs.push(pair);
        }
        let Resolved { plan, scope } = joined(inputs, join_type, Expr::all(terms));
        let after_join = |key: &Attribute| scope.columns.iter().find(|column| column.attribute.id == key.id);
        let mut columns: Vec<(Expr, ScopeColumn)> = vec![];
        for pair in &pairs {
            let kept = if join_type == JoinType::RightOuter { Side::Right } else { Side::Left };
            if join_type == JoinType::FullOuter {
                let both = pair.0.iter().filter_map(|key| after_join(key)).map(|key| Expr::column(&key.attribute));
                let merged = coercion::coalesce(both.collect())?.alias(&pair[kept].name, self.ids.fresh());
                let column = ScopeColumn { attribute: merged.to_attribute(), qualifier: Rc::default(), hidden: false };
                columns.push((merged, column));
            } else {
                columns.extend(after_join(pair[kept]).map(|key| (Expr::column(&key.attribute), key.clone())));
            }
        }
        let is_key =
            |column: &ScopeColumn| pairs.iter().flat_map(|pair| pair.0).any(|key| key.id == column.attribute.id);
        let mut rest: Vec<_> =
            scope.columns.iter().map(|c| ScopeColumn { hidden: c.hidden || is_key(c), ..c.clone() }).collect();
        rest.retain(|column| columns.iter().all(|(_, first)| first.attribute.id != column.attribute.id));
        rest.sort_by_key(|column| column.hidden);
        columns.extend(rest.into_iter().map(|column| (Expr::column(&column.attribute), column)));
        let (items, columns) = columns.into_iter().unzip();
        let (plan, scope) = (plan.project(items), Scope { columns });
        self.merged_keys.borrow_mut().push((plan.clone(), scope.visible().count()));
        Ok(Resolved { plan, scope })
    }
}

/// Spark carries a key that `USING` hid only if something names it. That decides which projections do nothing.
pub(super) fn without_unused_hidden_keys(plan: &Plan, merged_keys: &[(Plan, usize)]) -> Plan {
    fn trim(node: &Plan, named_above: &ColumnSet, merged_keys: &[(Plan, usize)]) -> Plan {
        let trimmed = merged_keys.iter().find(|(project, _)| project.is(node)).zip(node.as_project());
        let node = trimmed.map_or(node.clone(), |((_, visible), (items, input))| {
            let kept = items.iter().enumerate().filter(|(index, item)| index < visible || item.uses_only(named_above));
            input.project(kept.map(|(_, item)| item.clone()).collect())
        });
        let named = named_above.union(&node.references());
        node.map_children(|input| trim(input, &named, merged_keys))
    }
    if merged_keys.is_empty() { plan.clone() } else { trim(plan, &ColumnSet::default(), merged_keys) }
}

fn joined(inputs: &Sides<Resolved>, join_type: JoinType, condition: Option<Expr>) -> Resolved {
    let plan = Plan::join(Join::new(join_type, condition), &inputs[Side::Left].plan, &inputs[Side::Right].plan);
    // A scope lists its plan's output in order, and a join's output is its inputs' in order.
    let before = inputs.0.iter().flat_map(|input| &input.scope.columns);
    let columns =
        before.zip(plan.output()).map(|(column, after)| ScopeColumn { attribute: after.clone(), ..column.clone() });
    Resolved { scope: Scope { columns: columns.collect() }, plan }
}

fn using_key<'a>(inputs: &'a Sides<Resolved>, side: Side, name: &Name) -> Result<&'a Attribute> {
    let columns = || inputs[side].scope.visible().map(|column| &column.attribute);
    columns().find(|column| name.is(&column.name)).ok_or_else(|| {
        let message = format!("The {} side of this join has no column `{}`.", side.name(), name.text);
        Diagnostic::spark("UNRESOLVED_USING_COLUMN_FOR_JOIN", message)
            .suggesting(&name.text, columns().map(|column| &column.name))
            .at(name.span)
    })
}

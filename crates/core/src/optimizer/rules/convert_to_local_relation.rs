//! Evaluates a projection, filter or limit over literal rows at planning time.

use crate::functions::evaluate;
use crate::optimizer::{Context, Rule};
use crate::plan::{Attribute, Expr, Logical, Plan, Tree};
use crate::value::Value;

pub const RULE: Rule = Rule { name: "ConvertToLocalRelation", apply };

fn apply(plan: &Plan, _: &Context) -> Option<Plan> {
    plan.rewrite_down(&mut |node| {
        let input = node.as_limit().map(|(_, input)| input).or(node.children().first())?;
        let Logical::LocalRelation { columns, rows } = input.op() else { return None };
        let on = |row: &[Value], expression: &Expr| {
            let cell =
                |column: &Attribute| columns.iter().position(|c| c.id == column.id).map(|at| row[at].clone()).into();
            evaluate(expression, &cell).ok()
        };
        let rows: Vec<Vec<Value>> = match node.op() {
            Logical::Project(items) => {
                rows.iter().map(|row| items.iter().map(|item| on(row, item)).collect()).collect::<Option<_>>()?
            }
            Logical::Filter(condition) => {
                let verdicts = rows.iter().map(|row| on(row, condition)).collect::<Option<Vec<_>>>()?;
                rows.iter().zip(verdicts).filter(|(_, verdict)| verdict.is_true()).map(|(row, _)| row.clone()).collect()
            }
            _ => rows.iter().take(node.as_limit()?.0 as usize).cloned().collect(),
        };
        Some(node.with_rows(rows.into()))
    })
}

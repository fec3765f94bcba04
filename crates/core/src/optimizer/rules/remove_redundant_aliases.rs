//! Removes `a AS a`, and points what read the alias at the column itself.

use crate::optimizer::{Context, Rule};
use crate::plan::{Attribute, Expr, ExprId, Op, Plan, Tree};
use foldhash::HashMap;

pub const RULE: Rule = Rule { name: "RemoveRedundantAliases", apply };

fn apply(plan: &Plan, _: &Context) -> Option<Plan> {
    let mut originals: HashMap<ExprId, ExprId> = HashMap::default();
    plan.rewrite_up(&mut |node| {
        node.rewrite_expressions(&mut |root| {
            root.rewrite_up(&mut |expression| match expression.parts() {
                (Op::Column(column), _) => {
                    Some(Expr::column(&Attribute { id: *originals.get(&column.id)?, ..column.clone() }))
                }
                (Op::Alias { name, id }, [defined]) => {
                    originals.insert(*id, defined.as_column().filter(|column| column.name == *name)?.id);
                    Some(defined.clone())
                }
                _ => None,
            })
        })
    })
}

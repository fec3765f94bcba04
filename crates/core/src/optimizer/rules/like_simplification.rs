//! Turns simple `LIKE` patterns into equality, `StartsWith`, `EndsWith` or `Contains`.

use crate::functions::{CONTAINS, ENDS_WITH, LENGTH, LIKE, STARTS_WITH};
use crate::optimizer::{Context, Rule};
use crate::plan::{Expr, Function, Plan};
use crate::value::Comparison;

pub const RULE: Rule = Rule { name: "LikeSimplification", apply };

fn apply(plan: &Plan, _: &Context) -> Option<Plan> {
    plan.rewrite_all_expressions_down(|node| {
        let [value, pattern] = node.calls(&LIKE).then(|| node.args())? else { return None };
        let pattern = pattern.as_literal()?.as_text().filter(|pattern| !pattern.contains(['_', '\\']))?;
        let test = |function: &'static Function, text: &str| function.call(vec![value.clone(), Expr::string(text)]);
        match pattern.split('%').collect::<Vec<_>>()[..] {
            ["", ""] | ["", "", ""] => None,
            [exact] => Some(value.compare(Comparison::Equal, &Expr::string(exact))),
            [prefix, ""] => Some(test(&STARTS_WITH, prefix)),
            ["", suffix] => Some(test(&ENDS_WITH, suffix)),
            ["", infix, ""] => Some(test(&CONTAINS, infix)),
            // Without the length, 'a%a' would match "a".
            [prefix, suffix] => {
                let shortest = Expr::int(pattern.chars().count() as i32 - 1);
                let long_enough = LENGTH.call(vec![value.clone()]).compare(Comparison::GreaterOrEqual, &shortest);
                Some(long_enough.and(&test(&STARTS_WITH, prefix).and(&test(&ENDS_WITH, suffix))))
            }
            _ => None,
        }
    })
}

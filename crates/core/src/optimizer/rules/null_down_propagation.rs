//! `isnull(a < b)` is `isnull(a) OR isnull(b)`.

use crate::optimizer::{Context, Rule};
use crate::plan::{Expr, Op, Plan};

pub const RULE: Rule = Rule { name: "NullDownPropagation", apply };

fn apply(plan: &Plan, context: &Context) -> Option<Plan> {
    plan.rewrite_all_expressions_down(|node| {
        let (test @ (Op::IsNull | Op::IsNotNull), [tested]) = node.parts() else { return None };
        let passes_down = match tested.op() {
            Op::Compare(comparison) => !comparison.is_equality(),
            Op::Cast => {
                context.settings.is_v4()
                    && *test == Op::IsNotNull
                    && tested.args()[0].data_type().widens_to(tested.data_type())
            }
            op => *op == Op::Not,
        };
        let connective = if *test == Op::IsNull { Op::Or } else { Op::And };
        let tests = tested.args().iter().map(|arg| Expr::predicate(test.clone(), vec![arg.clone()]));
        (passes_down && tested.is_deterministic()).then(|| Expr::chain(&connective, tests))?
    })
}

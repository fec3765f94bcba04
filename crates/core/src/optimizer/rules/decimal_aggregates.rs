//! Sums and averages short decimals as their unscaled integers.

use crate::functions::{MAKE_DECIMAL, UNSCALED_VALUE};
use crate::optimizer::{Context, Rule};
use crate::plan::{AggregateFunction, Expr, Op, Plan};
use crate::value::arithmetic::Arithmetic;
use crate::value::{DataType, Value};

pub const RULE: Rule = Rule { name: "DecimalAggregates", apply };

fn apply(plan: &Plan, _: &Context) -> Option<Plan> {
    plan.rewrite_all_expressions_down(|node| {
        let (Op::Aggregate(call), [value]) = node.parts() else { return None };
        let unscaled =
            |data_type| Expr::new(node.op().clone(), vec![UNSCALED_VALUE.call(vec![value.clone()])], data_type);
        // The result must fit the 18 digits of a long, or the 15 of a double.
        match (call.function, node.data_type()) {
            (AggregateFunction::Sum, sum @ DataType::Decimal(..=18, _)) => {
                Some(Expr::new(Op::Call(&MAKE_DECIMAL), vec![unscaled(DataType::Long)], sum.clone()))
            }
            (AggregateFunction::Average, average @ DataType::Decimal(..=15, _)) => {
                let unit = Expr::literal(Value::Float(10_f64.powi(value.data_type().scale().into())), DataType::Double);
                Some(unscaled(DataType::Double).arithmetic(Arithmetic::Divide, &unit).cast(average))
            }
            _ => None,
        }
    })
}

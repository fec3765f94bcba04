//! Simplifies `AND`, `OR` and `NOT`. It factors a term out of an `OR`, which can give a join its equi-key.

use crate::optimizer::{Context, Rule};
use crate::plan::{Expr, ExprSet, Op, Plan};
use crate::value::DataType;

pub const RULE: Rule = Rule { name: "BooleanSimplification", apply };

pub(super) fn apply(plan: &Plan, _: &Context) -> Option<Plan> {
    plan.rewrite_all_expressions_up(|node| match node.parts() {
        (Op::And, [left, right]) => Connective { op: Op::And, dual: Op::Or }.simplify(left, right),
        (Op::Or, [left, right]) => Connective { op: Op::Or, dual: Op::And }.simplify(left, right),
        (Op::Not, [operand]) => push_not(operand),
        _ => None,
    })
}

fn push_not(operand: &Expr) -> Option<Expr> {
    match operand.parts() {
        (Op::Compare(comparison), [left, right]) => Some(left.compare(comparison.negated()?, right)),
        (Op::Or, [left, right]) => Some(left.negated().and(&right.negated())),
        (Op::And, [left, right]) => Some(left.negated().or(&right.negated())),
        (Op::Not, [inner]) => Some(inner.clone()),
        (Op::IsNull, [value]) => Some(value.test_not_null()),
        (Op::IsNotNull, [value]) => Some(value.test_null()),
        _ => operand.as_boolean().map(|value| Expr::boolean(!value)),
    }
}

/// Every law for `AND` has a mirror image for `OR`.
struct Connective {
    op: Op,
    dual: Op,
}

impl Connective {
    fn simplify(&self, left: &Expr, right: &Expr) -> Option<Expr> {
        let decisive = self.op == Op::Or;
        let both_ways = [(left, right), (right, left)];
        let literal =
            |(a, b): (&Expr, &Expr)| a.as_boolean().map(|value| if value == decisive { a } else { b }.clone());
        let opposite = |(a, b): (&Expr, &Expr)| {
            a.negated()
                .means(b)
                .then(|| Expr::if_else(&a.test_null(), &Expr::null(&DataType::Boolean), &Expr::boolean(decisive)))
        };
        (both_ways.into_iter().find_map(literal))
            .or_else(|| both_ways.into_iter().find_map(opposite))
            .or_else(|| left.means(right).then(|| left.clone()))
            .or_else(|| Expr::chain(&self.op, [left.clone(), self.without_opposite(left, right)?]))
            .or_else(|| Expr::chain(&self.op, [self.without_opposite(right, left)?, right.clone()]))
            .or_else(|| self.factor(left, right))
            .or_else(|| self.without_repeats(left, right))
    }

    /// In `a AND (NOT a OR b)`, only `b` can matter.
    fn without_opposite(&self, known: &Expr, other: &Expr) -> Option<Expr> {
        let [x, y] = (*other.op() == self.dual && !known.is_nullable()).then(|| other.args())? else { return None };
        let is_opposite = |operand: &Expr| known.negated().means(operand) || operand.negated().means(known);
        [(x, y), (y, x)].into_iter().find(|(operand, _)| is_opposite(operand)).map(|(_, rest)| rest.clone())
    }

    /// `(a AND b) OR (a AND c)` is `a AND (b OR c)`.
    fn factor(&self, left: &Expr, right: &Expr) -> Option<Expr> {
        if *left.op() != self.dual && *right.op() != self.dual {
            return None;
        }
        let (left, right) = (left.operands_of(&self.dual), right.operands_of(&self.dual));
        let common: Vec<_> = left.iter().filter(|term| term.is_among(&right)).cloned().collect();
        if common.is_empty() {
            return None;
        }
        let rest = |terms: Vec<Expr>| Expr::chain(&self.dual, terms.into_iter().filter(|term| !term.is_among(&common)));
        let remainder = rest(left).zip(rest(right)).and_then(|(left, right)| Expr::chain(&self.op, [left, right]));
        Expr::chain(&self.dual, common.into_iter().chain(remainder))
    }

    fn without_repeats(&self, left: &Expr, right: &Expr) -> Option<Expr> {
        let all = [left.operands_of(&self.op), right.operands_of(&self.op)].concat();
        let mut terms = ExprSet::distinct(all.iter().cloned());
        if terms.len() == all.len() {
            return None;
        }
        // Spark rebuilds the chain as a balanced tree, and the brackets show in its plans.
        while terms.len() > 1 {
            terms = terms.chunks(2).filter_map(|pair| Expr::chain(&self.op, pair.iter().cloned())).collect();
        }
        terms.pop()
    }
}

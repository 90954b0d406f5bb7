//! A number that changes by fractions steps over most values, so `==` on it is hardly ever true.

use super::Report;
use super::values::type_of;
use crate::syntax::{BinaryOp, Expr, ExprKind, print_expression};
use crate::{Diagnostic, SlotType, Value};

/// The calls that move an object by a fraction of a step in each tick.
const MOVES: [&str; 6] = ["move", "move_forward", "move_toward", "move_away", "launch", "set_gravity"];
const PLACES: [&str; 3] = ["x_of", "y_of", "distance"];

/// Finds the comparisons with the time, and with places in a script that moves something.
#[derive(Default)]
pub(super) struct Fractions<'a> {
    moves: bool,
    comparisons: Vec<&'a Expr>,
}

impl<'a> Fractions<'a> {
    pub fn note(&mut self, expr: &'a Expr) {
        match &expr.kind {
            ExprKind::Call(name, _) => self.moves = self.moves || MOVES.contains(&name.as_str()),
            ExprKind::Binary(BinaryOp::Equal, sides) if sides.iter().all(may_be_number) => {
                self.comparisons.push(expr)
            }
            _ => {}
        }
    }

    pub fn report(self, report: &mut Report) {
        let drifts = |expr: &Expr| {
            expr.as_call().is_some_and(|(name, _)| name == "time" || self.moves && PLACES.contains(&name))
        };
        for comparison in
            self.comparisons.iter().filter(|it| it.operands().iter().any(|side| depends_on(side, &drifts)))
        {
            let mut hint = Diagnostic::exact_fraction();
            if let [left, right] = comparison.operands()
                && matches!(left.as_call(), Some(("time", _)))
            {
                hint = hint.with_text("Use >=", format!("time() >= {}", print_expression(right)));
            }
            report.add(comparison.at(), hint);
        }
    }
}

fn may_be_number(expr: &Expr) -> bool {
    type_of(expr).is_none_or(|ty| ty == SlotType::Number)
}

/// Whether adding this again and again misses the round numbers. Halves and quarters add up exactly.
pub(crate) fn is_fraction(expr: &Expr) -> bool {
    depends_on(expr, &|expr| match expr.as_literal() {
        Some(Value::Number(number)) => (number * 1024.0).fract() != 0.0,
        _ => matches!(expr.as_call(), Some(("delta_time", _))),
    })
}

/// Whether some arithmetic has such a value in it, and does not round it.
fn depends_on(expr: &Expr, is_one: &impl Fn(&Expr) -> bool) -> bool {
    let is_arithmetic = matches!(expr.kind, ExprKind::Unary(..))
        || matches!(expr.kind, ExprKind::Binary(op, _) if op.is_arithmetic());
    is_one(expr) || is_arithmetic && expr.operands().iter().any(|operand| depends_on(operand, is_one))
}

impl Diagnostic {
    pub(crate) fn exact_fraction() -> Self {
        Self::hint("exact-fraction", "This number changes by fractions, so it is hardly ever exactly equal.")
            .advise("Compare it with ≥ or ≤, or round it first.")
    }
}

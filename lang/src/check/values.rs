//! Hints about values: the wrong type, and conditions whose answer never changes.

use super::Report;
use crate::builtin::{Builtin, OBJECTS, builtin};
use crate::syntax::*;
use crate::{Diagnostic, SlotType, Value};

/// How many conditions of one WHEN are held against each other.
const MOST_COMPARED: usize = 32;

pub(super) fn check(statement: &Stmt, report: &mut Report) {
    statement.walk(&mut |part| match part {
        Visited::Expr(expr) => check_expression(expr, report),
        Visited::Stmt(Stmt { kind: StmtKind::If { branches, .. }, .. }) => {
            branches.iter().for_each(|(condition, _)| check_condition(condition, report));
        }
        Visited::Stmt(Stmt { kind: StmtKind::Expr(expr), .. }) if !has_effect(expr) => {
            let is_comparison = matches!(expr.kind, ExprKind::Binary(BinaryOp::Equal, _));
            let hint = unused_value();
            report.add(
                expr.at(),
                hint.with_hint(is_comparison.then(|| "To set a variable, use one =.".into())),
            );
        }
        Visited::Stmt(_) => {}
    });
}

pub(super) fn check_expression(expr: &Expr, report: &mut Report) {
    expr.walk(&mut |expr| {
        for (operand, wanted) in wanted_types(expr) {
            if let Some(found) = type_of(operand).filter(|found| *found != wanted) {
                report.add(operand.at(), wrong_type(found, wanted).with_hint(advice(expr, operand)));
            }
        }
        if let ExprKind::Index(operands) = &expr.kind
            && !matches!(operands[0].kind, ExprKind::Table(_))
            && number(&operands[1]) == Some(0.0)
        {
            let hint = Diagnostic::hint("index-zero", "A list has no item 0.");
            report.add(operands[1].at(), hint.advise("The first item is number 1."));
        }
        let ExprKind::Binary(op, operands) = &expr.kind else { return };
        match (op, &**operands) {
            (BinaryOp::Equal | BinaryOp::NotEqual, [left, right]) => {
                if let (Some(left), Some(right)) = (type_of(left), type_of(right))
                    && left != right
                {
                    let message = format!(
                        "This compares {} with {}, and those are never the same.",
                        left.noun(),
                        right.noun()
                    );
                    report.add(expr.at(), Diagnostic::hint("type-mismatch", message));
                }
            }
            (BinaryOp::Divide | BinaryOp::Remainder, [_, by]) if number(by) == Some(0.0) => {
                report.add(by.at(), Diagnostic::hint("divide-by-zero", "Nothing can be divided by 0."));
            }
            _ => {}
        }
    });
}

pub(super) fn unused_value() -> Diagnostic {
    Diagnostic::hint("unused-value", "This works out a value, and then does nothing with it.")
}

pub(super) fn wrong_type(found: SlotType, wanted: SlotType) -> Diagnostic {
    Diagnostic::hint(
        "type-mismatch",
        format!("This is {}, but {} is needed here.", found.noun(), wanted.noun()),
    )
}

fn advice(expr: &Expr, operand: &Expr) -> Option<String> {
    match operand.as_text() {
        Some(text) if Value::from(text).to_number().is_some() => {
            Some("Without its quotes, it would be a number.".into())
        }
        Some(_) if matches!(expr.kind, ExprKind::Binary(BinaryOp::Add, _)) => {
            Some("To stick text together, use “join”.".into())
        }
        _ => None,
    }
}

/// The operands that must be numbers or objects.
pub(crate) fn wanted_types(expr: &Expr) -> impl Iterator<Item = (&Expr, SlotType)> {
    let parameters: &[SlotType] = match &expr.kind {
        ExprKind::Binary(op, _) if op.is_arithmetic() || op.is_ordering() => &[SlotType::Number; 2],
        ExprKind::Unary(UnaryOp::Negate, _) => &[SlotType::Number],
        ExprKind::Call(name, _) => builtin(name).map_or(&[], |builtin| builtin.parameters),
        _ => &[],
    };
    let operands = expr.operands().iter().zip(parameters.iter().copied());
    operands.filter(|(_, wanted)| matches!(wanted, SlotType::Number | SlotType::Entity))
}

/// The type of an expression, where it can be known before the script runs.
pub(crate) fn type_of(expr: &Expr) -> Option<SlotType> {
    match &expr.kind {
        ExprKind::Literal(Value::Text(_)) => Some(SlotType::String),
        ExprKind::Literal(Value::Number(_)) | ExprKind::Unary(UnaryOp::Negate, _) => Some(SlotType::Number),
        ExprKind::Binary(op, _) if op.is_arithmetic() => Some(SlotType::Number),
        ExprKind::Literal(Value::Bool(_)) | ExprKind::Unary(..) | ExprKind::Binary(..) => {
            Some(SlotType::Boolean)
        }
        ExprKind::Name(name) => OBJECTS.contains(&name.as_str()).then_some(SlotType::Entity),
        ExprKind::Call(name, _) => {
            builtin(name).map(|builtin| builtin.returns).filter(|ty| *ty != SlotType::Any)
        }
        ExprKind::List(_) | ExprKind::Table(_) => Some(SlotType::List),
        ExprKind::Constant(_) | ExprKind::Slot(_) | ExprKind::Index(_) => None,
    }
}

/// Whether working it out may do something, or give another answer a moment later.
fn has_effect(expr: &Expr) -> bool {
    let only_reads = |name| builtin(name).is_some_and(is_pure);
    expr.as_call().is_some_and(|(name, _)| !only_reads(name)) || expr.operands().iter().any(has_effect)
}

pub(super) fn is_pure(call: &Builtin) -> bool {
    match call.name {
        "wbget" | "input" | "message_value" | "part_of" | "event_value" => true,
        "random" | "chance" | "spawn" => false,
        _ => call.returns != SlotType::Any,
    }
}

pub(super) fn check_when(mut condition: &Expr, report: &mut Report) {
    // This is how a WHEN without conditions is spelt.
    if condition.as_literal() == Some(&Value::Bool(true)) {
        return;
    }
    let mut all = Vec::new();
    while let ExprKind::Binary(BinaryOp::And, operands) = &condition.kind {
        all.push(&operands[1]);
        condition = &operands[0];
    }
    all.push(condition);
    for (at, condition) in all.iter().enumerate() {
        check_condition(condition, report);
        if all[at + 1..].iter().take(MOST_COMPARED).any(|earlier| contradicts(condition, earlier)) {
            let message =
                "This and an earlier condition can never both be true, so the sentence never fires.";
            report.add(condition.at(), Diagnostic::hint("always-false", message));
        }
    }
}

fn check_condition(condition: &Expr, report: &mut Report) {
    match truth(condition) {
        Some(true) => report.add(condition.at(), Diagnostic::hint("always-true", "This is always true.")),
        Some(false) => report.add(condition.at(), Diagnostic::hint("always-false", "This is never true.")),
        None => {}
    }
}

fn truth(expr: &Expr) -> Option<bool> {
    let ExprKind::Binary(op, operands) = &expr.kind else {
        return match &expr.kind {
            ExprKind::Literal(value) => Some(value.is_true()),
            ExprKind::Unary(UnaryOp::Not, operand) => truth(operand).map(|truth| !truth),
            _ => None,
        };
    };
    let [left, right] = &**operands;
    match op {
        BinaryOp::And | BinaryOp::Or => {
            let decisive = Some(*op == BinaryOp::Or);
            let (left, right) = (truth(left), truth(right));
            if left == decisive || right == decisive { decisive } else { left.and(right) }
        }
        _ if op.is_arithmetic() => number(expr).map(|number| number != 0.0),
        _ if left.same(right) && !has_effect(left) => compare(*op, 0.0, 0.0),
        _ => match (left.as_text(), right.as_text()) {
            (Some(_), Some(_)) if !op.is_ordering() => Some(*op == BinaryOp::NotEqual),
            _ => compare(*op, number(left)?, number(right)?),
        },
    }
}

fn number(expr: &Expr) -> Option<f64> {
    match &expr.kind {
        ExprKind::Literal(Value::Number(number)) => Some(*number),
        ExprKind::Unary(UnaryOp::Negate, operand) => Some(-number(operand)?),
        ExprKind::Binary(op, operands) if op.is_arithmetic() => {
            match (op, number(&operands[1])?, number(&operands[0])?) {
                (BinaryOp::Add, right, left) => Some(left + right),
                (BinaryOp::Subtract, right, left) => Some(left - right),
                (BinaryOp::Multiply, right, left) => Some(left * right),
                (BinaryOp::Divide, right, left) if right != 0.0 => Some(left / right),
                _ => None,
            }
        }
        _ => None,
    }
}

fn compare(op: BinaryOp, left: f64, right: f64) -> Option<bool> {
    match op {
        BinaryOp::Equal => Some(left == right),
        BinaryOp::NotEqual => Some(left != right),
        BinaryOp::Less => Some(left < right),
        BinaryOp::LessOrEqual => Some(left <= right),
        BinaryOp::Greater => Some(left > right),
        BinaryOp::GreaterOrEqual => Some(left >= right),
        _ => None,
    }
}

/// Whether two conditions hold the same thing against numbers, and no value satisfies both.
fn contradicts(a: &Expr, b: &Expr) -> bool {
    let (ExprKind::Binary(op, these), ExprKind::Binary(other, those)) = (&a.kind, &b.kind) else {
        return false;
    };
    let (Some(x), Some(y)) = (number(&these[1]), number(&those[1])) else { return false };
    let fails = |value| compare(*op, value, x).zip(compare(*other, value, y)).is_some_and(|(a, b)| !(a && b));
    these[0].same(&those[0])
        && !has_effect(&these[0])
        && [f64::NEG_INFINITY, x, x.midpoint(y), y, f64::INFINITY].into_iter().all(fails)
}

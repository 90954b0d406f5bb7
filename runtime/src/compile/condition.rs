//! Tests, which compile to jumps.

use prose_lang::Span;
use prose_lang::syntax::{BinaryOp, Expr, ExprKind, UnaryOp};

use super::expression::arithmetic;
use super::{Compiler, Label};
use crate::math::Binary;
use crate::program::{Condition, Operand};
use crate::state::SLACK;
use crate::vm::Op;
use crate::word::Word;

/// The comparison that holds exactly when this one does not. Only numbers are ordered, so there is no third case.
fn opposite(op: BinaryOp) -> BinaryOp {
    use BinaryOp::*;
    match op {
        Equal => NotEqual,
        NotEqual => Equal,
        Less => GreaterOrEqual,
        GreaterOrEqual => Less,
        Greater => LessOrEqual,
        _ => Greater,
    }
}

/// An ordering that has `time()` in it gives or takes a microsecond, as a wait does. This is the side to add to, and what.
pub fn slack(op: BinaryOp, sides: &[Expr; 2]) -> Option<(usize, Word)> {
    let has_time = |side: &Expr| {
        let mut found = false;
        side.walk(&mut |expr| found |= matches!(expr.as_call(), Some(("time", _))));
        found
    };
    let raised = match op {
        BinaryOp::Less | BinaryOp::GreaterOrEqual => 0,
        BinaryOp::Greater | BinaryOp::LessOrEqual => 1,
        _ => return None,
    };
    let side = sides.iter().position(has_time)?;
    Some((side, Word::number(if side == raised { SLACK } else { -SLACK })))
}

impl<'a> Compiler<'a> {
    /// Runs on if a WHEN's answer is true. Each condition that can make it false has its own way out to `missed`,
    /// so a watcher learns which it was at no cost to anyone else.
    pub(super) fn require(&mut self, answer: &'a Expr, missed: Label) {
        for condition in answer.conjuncts() {
            let label = self.label();
            let operands = self.branch(condition, false, label);
            let miss = self.condition(condition.span, operands, missed);
            self.unit.misses.push((label, miss, condition.span));
        }
    }

    pub(super) fn miss(&mut self, span: Span, missed: Label) {
        let miss = self.condition(span, Vec::new(), missed);
        self.emit(miss, span);
    }

    fn condition(&mut self, span: Span, operands: Vec<Operand>, goto: Label) -> Op {
        self.program.conditions.push(Condition { sentence: self.unit.sentence, span, operands });
        Op::Miss { condition: self.program.conditions.len() as u32 - 1, goto }
    }

    /// Jumps if the truth of an expression is `wanted`. Gives where the values that it tested are at the jump.
    pub(super) fn branch(&mut self, expr: &'a Expr, wanted: bool, goto: Label) -> Vec<Operand> {
        let span = expr.span;
        self.scope(|compiler| match &expr.kind {
            ExprKind::Literal(value) => {
                if value.is_true() == wanted {
                    compiler.emit(Op::Jump { goto }, span);
                }
                Vec::new()
            }
            ExprKind::Unary(UnaryOp::Not, operand) => compiler.branch(operand, !wanted, goto),
            ExprKind::Binary(op @ (BinaryOp::And | BinaryOp::Or), operands) => {
                let (decides, end) = (*op == BinaryOp::Or, compiler.label());
                compiler.branch(&operands[0], decides, if decides == wanted { goto } else { end });
                compiler.branch(&operands[1], wanted, goto);
                compiler.place(end);
                Vec::new()
            }
            ExprKind::Binary(op, operands) if arithmetic(*op).is_none() => {
                let tested = [compiler.operand(&operands[0]), compiler.operand(&operands[1])];
                let mut sides = tested;
                if let Some((side, k)) = slack(*op, operands) {
                    let to = compiler.reserve();
                    compiler.compute(Binary::Add, to, sides[side], Operand::Constant(k), span);
                    sides[side] = Operand::Register(to);
                }
                compiler.compare(if wanted { *op } else { opposite(*op) }, sides[0], sides[1], goto, span);
                tested.into()
            }
            _ => {
                let (a, tested) = match expr.as_call().filter(|(name, _)| *name != "input") {
                    Some((name, arguments)) => {
                        let to = compiler.reserve();
                        (to, compiler.call(name, arguments, to, span))
                    }
                    None => (compiler.register(expr), None),
                };
                compiler.emit(if wanted { Op::IfTrue { a, goto } } else { Op::IfFalse { a, goto } }, span);
                tested.unwrap_or(a..a + 1).map(Operand::Register).collect()
            }
        })
    }

    fn compare(&mut self, op: BinaryOp, a: Operand, b: Operand, goto: Label, span: Span) {
        use BinaryOp::*;
        let a = self.in_register(a, span);
        let jump = match (op, b) {
            (Equal, Operand::Constant(k)) => Op::IfEqualK { a, k, goto },
            (NotEqual, Operand::Constant(k)) => Op::IfUnequalK { a, k, goto },
            (Less, Operand::Constant(k)) => Op::IfLessK { a, k, goto },
            (LessOrEqual, Operand::Constant(k)) => Op::IfAtMostK { a, k, goto },
            (Greater, Operand::Constant(k)) => Op::IfGreaterK { a, k, goto },
            (_, Operand::Constant(k)) => Op::IfAtLeastK { a, k, goto },
            (Equal, Operand::Register(b)) => Op::IfEqual { a, b, goto },
            (NotEqual, Operand::Register(b)) => Op::IfUnequal { a, b, goto },
            (Less, Operand::Register(b)) => Op::IfLess { a, b, goto },
            (LessOrEqual, Operand::Register(b)) => Op::IfAtMost { a, b, goto },
            (Greater, Operand::Register(b)) => Op::IfLess { a: b, b: a, goto },
            (_, Operand::Register(b)) => Op::IfAtMost { a: b, b: a, goto },
        };
        self.emit(jump, span);
    }
}

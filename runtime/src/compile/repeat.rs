//! Loops.

use prose_lang::syntax::{BinaryOp, Body, Expr, ExprKind, ForEach, Stmt, StmtKind};

use super::Compiler;
use crate::program::Operand;
use crate::vm::{Builtin, Op, REGISTERS};
use crate::word::Word;

/// How many of a loop's constants are loaded ahead of it.
const MOST_HOISTED: usize = 8;

impl<'a> Compiler<'a> {
    /// The test stands after the body, so that each round takes one jump.
    pub(super) fn repeat(
        &mut self,
        whole: &'a Stmt,
        condition: Option<&'a Expr>,
        body: &'a Body,
        step: Option<&'a Stmt>,
    ) {
        let ([start, again, test, out], span) = ([(); 4].map(|()| self.label()), whole.span);
        let hoisted = self.unit.hoisted.len();
        if self.unit.loops.is_empty() {
            self.hoist(whole);
        }
        let count = condition.zip(step).and_then(|(condition, step)| self.count(condition, step, start));
        match condition.filter(|_| count.is_some()) {
            Some(condition) => drop(self.branch(condition, false, out)),
            None => self.emit(Op::Jump { goto: test }, span),
        }
        self.place(start);
        self.unit.loops.push((again, out));
        self.block(&body.statements);
        self.unit.loops.pop();
        self.place(again);
        if let Some(count) = count {
            self.emit(count, span);
        } else {
            self.block(step.map(std::slice::from_ref).unwrap_or_default());
            self.place(test);
            match condition {
                Some(condition) => drop(self.branch(condition, true, start)),
                None => self.emit(Op::Jump { goto: start }, span),
            }
        }
        self.place(out);
        self.unit.hoisted.truncate(hoisted);
    }

    pub(super) fn for_each(&mut self, whole: &'a Stmt, header: &'a ForEach) {
        let ([start, again, out], span) = ([(); 3].map(|()| self.label()), header.items.span);
        let (list, hoisted) = (self.reserve(), self.unit.hoisted.len());
        self.expression(&header.items, list);
        self.emit(Op::Builtin { builtin: Builtin::Rounds, to: list, from: list, count: 1 }, span);
        // The first two are named so that a wait keeps them. No variable can have such a name.
        let name = header.name.as_name().unwrap_or_default();
        self.name_variable(&format!("items of {name}"), list);
        for name in [&format!("rounds of {name}"), name] {
            let to = self.reserve();
            self.emit(Op::Constant { to, k: Word::ZERO }, span);
            self.name_variable(name, to);
        }
        if self.unit.loops.is_empty() {
            self.hoist(whole);
        }
        self.emit(Op::Jump { goto: again }, span);
        self.place(start);
        self.unit.loops.push((again, out));
        self.block(&header.body.statements);
        self.unit.loops.pop();
        self.place(again);
        self.emit(Op::Next { list, goto: start }, whole.span);
        self.place(out);
        self.unit.hoisted.truncate(hoisted);
    }

    /// Loads constants once instead of in every round. A wait keeps only variables, so a loop with one goes without.
    fn hoist(&mut self, whole: &'a Stmt) {
        let (mut waits, mut constants) = (false, Vec::new());
        whole.walk_expressions(&mut |expr| {
            waits |= matches!(expr.as_call(), Some(("wait", _)));
            constants.extend(self.constant(expr).filter(|word| word.as_text().is_none()));
            if let ExprKind::Index(operands) = &expr.kind {
                constants.extend(operands[1].as_text().map(|key| self.text(key)));
            }
        });
        for k in constants.into_iter().filter(|_| !waits) {
            if self.hoisted(k).is_none()
                && self.unit.hoisted.len() < MOST_HOISTED
                && self.unit.top < REGISTERS / 2
            {
                let register = self.in_register(Operand::Constant(k), whole.span);
                self.unit.hoisted.push((k, register));
            }
        }
    }

    /// One instruction for a step and a test such as `i += 2` and `i < n`.
    fn count(&mut self, condition: &Expr, step: &Stmt, goto: u32) -> Option<Op> {
        let StmtKind::Assign { target, op: Some(BinaryOp::Add), value } = &step.kind else { return None };
        let ExprKind::Binary(op @ (BinaryOp::Less | BinaryOp::LessOrEqual), sides) = &condition.kind else {
            return None;
        };
        let mut at_hand = |expr| match self.known(expr)? {
            Operand::Register(register) => Some(register),
            Operand::Constant(k) => self.hoisted(k),
        };
        let (step, limit, inclusive) = (at_hand(value)?, at_hand(&sides[1])?, *op == BinaryOp::LessOrEqual);
        sides[0].is_name(target.as_name()?).then(|| Op::Count {
            a: self.variable(target),
            step,
            limit,
            inclusive,
            goto,
        })
    }
}

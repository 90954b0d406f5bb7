//! Statements.

use prose_lang::Span;
use prose_lang::syntax::{Body, Expr, Stmt, StmtKind};

use super::Compiler;
use super::expression::arithmetic;
use crate::program::Operand;
use crate::vm::{Op, Register};
use crate::word::Word;

impl<'a> Compiler<'a> {
    pub(super) fn block(&mut self, statements: &'a [Stmt]) {
        self.scope(|compiler| statements.iter().for_each(|statement| compiler.statement(statement)));
    }

    pub(super) fn statement(&mut self, statement: &'a Stmt) {
        let span = statement.span;
        match &statement.kind {
            StmtKind::Expr(expr) => self.scope(|compiler| compiler.effect(expr)),
            StmtKind::Var { name, value } => {
                let register = self.reserve();
                self.expression(value, register);
                self.name_variable(name.as_name().unwrap_or_default(), register);
            }
            StmtKind::Assign { target, op, value } if target.as_name().is_none() => {
                self.scope(|compiler| compiler.assign_item(target, *op, value, span))
            }
            StmtKind::Assign { target, op: None, value } => self.expression(value, self.variable(target)),
            StmtKind::Assign { target, op: Some(op), value } => self.scope(|compiler| {
                let (variable, value) = (compiler.variable(target), compiler.operand(value));
                let function = arithmetic(*op).expect("only arithmetic can be joined to “=”");
                compiler.compute(function, variable, Operand::Register(variable), value, span);
            }),
            StmtKind::If { branches, otherwise } => self.choose(branches, otherwise.as_ref(), span),
            StmtKind::While { condition, body } => {
                self.scope(|compiler| compiler.repeat(statement, Some(condition), body, None))
            }
            StmtKind::For(header) => self.scope(|compiler| {
                header.start.iter().for_each(|start| compiler.statement(start));
                compiler.repeat(statement, header.condition.as_ref(), &header.body, header.step.as_ref());
            }),
            StmtKind::ForEach(header) => self.scope(|compiler| compiler.for_each(statement, header)),
            StmtKind::Return(value) => match (self.unit.answer, value) {
                (Some((fired, missed)), Some(answer)) => {
                    self.require(answer, missed);
                    self.emit(Op::Jump { goto: fired }, span);
                }
                (Some((_, missed)), None) => self.miss(span, missed),
                (None, _) => self.leave(value.as_ref(), span),
            },
            StmtKind::Break | StmtKind::Continue => {
                let (again, out) = *self.unit.loops.last().expect("loading has checked that there is a loop");
                let goto = if matches!(statement.kind, StmtKind::Break) { out } else { again };
                self.emit(Op::Jump { goto }, span);
            }
            StmtKind::Timing(_) | StmtKind::Comment { .. } => {}
        }
    }

    pub(super) fn variable(&self, name: &Expr) -> Register {
        let found = self.unit.variables.iter().rfind(|(own, _)| name.is_name(&own.name));
        found.expect("loading has checked that the variable exists").1
    }

    /// Ends a function, a THEN or a check.
    pub(super) fn leave(&mut self, result: Option<&'a Expr>, span: Span) {
        if !self.unit.is_function {
            return self.emit(Op::Stop, span);
        }
        self.scope(|compiler| {
            let result = result.map_or(Operand::Constant(Word::ZERO), |result| compiler.operand(result));
            let from = compiler.in_register(result, span);
            compiler.emit(Op::Return { from }, span);
        });
    }

    fn choose(&mut self, branches: &'a [(Expr, Body)], otherwise: Option<&'a Body>, span: Span) {
        let end = self.label();
        for (at, (condition, body)) in branches.iter().enumerate() {
            let skip = self.label();
            self.branch(condition, false, skip);
            self.block(&body.statements);
            if at + 1 < branches.len() || otherwise.is_some() {
                self.emit(Op::Jump { goto: end }, span);
            }
            self.place(skip);
        }
        otherwise.into_iter().for_each(|body| self.block(&body.statements));
        self.place(end);
    }
}

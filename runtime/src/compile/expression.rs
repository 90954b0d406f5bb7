//! Values. An expression writes its result last, so the result may go to a variable that it reads.

use prose_lang::Span;
use prose_lang::syntax::{BinaryOp, Expr, ExprKind, UnaryOp};

use super::Compiler;
use crate::Value;
use crate::math::{Binary, Unary};
use crate::program::Operand;
use crate::vm::{Builtin, Op, Register};
use crate::word::Word;

pub fn arithmetic(op: BinaryOp) -> Option<Binary> {
    Some(match op {
        BinaryOp::Add => Binary::Add,
        BinaryOp::Subtract => Binary::Subtract,
        BinaryOp::Multiply => Binary::Multiply,
        BinaryOp::Divide => Binary::Divide,
        BinaryOp::Remainder => Binary::Remainder,
        _ => return None,
    })
}

impl<'a> Compiler<'a> {
    pub(super) fn expression(&mut self, expr: &'a Expr, to: Register) {
        let span = expr.span;
        if let Some(known) = self.known(expr) {
            return self.copy(known, to, span);
        }
        self.scope(|compiler| match &expr.kind {
            ExprKind::Name(name) if name == "self" => compiler.emit(Op::Me { to }, span),
            ExprKind::Name(name) if name == "it" => compiler.emit(Op::It { to }, span),
            ExprKind::Name(_) => {
                compiler.emit(Op::Builtin { builtin: Builtin::Creator, to, from: 0, count: 0 }, span)
            }
            ExprKind::Call(name, arguments) => drop(compiler.call(name, arguments, to, span)),
            ExprKind::List(items) => compiler.literal(Builtin::List, items, to, span),
            ExprKind::Table(entries) => compiler.literal(Builtin::Table, entries, to, span),
            ExprKind::Index(operands) => {
                let (whole, index) = (compiler.register(&operands[0]), compiler.register(&operands[1]));
                compiler.emit(Op::Item { to, whole, index }, span);
            }
            ExprKind::Unary(UnaryOp::Negate, operand) => {
                let a = compiler.register(operand);
                compiler.emit(Op::Unary { function: Unary::Negate, to, a }, span);
            }
            ExprKind::Binary(op, operands) => match arithmetic(*op) {
                Some(function) => {
                    let (a, b) = (compiler.operand(&operands[0]), compiler.operand(&operands[1]));
                    compiler.compute(function, to, a, b, span);
                }
                None => compiler.truth(expr, to),
            },
            _ => compiler.truth(expr, to),
        });
    }

    fn truth(&mut self, test: &'a Expr, to: Register) {
        let (no, end) = (self.label(), self.label());
        self.branch(test, false, no);
        self.emit(Op::Constant { to, k: Word::TRUE }, test.span);
        self.emit(Op::Jump { goto: end }, test.span);
        self.place(no);
        self.emit(Op::Constant { to, k: Word::FALSE }, test.span);
        self.place(end);
    }

    pub(super) fn constant(&mut self, expr: &Expr) -> Option<Word> {
        let word = match &expr.kind {
            ExprKind::Literal(literal) => self.state.word(&literal.into()).ok()?,
            ExprKind::Name(name) if name == "world" => Word::WORLD,
            ExprKind::Constant(name) => {
                // Rows move and lists have versions, so code cannot hold those.
                let is_fixed =
                    |value: &Value| !matches!(value, Value::Object(_) | Value::List(_) | Value::Table(_));
                let value = self.host.constant(name).filter(is_fixed);
                value.and_then(|value| self.state.word(&value).ok()).unwrap_or_else(|| {
                    self.missing.constants.insert(name.clone());
                    Word::ZERO
                })
            }
            _ => return None,
        };
        if word.as_text().is_some() {
            self.program.constants.push(word);
        }
        Some(word)
    }

    /// The value of an expression that needs no code.
    pub(super) fn known(&mut self, expr: &Expr) -> Option<Operand> {
        self.constant(expr).map(Operand::Constant).or_else(|| match &expr.kind {
            ExprKind::Name(name) if !prose_lang::builtin::OBJECTS.contains(&name.as_str()) => {
                Some(Operand::Register(self.variable(expr)))
            }
            ExprKind::Call(name, arguments) if name == "input" => {
                let input = self.unit.inputs.iter().position(|input| Some(*input) == arguments[0].as_text());
                input.map(|input| Operand::Register(input as Register))
            }
            _ => None,
        })
    }

    pub(super) fn operand(&mut self, expr: &'a Expr) -> Operand {
        self.known(expr).unwrap_or_else(|| {
            let to = self.reserve();
            self.expression(expr, to);
            Operand::Register(to)
        })
    }

    pub(super) fn register(&mut self, expr: &'a Expr) -> Register {
        let operand = self.operand(expr);
        self.in_register(operand, expr.span)
    }

    pub(super) fn in_register(&mut self, operand: Operand, span: Span) -> Register {
        match operand {
            Operand::Register(register) => register,
            Operand::Constant(k) => self.hoisted(k).unwrap_or_else(|| {
                let to = self.reserve();
                self.emit(Op::Constant { to, k }, span);
                to
            }),
        }
    }

    pub(super) fn hoisted(&self, k: Word) -> Option<Register> {
        self.unit.hoisted.iter().find(|(held, _)| *held == k).map(|(_, register)| *register)
    }

    fn copy(&mut self, operand: Operand, to: Register, span: Span) {
        match operand {
            Operand::Register(from) => self.emit(Op::Move { to, from }, span),
            Operand::Constant(k) => self.emit(Op::Constant { to, k }, span),
        }
    }

    pub(super) fn compute(&mut self, function: Binary, to: Register, a: Operand, b: Operand, span: Span) {
        use Operand::{Constant, Register};
        let op = match (function, a, b) {
            (Binary::Add, Register(a), Constant(k)) => Op::AddK { to, a, k },
            (Binary::Add, Constant(k), Register(a)) if k.is_number() => Op::AddK { to, a, k },
            (Binary::Subtract, Register(a), Constant(k)) if k.is_number() => {
                Op::AddK { to, a, k: Word::number(-k.float()) }
            }
            (Binary::Multiply, Register(a), Constant(k)) => Op::MultiplyK { to, a, k },
            (Binary::Multiply, Constant(k), Register(a)) if k.is_number() => Op::MultiplyK { to, a, k },
            (Binary::Divide, Register(a), Constant(k)) => Op::DivideK { to, a, k },
            (Binary::Remainder, Register(a), Constant(k)) => Op::RemainderK { to, a, k },
            _ => {
                let (a, b) = (self.in_register(a, span), self.in_register(b, span));
                match function {
                    Binary::Add => Op::Add { to, a, b },
                    Binary::Subtract => Op::Subtract { to, a, b },
                    Binary::Multiply => Op::Multiply { to, a, b },
                    Binary::Divide => Op::Divide { to, a, b },
                    _ => Op::Binary { function, to, a, b },
                }
            }
        };
        self.emit(op, span);
    }
}

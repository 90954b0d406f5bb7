//! Tells whether a sentence has changed. Saved games hold fingerprints, so they are the same on every machine.

use std::fmt::{self, Write};

use foldhash::HashMap;
use prose_lang::Span;
use prose_lang::syntax::{Expr, ExprKind, Sentence, Stmt, StmtKind};

/// FNV-1a, over a spelling of the syntax tree that has no layout and no comments.
struct Hash(u64);

impl Write for Hash {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0 =
            text.bytes().fold(self.0, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3));
        Ok(())
    }
}

pub fn fingerprint(sentence: &Sentence) -> u64 {
    Hash::of(|hash| hash.sentence(sentence))
}

/// For the call of each `wait`: the fingerprints of the simple statement before it, of itself, and of the one after it.
pub fn around_waits(then: &[Stmt]) -> HashMap<Span, [u64; 3]> {
    let mut simple = Vec::new();
    for outer in then {
        outer.walk_statements(&mut |statement| simple.extend(statement.is_simple().then_some(statement)));
    }
    let of = |at: usize| simple.get(at).map_or(0, |statement| Hash::of(|hash| hash.statement(statement)));
    let waits = simple.iter().enumerate().filter_map(|(at, statement)| match &statement.kind {
        StmtKind::Expr(call) if matches!(call.as_call(), Some(("wait", _))) => {
            Some((call.span, [at.wrapping_sub(1), at, at + 1].map(of)))
        }
        _ => None,
    });
    waits.collect()
}

impl Hash {
    fn of(spell: impl FnOnce(&mut Self) -> fmt::Result) -> u64 {
        let mut hash = Self(0xCBF2_9CE4_8422_2325);
        spell(&mut hash).expect("a hash takes any text");
        hash.0
    }

    fn target(&mut self, target: &Expr) -> fmt::Result {
        match target.as_name() {
            Some(name) => self.write_str(name),
            None => self.expression(target),
        }
    }

    fn sentence(&mut self, sentence: &Sentence) -> fmt::Result {
        write!(self, "{} {}:", sentence.otherwise, sentence.page.as_deref().unwrap_or(""))?;
        sentence.events.iter().try_for_each(|event| self.expression(event))?;
        self.block(sentence.when.iter().flatten())?;
        self.block(sentence.then.iter().flatten())
    }

    fn block<'a>(&mut self, statements: impl IntoIterator<Item = &'a Stmt>) -> fmt::Result {
        self.write_str("{")?;
        statements.into_iter().try_for_each(|statement| self.statement(statement))?;
        self.write_str("}")
    }

    fn statement(&mut self, statement: &Stmt) -> fmt::Result {
        match &statement.kind {
            StmtKind::Expr(value) => self.expression(value),
            StmtKind::Var { name, value } => {
                self.write_str("var ").and(self.target(name)).and(self.expression(value))
            }
            StmtKind::Assign { target, op, value } => {
                self.target(target)?;
                write!(self, "{}=", op.map_or("", |op| op.symbol())).and(self.expression(value))
            }
            StmtKind::If { branches, otherwise } => {
                for (condition, body) in branches {
                    self.write_str("if").and(self.expression(condition)).and(self.block(&body.statements))?;
                }
                self.block(otherwise.iter().flat_map(|body| &body.statements))
            }
            StmtKind::While { condition, body } => {
                self.write_str("while").and(self.expression(condition)).and(self.block(&body.statements))
            }
            StmtKind::For(header) => {
                self.write_str("for").and(self.block(&header.start))?;
                header.condition.iter().try_for_each(|condition| self.expression(condition))?;
                self.block(&header.step).and(self.block(&header.body.statements))
            }
            StmtKind::ForEach(header) => {
                self.write_str("for ").and(self.target(&header.name)).and(self.expression(&header.items))?;
                self.block(&header.body.statements)
            }
            StmtKind::Return(value) => {
                self.write_str("return")?;
                value.iter().try_for_each(|value| self.expression(value)).and(self.write_str(";"))
            }
            StmtKind::Break => self.write_str("break;"),
            StmtKind::Continue => self.write_str("continue;"),
            StmtKind::Timing(timing) => self.write_str(timing.keyword()),
            StmtKind::Comment { .. } => Ok(()),
        }
    }

    fn expression(&mut self, expr: &Expr) -> fmt::Result {
        match &expr.kind {
            ExprKind::Literal(prose_lang::Value::Text(text)) => write!(self, "({}\"{text}", text.len()),
            ExprKind::Literal(value) => write!(self, "({value}"),
            ExprKind::Name(name) | ExprKind::Constant(name) => write!(self, "(${name}"),
            ExprKind::Call(name, _) => write!(self, "(@{name}"),
            ExprKind::Unary(op, _) => write!(self, "({op:?}"),
            ExprKind::Binary(op, _) => write!(self, "({}", op.symbol()),
            ExprKind::List(_) => self.write_str("([]"),
            ExprKind::Table(_) => self.write_str("({}"),
            ExprKind::Index(_) => self.write_str("([.]"),
            ExprKind::Slot(slot) => write!(self, "(#{slot}"),
        }?;
        expr.operands().iter().try_for_each(|operand| self.expression(operand))?;
        self.write_str(")")
    }
}

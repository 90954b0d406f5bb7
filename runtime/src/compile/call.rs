//! Calls: to the language, to the script's own functions, and to the game.

use std::ops::Range;

use prose_lang::Span;
use prose_lang::syntax::Expr;

use super::shared::SharedCall;
use super::{Callee, Compiler};
use crate::math::{Binary, Unary};
use crate::program::{Landmarks, Operand, WaitPoint};
use crate::vm::{Builtin, Op, Register};
use crate::word::Word;

impl<'a> Compiler<'a> {
    /// An expression whose result is not wanted.
    pub(super) fn effect(&mut self, expr: &'a Expr) {
        match expr.as_call() {
            Some(("wait", [seconds])) => self.wait(seconds, expr.span),
            Some((name, arguments)) if self.write(name, arguments, expr.span) => {}
            Some((name, arguments)) if name.starts_with("wb") && self.is_library(name) => {
                self.library_call(name, arguments, 0, expr.span);
            }
            _ => drop(self.operand(expr)),
        }
    }

    /// Gives the registers of the arguments, if they are still there afterwards.
    pub(super) fn call(
        &mut self,
        name: &'a str,
        arguments: &'a [Expr],
        to: Register,
        span: Span,
    ) -> Option<Range<Register>> {
        let (op, kept) = match self.instruction(name, arguments, to, span) {
            Some(op) => (op, None),
            None => {
                let (from, count) = (self.arguments(arguments), arguments.len() as u16);
                if matches!(name, "length" | "contains") {
                    self.empty_if_unset(&arguments[0], from, span);
                }
                let op = match Builtin::named(name) {
                    Some(builtin) => Op::Builtin { builtin, to, from, count },
                    None => Op::Host { function: self.host_function(name), to, from, count },
                };
                (op, Some(from..from.saturating_add(count)))
            }
        };
        self.emit(op, span);
        kept
    }

    /// Read straight from a whiteboard, a key that was never set is empty, and not the text "0".
    pub(super) fn empty_if_unset(&mut self, argument: &Expr, a: Register, span: Span) {
        if matches!(argument.as_call(), Some(("wbget", _))) {
            self.emit(Op::EmptyIfUnset { a }, span);
        }
    }

    /// The instruction for a call that has one of its own, after the code for its operands.
    fn instruction(&mut self, name: &'a str, arguments: &'a [Expr], to: Register, span: Span) -> Option<Op> {
        Some(match (name, arguments, Unary::named(name), Binary::named(name)) {
            (_, [a], Some(function), _) => Op::Unary { function, to, a: self.register(a) },
            (_, [a, b], _, Some(function)) => {
                Op::Binary { function, to, a: self.register(a), b: self.register(b) }
            }
            ("time", ..) => Op::Time { to },
            ("delta_time", ..) => Op::DeltaTime { to },
            ("message_value", ..) => Op::MessageValue { to },
            ("wbget", [object, key], ..) => match self.column(key) {
                Some(column) if object.is_name("self") => Op::GetOwn { to, column },
                Some(column) => Op::Get { to, object: self.register(object), column },
                None => Op::GetKey { to, object: self.register(object), key: self.register(key) },
            },
            ("call", [name, inputs @ ..], ..) => {
                let function = self.functions[&Callee::Sentence(name.as_text()?)];
                Op::Call { function, to, from: self.arguments(inputs) }
            }
            ("shared call", [name, inputs @ ..], ..) => {
                let (name, count, from) = (name.as_text()?.into(), inputs.len(), self.arguments(inputs));
                self.shared.calls.push(SharedCall { at: self.program.code.len(), name, count, to, from });
                Op::Missing { why: Word::EMPTY }
            }
            _ if self.is_library(name) => {
                self.library_call(name, arguments, to, span).unwrap_or(Op::Constant { to, k: Word::ZERO })
            }
            _ if self.write(name, arguments, span) => Op::Constant { to, k: Word::ZERO },
            ("wbset", [object, key, value], ..) => Op::SetKey {
                to,
                object: self.register(object),
                key: self.register(key),
                from: self.register(value),
            },
            _ => Op::Call {
                function: *self.functions.get(&Callee::Function(name))?,
                to,
                from: self.arguments(arguments),
            },
        })
    }

    /// Puts values in the next free registers, and gives the first.
    pub(super) fn arguments(&mut self, arguments: &'a [Expr]) -> Register {
        let from = self.unit.top as Register;
        for argument in arguments {
            let to = self.reserve();
            self.expression(argument, to);
        }
        from
    }

    /// The column of a key that is written out.
    pub(super) fn column(&mut self, key: &Expr) -> Option<u32> {
        let key = self.state.key_named(key.as_text()?);
        self.state.boards.column(key)
    }

    /// Compiles the call if it writes to a column, and says whether it does.
    fn write(&mut self, name: &str, arguments: &'a [Expr], span: Span) -> bool {
        let ("wbset" | "wbadd", [object, key, value]) = (name, arguments) else { return false };
        let Some(column) = self.column(key) else { return false };
        let other = (!object.is_name("self")).then(|| self.register(object));
        let op = match (name, other, self.operand(value)) {
            ("wbadd", None, Operand::Constant(k)) => Op::AddOwnK { k, column },
            ("wbadd", None, value) => Op::AddOwn { from: self.in_register(value, span), column },
            ("wbadd", Some(object), value) => {
                Op::AddTo { from: self.in_register(value, span), object, column }
            }
            (_, None, value) => Op::SetOwn { from: self.in_register(value, span), column },
            (_, Some(object), value) => Op::Set { from: self.in_register(value, span), object, column },
        };
        self.emit(op, span);
        true
    }

    fn wait(&mut self, seconds: &'a Expr, span: Span) {
        let (seconds, sentence) = (self.register(seconds), self.unit.sentence);
        self.emit(Op::Wait { seconds, point: self.program.sentences[sentence].waits.len() as u32 }, span);
        let point = WaitPoint {
            resume: self.here(),
            variables: self.unit.variables.len(),
            innermost: self.innermost(),
            span,
            landmarks: Landmarks::default(),
        };
        self.program.sentences[sentence].waits.push(point);
    }

    fn host_function(&mut self, name: &str) -> u32 {
        self.host.function(name).unwrap_or_else(|| {
            self.missing.functions.insert(name.into());
            0
        })
    }
}

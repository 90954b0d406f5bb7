//! Lists and tables that are written out, changes to them, and the other calls of the library.

use prose_lang::Span;
use prose_lang::builtin::library;
use prose_lang::limits::LITERAL_BATCH;
use prose_lang::syntax::{BinaryOp, Expr, ExprKind};

use super::expression::arithmetic;
use super::{Callee, Compiler};
use crate::library::CALLS;
use crate::program::Operand;
use crate::state::Change;
use crate::vm::{Builtin, Op, Register};
use crate::word::Word;

impl<'a> Compiler<'a> {
    pub(super) fn literal(&mut self, builtin: Builtin, items: &'a [Expr], to: Register, span: Span) {
        let made = self.reserve();
        self.emit(Op::Constant { to: made, k: Word::ZERO }, span);
        let batches = items.len().div_ceil(LITERAL_BATCH).max(1);
        for at in 0..batches {
            let batch = items.chunks(LITERAL_BATCH).nth(at).unwrap_or_default();
            self.scope(|compiler| compiler.arguments(batch));
            let to = if at + 1 == batches { to } else { made };
            self.emit(Op::Builtin { builtin, to, from: made, count: 1 + batch.len() as u16 }, span);
        }
    }

    /// `a[i][j] = value`, which is `a = replaced(a, i, replaced(a[i], j, value))`.
    pub(super) fn assign_item(
        &mut self,
        target: &'a Expr,
        op: Option<BinaryOp>,
        value: &'a Expr,
        span: Span,
    ) {
        let (mut indexes, mut rest) = (Vec::new(), target);
        while let ExprKind::Index(operands) = &rest.kind {
            indexes.push(&operands[1]);
            rest = &operands[0];
        }
        let (mut whole, mut levels) = (self.variable(rest), Vec::new());
        while let Some(index) = indexes.pop() {
            let (index, item) = (self.register(index), self.reserve());
            if op.is_some() || !indexes.is_empty() {
                self.emit(Op::Item { to: item, whole, index }, span);
            }
            levels.push((std::mem::replace(&mut whole, item), index));
        }
        let mut value = match op.and_then(arithmetic) {
            Some(function) => {
                let value = self.operand(value);
                self.compute(function, whole, Operand::Register(whole), value, span);
                whole
            }
            None => self.register(value),
        };
        for (whole, index) in levels.into_iter().rev() {
            self.emit(Op::Replace { to: whole, whole, index, value }, span);
            value = whole;
        }
    }

    /// Whether the library answers a call, since neither the script nor the game has a function of its name.
    pub(super) fn is_library(&mut self, name: &'a str) -> bool {
        library(name).is_some()
            && !self.functions.contains_key(&Callee::Function(name))
            && *self.library.entry(name).or_insert_with(|| self.host.function(name).is_none())
    }

    /// The last instruction of a call of the library, after the code for its operands. With none, its result is 0.
    pub(super) fn library_call(
        &mut self,
        name: &str,
        arguments: &'a [Expr],
        to: Register,
        span: Span,
    ) -> Option<Op> {
        // The compiler only hints at this, since the name may be the game's, so it must not stop the scripts loading.
        if let Some(call) = library(name).filter(|call| !call.accepts(arguments.len())) {
            let why = self.text(&call.miscounted(arguments.len()).message);
            self.emit(Op::Missing { why }, span);
            return None;
        }
        let Some((change, is_on_whiteboard)) = Change::named(name) else {
            self.program.reads_events |= name == "event_value";
            let call = CALLS.iter().position(|(known, _)| *known == name).expect("the library is tested");
            let (builtin, count) = (Builtin::Library(call as u8), arguments.len() as u16);
            let from = self.arguments(arguments);
            if name == "part_of" {
                self.empty_if_unset(&arguments[0], from, span);
            }
            return Some(Op::Builtin { builtin, to, from, count });
        };
        if is_on_whiteboard {
            self.change_whiteboard(change, arguments, span);
            return None;
        }
        let whole = self.register(&arguments[0]);
        let (index, value) = self.index_and_value(change, &arguments[1..], span);
        Some(match change {
            Change::Append => Op::Append { to, whole, value },
            Change::Replace => Op::Replace { to, whole, index, value },
            _ => Op::Change { change, to, whole, index, value },
        })
    }

    fn change_whiteboard(&mut self, change: Change, arguments: &'a [Expr], span: Span) {
        let (object, rest) = (&arguments[0], &arguments[2..]);
        let Some(column) = self.column(&arguments[1]) else {
            let (from, to) = (self.arguments(&arguments[..2]), [self.reserve(), self.reserve()]);
            let (index, value) = self.index_and_value(change, rest, span);
            self.emit(Op::Move { to: to[0], from: index }, span);
            self.emit(Op::Move { to: to[1], from: value }, span);
            return self
                .emit(Op::Builtin { builtin: Builtin::Change(change), to: from, from, count: 4 }, span);
        };
        let other = (!object.is_name("self")).then(|| self.register(object));
        let (index, value) = self.index_and_value(change, rest, span);
        let op = match other {
            Some(object) => Op::ChangeOn { change, object, index, value, column },
            None => Op::ChangeOwn { change, index, value, column },
        };
        self.emit(op, span);
    }

    /// A change that has no index is given its value for one, and a removal is given 0 for a value.
    fn index_and_value(&mut self, change: Change, rest: &'a [Expr], span: Span) -> (Register, Register) {
        let first = self.register(&rest[0]);
        match rest.get(1) {
            Some(value) => (first, self.register(value)),
            None if change == Change::Remove => {
                (first, self.in_register(Operand::Constant(Word::ZERO), span))
            }
            None => (first, first),
        }
    }
}

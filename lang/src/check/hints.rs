//! Hints about whole sentences: ones that do nothing, say the same twice, or do something far too often.

use std::hash::{BuildHasher, Hash, Hasher};

use foldhash::HashMap;

use super::pace::Pace;
use super::{Report, cascade, values};
use crate::builtin::defines_function;
use crate::syntax::*;
use crate::{Diagnostic, Registry};

/// What a sentence has from the sentences that it stands under, and from its own WHEN.
#[derive(Clone, Copy, Default)]
struct Setting<'a> {
    has_event: bool,
    has_it: bool,
    has_message: bool,
    parent: Option<&'a Pace<'a>>,
}

struct Hints<'a> {
    registry: &'a Registry,
    report: &'a mut Report,
}

pub(super) fn check(file: &File, registry: &Registry, report: &mut Report) {
    for item in &file.items {
        match item {
            Item::Function(function) => {
                function.body.iter().for_each(|statement| values::check(statement, report))
            }
            Item::Statement(statement) => values::check(statement, report),
            Item::Sentence(_) => {}
        }
    }
    Hints { registry, report }.siblings(file.sentences(), Setting::default());
}

impl Hints<'_> {
    fn siblings<'a>(&mut self, sentences: impl Iterator<Item = &'a Sentence> + Clone, setting: Setting) {
        cascade::check(sentences.clone(), self.report);
        let (mut seen, mut sentences) = (HashMap::default(), sentences.peekable());
        while let Some(sentence) = sentences.next() {
            // A sentence that does nothing may still be there to keep an `otherwise` from firing.
            let leads = sentences.peek().is_some_and(|next| next.otherwise);
            let acts =
                |statement: &Stmt| !matches!(statement.kind, StmtKind::Timing(_) | StmtKind::Comment { .. });
            if sentence.sentences.is_empty() && !sentence.then.iter().flatten().any(acts) {
                if !leads && sentence.note.is_empty() {
                    let hint = Diagnostic::hint("empty-sentence", "This sentence does nothing yet.");
                    self.report.add(sentence.at(), hint.advise("Put an action in its THEN."));
                }
            } else if !leads && !sentence.otherwise && self.report.has_room_for_hints() {
                let first = *seen.entry(digest(sentence, seen.hasher())).or_insert(sentence);
                if !std::ptr::eq(first, sentence) && is_twin(first, sentence) {
                    let message =
                        "This sentence is the same as one above it, so everything in it happens twice.";
                    self.report.add(sentence.at(), Diagnostic::hint("duplicate-sentence", message));
                }
            }
            self.sentence(sentence, setting);
        }
    }

    fn sentence(&mut self, sentence: &Sentence, mut setting: Setting) {
        setting.has_event |= !sentence.events.is_empty();
        for event in &sentence.events {
            self.follow(event, &mut setting);
            values::check_expression(event, self.report);
        }
        let mut had_it = None;
        for statement in sentence.statements() {
            // When it stops, the WHEN has found nobody.
            match statement.kind {
                StmtKind::Timing(Timing::End) => {
                    had_it = had_it.or(Some(std::mem::take(&mut setting.has_it)))
                }
                StmtKind::Timing(_) => setting.has_it = had_it.take().unwrap_or(setting.has_it),
                _ => {}
            }
            statement.walk(&mut |part| {
                if let Visited::Expr(expr) = part {
                    self.follow(expr, &mut setting);
                }
            });
            values::check(statement, self.report);
        }
        setting.has_it = had_it.unwrap_or(setting.has_it);
        self.after_removal(sentence.then.as_deref().unwrap_or_default());
        if let Some([.., Stmt { kind: StmtKind::Return(Some(condition)), .. }]) = sentence.when.as_deref() {
            values::check_when(condition, self.report);
        }
        let pace = Pace::new(sentence, setting.parent);
        if !setting.has_event {
            self.every_tick(sentence, &pace);
        }
        if !sentence.sentences.is_empty() {
            self.siblings(sentence.sentences.iter(), Setting { parent: Some(&pace), ..setting });
        }
    }

    /// Follows an expression in the order in which it runs, to see whether `it` is anyone yet.
    fn follow(&mut self, expr: &Expr, setting: &mut Setting) {
        expr.operands().iter().for_each(|operand| self.follow(operand, setting));
        match &expr.kind {
            ExprKind::Name(name) if name == "it" && !setting.has_it => {
                let hint = Diagnostic::hint("no-it", "“it” is nobody here.");
                self.report.add(
                    expr.at(),
                    hint.advise("Bumping, seeing, creating or being told makes something “it”."),
                );
            }
            ExprKind::Call(name, _) if name == "message_value" && !setting.has_message => {
                self.report
                    .add(expr.at(), Diagnostic::hint("no-message", "This sentence is not told any message."));
            }
            ExprKind::Call(name, _) if !(setting.has_it && setting.has_message) => {
                // A function has whatever its caller has, and a call that we know nothing of may bind anything.
                setting.has_message |= name == "told" || defines_function(name);
                setting.has_it |=
                    defines_function(name) || self.registry.callable(name).is_none_or(|known| known.binds_it);
            }
            _ => {}
        }
    }

    /// An object that has removed itself reads as 0, and does not come back from a wait.
    fn after_removal(&mut self, then: &[Stmt]) {
        let removes_self = |statement: &Stmt| match &statement.kind {
            StmtKind::Expr(expr) => matches!(expr.as_call(), Some(("remove", [who])) if who.is_name("self")),
            _ => false,
        };
        for actions in then.split(|statement| matches!(statement.kind, StmtKind::Timing(_))) {
            for statement in actions.iter().skip_while(|statement| !removes_self(statement)).skip(1) {
                let mut needs_self = false;
                statement.walk_expressions(&mut |expr| {
                    needs_self |= expr.is_name("self") || matches!(expr.as_call(), Some(("wait", _)));
                });
                if needs_self {
                    let hint = Diagnostic::hint("after-remove", "This object has been removed by now.");
                    self.report.add(statement.at(), hint.advise("Put “Remove me” last."));
                }
            }
        }
    }

    fn every_tick(&mut self, sentence: &Sentence, pace: &Pace) {
        let mut timing = Timing::Update;
        for statement in sentence.then.iter().flatten() {
            if let StmtKind::Timing(next) = statement.kind {
                timing = next;
            } else if timing == Timing::Update && self.is_one_shot(statement) && !pace.holds_back() {
                let hint =
                    Diagnostic::hint("every-tick", "This happens on every tick, many times each second.");
                self.report.add(statement.at(), hint.advise("Put “Just once” (on_start) before it."));
            }
        }
    }

    /// A call that nobody wants on every tick, or a plain loop of them.
    fn is_one_shot(&self, statement: &Stmt) -> bool {
        match &statement.kind {
            StmtKind::Expr(Expr { kind: ExprKind::Call(name, _), .. }) => {
                self.registry.callable(name).is_some_and(|known| known.once)
            }
            StmtKind::For(header) => header.body.statements.iter().any(|inner| self.is_one_shot(inner)),
            StmtKind::ForEach(header) => header.body.statements.iter().any(|inner| self.is_one_shot(inner)),
            _ => false,
        }
    }
}

/// Equal for twins, and rarely for others.
fn digest(sentence: &Sentence, hasher: &impl BuildHasher) -> u64 {
    let mut digest = hasher.build_hasher();
    (&sentence.page, sentence.sentences.len()).hash(&mut digest);
    let mut add = |expr: &Expr| match &expr.kind {
        ExprKind::Literal(value) => value.hash(&mut digest),
        ExprKind::Name(name) | ExprKind::Constant(name) | ExprKind::Call(name, _) => name.hash(&mut digest),
        ExprKind::Binary(op, _) => op.hash(&mut digest),
        _ => digest.write_u8(0),
    };
    sentence.walk_expressions(&mut add);
    digest.finish()
}

fn is_twin(a: &Sentence, b: &Sentence) -> bool {
    fn lines(sentence: &Sentence) -> impl Iterator<Item = String> {
        let statements = sentence.statements().filter(|statement| !statement.is_comment());
        sentence.events.iter().map(print_expression).chain(statements.map(print_statement))
    }
    (&a.page, a.otherwise, a.sentences.len()) == (&b.page, b.otherwise, b.sentences.len())
        && lines(a).eq(lines(b))
        && a.sentences.iter().zip(&b.sentences).all(|(a, b)| is_twin(a, b))
}

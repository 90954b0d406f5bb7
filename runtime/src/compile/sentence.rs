//! Sentences, their events, and the functions that are made of them.

use prose_lang::syntax::{self, Expr, Stmt, StmtKind, Timing};

use super::fingerprint::{around_waits, fingerprint};
use super::vectorize::Placed;
use super::{Callee, Compiler, Label};
use crate::program::{Landmarks, Listener, Sentence};
use crate::vm::{Builtin, OUT, Op, Phase};
use crate::word::Word;

/// The name and the inputs of a `called` sentence.
pub(super) fn signature(sentence: &syntax::Sentence) -> Option<(Callee<'_>, &[Expr])> {
    match sentence.events.first()?.as_call()? {
        ("called", [name, inputs @ ..]) => Some((Callee::Sentence(name.as_text()?), inputs)),
        ("shared called", [name, inputs @ ..]) => Some((Callee::Shared(name.as_text()?), inputs)),
        _ => None,
    }
}

/// The parts of a THEN, each with the phases in which it runs.
fn timed_parts(then: &[Stmt]) -> impl Iterator<Item = (u8, &[Stmt])> {
    let is_timing = |statement: &Stmt| matches!(statement.kind, StmtKind::Timing(_));
    then.chunk_by(move |_, next| !is_timing(next)).map(|part| match part[0].kind {
        StmtKind::Timing(Timing::Start) => (Phase::Start as u8, part),
        StmtKind::Timing(Timing::End) => (Phase::End as u8, part),
        _ => (WHILE_TRUE, part),
    })
}

const WHILE_TRUE: u8 = Phase::Start as u8 | Phase::Update as u8;

impl<'a> Compiler<'a> {
    pub(super) fn siblings(
        &mut self,
        siblings: &[&'a syntax::Sentence],
        parent: Option<usize>,
    ) -> Vec<usize> {
        let mut indexes = Vec::with_capacity(siblings.len());
        for (at, source) in siblings.iter().enumerate() {
            let index = self.declare(source, parent);
            let sentence = &mut self.program.sentences[index];
            sentence.otherwise = source.otherwise && at > 0;
            sentence.chained = siblings.get(at + 1).is_some_and(|next| next.otherwise);
            let runs_by_itself = !sentence.in_function;
            if runs_by_itself {
                self.sentence(source, index);
            }
            let subs = self.siblings(&source.sentences.iter().collect::<Vec<_>>(), Some(index));
            let remembers = subs.iter().any(|sub| self.program.sentences[*sub].remembers);
            let end = self.program.sentences.len();
            let sentence = &mut self.program.sentences[index];
            (sentence.subs, sentence.end, sentence.remembers) = (subs, end, sentence.remembers || remembers);
            if let Some((callee, inputs)) = signature(source) {
                if let Callee::Shared(name) = callee {
                    self.shared
                        .functions
                        .entry(name.into())
                        .or_insert((self.functions[&callee], inputs.len()));
                }
                self.function(callee, source.name_span, Some(index), |compiler| {
                    compiler.unit.inputs = inputs.iter().filter_map(Expr::as_text).collect();
                    compiler.unit.top = inputs.len();
                    compiler.inline(source, index, None);
                });
            }
            indexes.push(index);
        }
        indexes
    }

    fn declare(&mut self, source: &syntax::Sentence, parent: Option<usize>) -> usize {
        let page = source.page.as_deref().map(|page| self.text(page));
        let (index, above) =
            (self.program.sentences.len(), parent.map(|parent| &self.program.sentences[parent]));
        let mapping = self.program.scripts[self.script].places.around(source.name_span);
        // A sentence without a uid of its own finds that of a sentence around it, which ends later.
        let uid = mapping.filter(|mapping| mapping.span.end <= source.span.end + 1);
        let sentence = Sentence {
            index,
            parent,
            script: self.script,
            cast: self.cast,
            name: source.name.clone(),
            uid: uid.map(|mapping| mapping.uid.clone()),
            fingerprint: fingerprint(source),
            page,
            in_function: signature(source).is_some() || above.is_some_and(|above| above.in_function),
            under_event: !source.events.is_empty() || above.is_some_and(|above| above.under_event),
            ..Sentence::default()
        };
        self.program.sentences.push(sentence);
        index
    }

    fn sentence(&mut self, source: &'a syntax::Sentence, index: usize) {
        let mut timers = 0..;
        let listeners = source.events.iter().map(|event| self.listener(event, &mut timers)).collect();
        let actions = source.then.as_deref().unwrap_or_default();
        // Each event is a new start, so under one every action runs.
        let is_polled = !self.program.sentences[index].under_event;
        let is_timed = is_polled && timed_parts(actions).any(|(phases, _)| phases != WHILE_TRUE);
        let (mut then, mut placed) = (0, Vec::new());
        let when = self.unit(source.name_span, |compiler| {
            compiler.when(source, index, OUT);
            then = compiler.here();
            timed_parts(actions)
                .for_each(|(phases, part)| compiler.part(phases, part, is_timed, &mut placed));
        });
        let (stop, vectorized) = (self.here(), self.vectorize(source, &placed));
        let sentence = &mut self.program.sentences[index];
        (sentence.listeners, sentence.vectorized) = (listeners, vectorized);
        (sentence.when, sentence.then, sentence.stop) = (when, then, stop);
        sentence.has_end = timed_parts(actions).any(|(phases, _)| phases == Phase::End as u8);
        sentence.remembers = is_timed || is_polled && !sentence.waits.is_empty();
        if !sentence.waits.is_empty() {
            let (places, around) = (&self.program.scripts[self.script].places, around_waits(actions));
            for point in &mut sentence.waits {
                point.landmarks = Landmarks { block: places.uid(point.span), around: around[&point.span] };
            }
        }
    }

    fn listener(&mut self, event: &'a Expr, timers: &mut std::ops::RangeFrom<usize>) -> Listener {
        let (name, arguments) = event.as_call().expect("loading has checked that an event is a call");
        let is_message = name == "told";
        let code = |compiler: &mut Self| {
            compiler.unit(event.span, |compiler| {
                let from = compiler.arguments(arguments);
                if is_message {
                    compiler
                        .emit(Op::Builtin { builtin: Builtin::Join, to: from, from, count: 1 }, event.span);
                }
            })
        };
        match name {
            "started" => return Listener::Started,
            "every" => {
                return Listener::Every { arguments: code(self), timer: timers.next().unwrap_or_default() };
            }
            _ if !is_message && !self.host.has_event(name) => drop(self.missing.events.insert(name.into())),
            _ => {}
        }
        let first = arguments.first().and_then(|first| self.constant(first));
        let first = first.filter(|first| !is_message || first.as_text().is_some());
        let is_decided = arguments.len() == usize::from(first.is_some());
        let (key, fresh) = ((self.text(name), first), self.program.topics.len());
        let topic = *self.program.topics.entry(key).or_insert(fresh);
        Listener::Topic { topic, arguments: (!is_decided).then(|| (code(self), arguments.len())) }
    }

    /// Runs on when the WHEN is true, and goes to `missed` when it is not.
    fn when(&mut self, source: &'a syntax::Sentence, index: usize, missed: Label) {
        self.unit.sentence = index;
        if let Some(when) = &source.when {
            let fired = self.label();
            self.unit.answer = Some((fired, missed));
            match when
                .iter()
                .rposition(|statement| !statement.is_comment())
                .map(|last| (last, &when[last].kind))
            {
                Some((last, StmtKind::Return(Some(answer)))) => self.scope(|compiler| {
                    when[..last].iter().for_each(|statement| compiler.statement(statement));
                    compiler.require(answer, missed);
                }),
                _ => {
                    self.block(when);
                    self.miss(source.name_span, missed);
                }
            }
            self.unit.answer = None;
            self.place(fired);
        }
        self.emit(Op::Fire { sentence: index as u32 }, source.name_span);
    }

    fn part(&mut self, phases: u8, part: &'a [Stmt], is_timed: bool, placed: &mut Vec<Placed<'a>>) {
        let (span, skip) = (part[0].span, self.label());
        if is_timed {
            // Later parts can see this one's variables even when it is skipped.
            self.scope(|compiler| {
                for _ in part.iter().filter(|statement| matches!(statement.kind, StmtKind::Var { .. })) {
                    let to = compiler.reserve();
                    compiler.emit(Op::Constant { to, k: Word::ZERO }, span);
                }
            });
            self.emit(Op::UnlessPhase { phases, goto: skip }, span);
        }
        for statement in part {
            placed.push((statement, phases, self.here()));
            self.statement(statement);
        }
        self.place(skip);
    }

    /// A sentence in a function, with all under it. If it fires, it sets the register `taken`.
    fn inline(&mut self, source: &'a syntax::Sentence, index: usize, taken: Option<u16>) {
        let (span, skip) = (source.name_span, self.label());
        if let Some(page) = self.program.sentences[index].page {
            let to = self.scope(|compiler| compiler.reserve());
            self.emit(Op::Builtin { builtin: Builtin::Page, to, from: 0, count: 0 }, span);
            self.emit(Op::IfUnequalK { a: to, k: page, goto: skip }, span);
        }
        self.when(source, index, skip);
        taken.into_iter().for_each(|to| self.emit(Op::Constant { to, k: Word::TRUE }, span));
        self.block(source.then.as_deref().unwrap_or_default());
        if !source.sentences.is_empty() {
            self.scope(|compiler| compiler.inline_subs(source, index));
        }
        self.place(skip);
    }

    fn inline_subs(&mut self, source: &'a syntax::Sentence, index: usize) {
        let span = source.name_span;
        let (it, taken) = (self.reserve(), self.reserve());
        self.emit(Op::It { to: it }, span);
        for (sub, index) in source.sentences.iter().zip(self.program.sentences[index].subs.clone()) {
            let skip = self.label();
            if self.program.sentences[index].otherwise {
                self.emit(Op::IfTrue { a: taken, goto: skip }, span);
            } else {
                self.emit(Op::Constant { to: taken, k: Word::FALSE }, span);
            }
            self.inline(sub, index, Some(taken));
            self.emit(Op::BindIt { from: it }, span);
            self.place(skip);
        }
    }
}

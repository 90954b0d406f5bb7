//! What is wrong with a syntax tree, whether it was parsed from text or built from blocks.

mod arguments;
mod calls;
mod cascade;
mod fractions;
mod hints;
mod pace;
mod rules;
mod values;

use crate::limits::MAX_DIAGNOSTICS;
use crate::syntax::{At, File, Parsed, parse};
use crate::{Diagnostic, Registry};

pub(crate) use calls::miscounted;
pub(crate) use cascade::MAKE_IT_OTHERWISE;
pub(crate) use fractions::is_fraction;
pub(crate) use values::{type_of, wanted_types};

pub(crate) fn check(file: &File, registry: &Registry, report: &mut Report) {
    rules::check(file, report);
    hints::check(file, registry, report);
    arguments::check(file, registry, report);
}

/// Parses Prose and checks its rules. A tree without diagnostics is fit to run.
pub fn load(text: &str) -> Parsed {
    let mut parsed = parse(text);
    if parsed.diagnostics.is_empty() {
        let mut report = Report::default();
        rules::check(&parsed.tree, &mut report);
        parsed.diagnostics = report.finish(|at, diagnostic| diagnostic.at(at.span));
    }
    parsed
}

/// Diagnostics with the nodes that they are about.
#[derive(Default)]
pub(crate) struct Report {
    errors: Vec<(At, Diagnostic)>,
    hints: Vec<(At, Diagnostic)>,
}

impl Report {
    pub fn add(&mut self, at: impl Into<At>, diagnostic: Diagnostic) {
        let list = if diagnostic.is_error() { &mut self.errors } else { &mut self.hints };
        if list.len() < MAX_DIAGNOSTICS {
            list.push((at.into(), diagnostic));
        }
    }

    /// Once it has none, there is no point in working out advice for another error.
    pub fn has_room(&self) -> bool {
        self.errors.len() < MAX_DIAGNOSTICS
    }

    pub fn has_room_for_hints(&self) -> bool {
        self.hints.len() < MAX_DIAGNOSTICS
    }

    pub fn finish(self, place: impl Fn(At, Diagnostic) -> Diagnostic) -> Vec<Diagnostic> {
        // A draft stands in for a block with an error, and hints about the draft would only confuse.
        let broken: foldhash::HashSet<_> = self.errors.iter().map(|(at, _)| (at.origin.0, at.span)).collect();
        let hints = self.hints.into_iter().filter(|(at, _)| !broken.contains(&(at.origin.0, at.span)));
        let mut all: Vec<_> =
            self.errors.into_iter().chain(hints).map(|(at, found)| place(at, found)).collect();
        all.sort_by_key(|diagnostic| (diagnostic.severity, diagnostic.span.map(|span| span.start)));
        // A block in the wrong place breaks the rules of both blocks and text, and one message is enough.
        all.dedup_by(|a, b| a == b || a.code == "misplaced" && (&a.code, a.span) == (&b.code, b.span));
        all
    }
}

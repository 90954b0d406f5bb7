//! What is wrong with a syntax tree, whether it was parsed from text or built from blocks.

mod calls;
mod rules;

use crate::limits::MAX_DIAGNOSTICS;
use crate::syntax::{At, File, Parsed, parse};
use crate::{Diagnostic, Registry};

pub(crate) fn check(file: &File, registry: &Registry, report: &mut Report) {
    let _ = registry;
    rules::check(file, report);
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

    pub fn finish(self, place: impl Fn(At, Diagnostic) -> Diagnostic) -> Vec<Diagnostic> {
        let mut all: Vec<_> =
            self.errors.into_iter().chain(self.hints).map(|(at, found)| place(at, found)).collect();
        all.sort_by_key(|diagnostic| (diagnostic.severity, diagnostic.span.map(|span| span.start)));
        // A block in the wrong place breaks the rules of both blocks and text, and one message is enough.
        all.dedup_by(|a, b| a == b || a.code == "misplaced" && (&a.code, a.span) == (&b.code, b.span));
        all
    }
}

//! The three ways to write a script, behind one type.

use crate::check::{self, Report};
use crate::compile::missing_entry;
use crate::syntax::{self, Expr, File, Parsed};
use crate::{Compiled, Diagnostic, Facts, Host, Index, ProjectData, Registry, Script, compile, stuck};

#[derive(Debug, Clone, Copy)]
pub enum Source<'a> {
    Blocks(&'a Script),
    Prose(&'a str),
    Stuck(&'a str),
}

impl<'a> Source<'a> {
    /// Hand-written text, if the file's name ends in `.prose` or `.stuck`, in any letter case.
    pub fn of_file(name: &str, text: &'a str) -> Option<Self> {
        match name.rsplit_once('.')?.1.to_ascii_lowercase().as_str() {
            "prose" => Some(Self::Prose(text)),
            "stuck" => Some(Self::Stuck(text)),
            _ => None,
        }
    }

    /// The Prose that a game gets, with the errors and hints that need no other script.
    ///
    /// Hand-written Prose ships as it is, so that a fault's line is the author's. Spans are in the author's text.
    pub fn compile(self, registry: &Registry, data: Option<&ProjectData>) -> Compiled {
        let (Parsed { tree, mut diagnostics }, prose) = match self {
            Self::Blocks(script) => return compile(script, registry, data),
            Self::Prose(text) => (syntax::parse(text), Some(text.to_owned())),
            Self::Stuck(text) => (stuck::parse_stuck(text), None),
        };
        // What is left of a broken file would only give misleading messages.
        if diagnostics.is_empty() {
            let mut report = Report::default();
            check::check(&tree, registry, &mut report);
            data.inspect(|data| check_ids(&tree, registry, data, &mut report));
            diagnostics = report.finish(|at, diagnostic| diagnostic.at(at.span));
        }
        Compiled { prose: prose.unwrap_or_else(|| syntax::print(&tree)), diagnostics, source_map: Vec::new() }
    }

    /// Likewise in a project, with all the errors that it can have there. Only hints depend on the other scripts.
    pub fn compile_in(
        self,
        registry: &Registry,
        data: &ProjectData,
        host: Option<&Host>,
    ) -> (Compiled, Facts) {
        let (mut compiled, facts) = (self.compile(registry, Some(data)), Facts::new(self, registry));
        if host.is_some() {
            let calls = Index::default().problems(&facts, registry, host);
            compiled.diagnostics.splice(..0, calls.into_iter().filter(Diagnostic::is_error));
        }
        (compiled, facts)
    }

    pub(crate) fn parses(self) -> bool {
        match self {
            Self::Blocks(_) => true,
            Self::Prose(text) => syntax::parse(text).diagnostics.is_empty(),
            Self::Stuck(text) => stuck::parse_stuck(text).diagnostics.is_empty(),
        }
    }

    /// The source in the standard layout. Text with syntax errors is refused.
    pub fn format(self) -> Result<String, Vec<Diagnostic>> {
        let accept = |parsed: Parsed| {
            if parsed.diagnostics.is_empty() { Ok(parsed.tree) } else { Err(parsed.diagnostics) }
        };
        match self {
            Self::Blocks(script) => Ok(script.to_json()),
            Self::Prose(text) => accept(syntax::parse(text)).map(|tree| syntax::print(&tree)),
            Self::Stuck(text) => accept(stuck::parse_stuck(text)).map(|_| stuck::format(text)),
        }
    }
}

/// Text has no dropdowns, so any id in it can be mistyped. The game may still know it, so this is only a hint.
fn check_ids(file: &File, registry: &Registry, data: &ProjectData, report: &mut Report) {
    file.walk_expressions(&mut |expr: &Expr| {
        let Some((name, arguments)) = expr.as_call() else { return };
        for (index, slot) in registry.callable(name).into_iter().flat_map(|callable| &callable.ids) {
            if let Some(argument) = arguments.get(*index)
                && let Some(id) = argument.as_text()
                && report.has_room_for_hints()
                && !data.ids(slot).any(|known| known == id)
            {
                report.add(
                    argument.at(),
                    Diagnostic { severity: crate::Severity::Hint, ..missing_entry(id, slot) },
                );
            }
        }
    });
}

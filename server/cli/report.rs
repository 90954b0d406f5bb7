//! Shows diagnostics beside the lines that they are about.

use std::io::{ErrorKind, IsTerminal, Write, stderr, stdout};
use std::process::ExitCode;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use prose_lang::{Checked, Diagnostic, line_and_column};

/// A minified file is one line, and showing that helps nobody.
const LONGEST_LINE: usize = 1000;

/// Prints every diagnostic to stderr, and gives the exit code that they call for.
pub(super) fn show(files: &[Checked]) -> ExitCode {
    let in_colour = stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none();
    let renderer = if in_colour { Renderer::styled() } else { Renderer::plain() };
    for file in files {
        for diagnostic in &file.diagnostics {
            // Whoever closed stderr still gets the exit code.
            writeln!(stderr(), "{}\n", renderer.render(&[group(file, diagnostic)])).ok();
        }
    }
    exit_code(files)
}

pub(super) fn exit_code(files: &[Checked]) -> ExitCode {
    if files.iter().any(Checked::has_errors) { ExitCode::FAILURE } else { ExitCode::SUCCESS }
}

/// Prints a result. A reader that has seen enough, as `head` does, is no failure.
pub(super) fn output(text: &str) -> std::io::Result<()> {
    match stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome,
    }
}

/// "1 file", "2 files".
pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn group<'a>(file: &'a Checked, diagnostic: &'a Diagnostic) -> Group<'a> {
    let level = if diagnostic.is_error() { Level::ERROR } else { Level::WARNING.with_name("hint") };
    let group = Group::with_title(level.primary_title(&diagnostic.message).id(&diagnostic.code));
    let group = match diagnostic.span.map(|span| span.range()) {
        None => group.element(Origin::path(&file.path)),
        Some(span) => {
            let (line, column) = line_and_column(&file.text, span.start);
            let start = file.text[..span.start].rfind('\n').map_or(0, |at| at + 1);
            let end = span.start + file.text[span.start..].lines().next().map_or(0, str::len);
            if end - start > LONGEST_LINE {
                group.element(Origin::path(&file.path).line(line).char_column(column))
            } else {
                let marked = AnnotationKind::Primary.span(span.start - start..span.end.min(end) - start);
                group.element(
                    Snippet::source(&file.text[start..end])
                        .path(&file.path)
                        .line_start(line)
                        .annotation(marked),
                )
            }
        }
    };
    group.elements(diagnostic.hint.iter().map(|hint| Level::HELP.message(hint)))
}

/// Exits with 2.
pub fn wrong_usage(message: &str) -> ! {
    clap::Error::raw(clap::error::ErrorKind::MissingRequiredArgument, format!("{message}\n")).exit()
}

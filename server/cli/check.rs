//! `prose check`

use std::path::PathBuf;
use std::process::ExitCode;

use prose_lang::{Checked, Diagnostic, check_file, check_folder, is_project_file, line_and_column};
use serde::Serialize;

use super::check_uploads;
use super::input::{self, BlocksArgs};
use super::report::{self, counted};
use crate::platform::standard;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A project folder, or any one of its files
    path: PathBuf,
    /// Print the diagnostics as JSON, on stdout
    #[arg(long, env = "PROSE_JSON")]
    json: bool,
    #[command(flatten)]
    blocks: BlocksArgs,
}

#[derive(Serialize)]
struct Summary<'a> {
    files: usize,
    errors: usize,
    hints: usize,
    diagnostics: Vec<Located<'a>>,
}

#[derive(Serialize)]
struct Located<'a> {
    file: &'a str,
    line: Option<usize>,
    column: Option<usize>,
    #[serde(flatten)]
    diagnostic: &'a Diagnostic,
}

pub(super) fn run(Args { path, json, blocks }: Args) -> anyhow::Result<ExitCode> {
    let checked = if path.is_dir() {
        blocks.refuse_for_a_folder();
        let files = input::read_folder(&path, is_project_file)?;
        let checked = [check_folder(&files, &standard::sources()), check_uploads::in_folder(&path, &files)];
        checked
            .into_iter()
            .flatten()
            .map(|file| Checked { path: input::shown(&path.join(&file.path)), ..file })
            .collect()
    } else {
        let bytes = input::read(&path)?;
        match check_uploads::alone(&path, &bytes) {
            Some(upload) => vec![upload],
            None => vec![check_file(&input::shown(&path), &bytes, &blocks.registry(&path)?)],
        }
    };
    let summary = summarise(&checked);
    if json {
        report::output(&(serde_json::to_string_pretty(&summary)? + "\n"))?;
        return Ok(report::exit_code(&checked));
    }
    let code = report::show(&checked);
    let Summary { files, errors, hints, .. } = summary;
    eprintln!(
        "Checked {}: {}, {}.",
        counted(files, "file"),
        counted(errors, "error"),
        counted(hints, "hint")
    );
    Ok(code)
}

fn summarise(files: &[Checked]) -> Summary<'_> {
    let mut diagnostics = Vec::new();
    for file in files {
        diagnostics.extend(file.diagnostics.iter().map(|diagnostic| {
            let (line, column) =
                diagnostic.span.map(|span| line_and_column(&file.text, span.start as usize)).unzip();
            Located { file: &file.path, line, column, diagnostic }
        }));
    }
    let errors = diagnostics.iter().filter(|located| located.diagnostic.is_error()).count();
    Summary { files: files.len(), errors, hints: diagnostics.len() - errors, diagnostics }
}

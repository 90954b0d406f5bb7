//! `prose build`

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::bail;
use prose_lang::{Bundle, Checked, Files, check_folder, is_project_file};

use super::progress::spinner;
use super::{input, output, report};
use crate::folders;
use crate::platform::standard;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A project folder
    folder: PathBuf,
    /// The file to write, instead of stdout
    #[arg(short, long, env = "PROSE_OUTPUT", value_name = "FILE")]
    output: Option<PathBuf>,
}

pub(super) fn run(Args { folder, output }: Args) -> anyhow::Result<ExitCode> {
    let building = spinner("Building");
    let files = input::read_folder(&folder, is_project_file)?;
    let project = folders::parse(&files).ok();
    let bundle = project.as_ref().and_then(Bundle::write);
    let stale = project.filter(|_| bundle.is_some()).map(|project| folders::worth_keeping(&project, None));
    drop(building);
    input::warn_of_orphans(&files);
    for path in stale.into_iter().flatten() {
        eprintln!("warning: {path} is not what its .json compiles to, and the bundle follows the .json");
    }
    match (bundle, output) {
        (Some(bundle), Some(path)) => output::write(&path, bundle.as_bytes())?,
        (Some(bundle), None) => report::output(&bundle)?,
        (None, _) => {
            report::show(&errors(&folder, &files));
            bail!("the project has errors, so no bundle was written");
        }
    }
    Ok(ExitCode::SUCCESS)
}

/// What keeps a folder from being compiled afresh, which an old .prose does not, and what its scenes cannot find.
pub(super) fn errors(folder: &Path, files: &Files) -> Vec<Checked> {
    let mut checked = check_folder(files, &standard::sources());
    for file in &mut checked {
        file.path = input::shown(&folder.join(&file.path));
        file.diagnostics
            .retain(|found| found.is_error() && found.code != "stale" || found.code == "missing-in-scene");
    }
    checked
}

//! `prose fmt`

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use prose_lang::{Checked, Script, Source, decode};

use super::{input, output, report};

#[derive(clap::Args)]
pub(super) struct Args {
    /// A project folder, or a script, .prose or .stuck file. It is rewritten in place
    path: PathBuf,
    /// Change nothing, and fail if a file is not in the standard layout
    #[arg(long, env = "PROSE_CHECK")]
    check: bool,
}

pub(super) fn run(Args { path, check }: Args) -> anyhow::Result<ExitCode> {
    let files = if path.is_dir() {
        let files = input::read_folder(&path, is_source)?;
        files.into_iter().map(|(name, bytes)| (path.join(name), bytes)).collect()
    } else {
        vec![(path.clone(), input::read(&path)?)]
    };
    let mut code = ExitCode::SUCCESS;
    for (path, bytes) in files {
        let shown = input::shown(&path);
        match formatted(&path, &bytes) {
            Err(refused) => code = report::show(&[refused]),
            Ok(None) => eprintln!("Left {shown} as it is, to keep its comments and commas."),
            // Git on Windows changes the line endings of a file that was formatted.
            Ok(Some(text)) if check && decode(&bytes)?.replace("\r\n", "\n") != text => {
                eprintln!("{shown} is not in the standard layout.");
                code = ExitCode::FAILURE;
            }
            Ok(Some(text)) if !check && text.as_bytes() != bytes => {
                output::write(&path, text.as_bytes())?;
                eprintln!("Formatted {shown}.");
            }
            Ok(Some(_)) => {}
        }
    }
    Ok(code)
}

fn is_source(name: &str) -> bool {
    let is_script = input::is_json(name) && name.to_ascii_lowercase().starts_with("scripts/");
    (is_script || Source::of_file(name, "").is_some()) && !name.split('/').any(|part| part.starts_with('.'))
}

/// Nothing for a script file that is more than plain JSON, since writing it again would lose its comments.
fn formatted(path: &Path, bytes: &[u8]) -> Result<Option<String>, Checked> {
    let name = input::shown(path);
    Checked::read(&name, bytes, |text| match Source::of_file(&name, text) {
        Some(source) => source.format().map(Some),
        None => {
            let script = Script::parse(text).map_err(|error| vec![error.to_diagnostic(text)])?;
            Ok(input::is_plain_json(text).then(|| script.to_json()))
        }
    })
}

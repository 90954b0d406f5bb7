//! `prose compile`

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use prose_lang::check_file;

use super::input::{self, BlocksArgs};
use super::report;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A script .json, or a .stuck file
    file: PathBuf,
    #[command(flatten)]
    blocks: BlocksArgs,
}

pub(super) fn run(Args { file, blocks }: Args) -> anyhow::Result<ExitCode> {
    let checked = check_file(&input::shown(&file), &input::read(&file)?, &blocks.registry(&file)?);
    let code = report::show(std::slice::from_ref(&checked));
    if !checked.has_errors() {
        let prose =
            checked.prose.with_context(|| format!("{} defines blocks, and is not a script", checked.path))?;
        report::output(&prose)?;
    }
    Ok(code)
}

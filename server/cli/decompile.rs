//! `prose decompile`

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::ensure;
use prose_lang::{Checked, decompile};

use super::input::{self, BlocksArgs};
use super::report;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A .prose file
    file: PathBuf,
    #[command(flatten)]
    blocks: BlocksArgs,
}

pub(super) fn run(Args { file, blocks }: Args) -> anyhow::Result<ExitCode> {
    let (path, registry) = (input::shown(&file), blocks.registry()?);
    ensure!(!input::is_json(&path), "{path} is already blocks; `prose compile` turns it into Prose");
    match Checked::read(&path, &input::read(&file)?, |text| decompile(text, &registry)) {
        Ok(script) => Ok(report::output(&script.to_json()).map(|()| ExitCode::SUCCESS)?),
        Err(refused) => Ok(report::show(&[refused])),
    }
}

//! `prose backup` and `prose restore`

use std::path::PathBuf;

use indicatif::{ProgressBar, ProgressStyle};

use super::StoreArgs;
use super::serve::stop_signal;
use crate::operations::backup;

#[derive(clap::Args)]
pub struct Args {
    file: PathBuf,
    #[command(flatten)]
    store: StoreArgs,
}

fn progress() -> anyhow::Result<ProgressBar> {
    Ok(ProgressBar::no_length()
        .with_style(ProgressStyle::with_template("{spinner} {human_pos} rows, now {msg}")?))
}

/// Dropping the work removes its working copy, which a plain exit would leave behind.
async fn unless_stopped(work: impl Future<Output = anyhow::Result<()>>) -> anyhow::Result<()> {
    tokio::select! {
        () = stop_signal()? => anyhow::bail!("stopped before the end"),
        outcome = work => outcome,
    }
}

pub async fn back_up(args: Args) -> anyhow::Result<()> {
    unless_stopped(backup::back_up(&args.store.location(), &args.file, &progress()?)).await?;
    eprintln!("Wrote {}.", args.file.display());
    Ok(())
}

pub async fn restore(args: Args) -> anyhow::Result<()> {
    unless_stopped(backup::restore(&args.file, &args.store.location(), &progress()?)).await?;
    eprintln!("Restored {}.", args.file.display());
    Ok(())
}

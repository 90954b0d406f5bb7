//! `prose backup` and `prose restore`

use std::path::PathBuf;

use indicatif::{ProgressBar, ProgressStyle};

use super::StoreArgs;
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

pub async fn back_up(args: Args) -> anyhow::Result<()> {
    backup::back_up(&args.store.location(), &args.file, &progress()?).await?;
    eprintln!("Wrote {}.", args.file.display());
    Ok(())
}

pub async fn restore(args: Args) -> anyhow::Result<()> {
    backup::restore(&args.file, &args.store.location(), &progress()?).await?;
    eprintln!("Restored {}.", args.file.display());
    Ok(())
}

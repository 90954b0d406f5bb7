//! `prose backup`, `prose restore` and `prose revoke-restored`

use std::path::PathBuf;
use std::time::Duration;

use anyhow::ensure;
use indicatif::{ProgressBar, ProgressStyle};

use super::StoreArgs;
use super::serve::stop_signal;
use crate::operations::backup::credentials::{self, Counts};
use crate::operations::backup::{self, Restoring};
use crate::operations::upgrade;
use crate::platform::budget::Budget;
use crate::platform::bus::Bus;
use crate::platform::quota::Quota;
use crate::realtime::Hub;

#[derive(clap::Args)]
pub struct Args {
    file: PathBuf,
    #[command(flatten)]
    store: StoreArgs,
}

#[derive(clap::Args)]
pub struct RestoreArgs {
    #[arg(required_unless_present = "in_place")]
    file: Option<PathBuf>,
    /// The server was stopped before the backup and has not run since, so nothing is lost and no numbers are skipped
    #[arg(long = "move")]
    is_move: bool,
    /// Take no file: the store was put back by other means, such as pg_restore or a copy of its folder
    #[arg(long, conflicts_with_all = ["file", "is_move"])]
    in_place: bool,
    #[command(flatten)]
    store: StoreArgs,
}

#[derive(clap::Args)]
pub struct RevokeArgs {
    /// Also end each password that has not been changed since the restore; `prose user password` gives a new one
    #[arg(long)]
    passwords: bool,
    #[command(flatten)]
    store: StoreArgs,
}

fn progress() -> anyhow::Result<ProgressBar> {
    let bar = ProgressBar::no_length().with_style(ProgressStyle::with_template("{spinner} Copying {msg}")?);
    bar.enable_steady_tick(Duration::from_millis(100));
    Ok(bar)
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

fn table(Counts { sessions, personal_tokens, build_tokens, passwords }: Counts) -> String {
    format!(
        "  sessions         {sessions}\n  personal tokens  {personal_tokens}\n  build tokens     {build_tokens}\n  \
         passwords        {passwords}"
    )
}

pub async fn restore(args: RestoreArgs) -> anyhow::Result<()> {
    let location = args.store.location();
    let restoring = if args.is_move { Restoring::Moved } else { Restoring::Older };
    if let Some(file) = &args.file {
        unless_stopped(backup::restore(file, &location, restoring, &progress()?)).await?;
        eprintln!("Restored {}.", file.display());
    } else {
        backup::mark_restored(&location).await?;
        eprintln!("Marked {location} as restored.");
    }
    if restoring == Restoring::Older {
        let store = upgrade::open_existing(&location).await?;
        let counts = credentials::count(&store.read, None).await?;
        store.close().await;
        eprintln!(
            "\nThese credentials from the backup work again, even those that were revoked or changed after it was made:\n{}\n\
             To end the sessions and tokens, run `prose revoke-restored` on this store, or use the Users page.\n\
             Accounts that were disabled or erased since the backup are back, and so are members who were removed.\n\
             Invitations have been ended, and play links turned off. New releases skip the numbers that may have been used since the backup.",
            table(counts)
        );
    }
    Ok(())
}

pub async fn revoke(args: RevokeArgs) -> anyhow::Result<()> {
    let location = args.store.location();
    let store = upgrade::open_existing(&location).await?;
    ensure!(
        sqlx::query("SELECT 1 FROM last_restore").fetch_optional(&store.read).await?.is_some(),
        "{location} has no record of a restore; if it was put back by other means, run `prose restore --in-place` first"
    );
    let counts = credentials::revoke(
        &Hub::new(store.clone(), Bus::default(), Budget::default(), Quota::default()),
        None,
        args.passwords,
    )
    .await?;
    store.close().await;
    eprintln!("Ended these credentials from the backup:\n{}", table(counts));
    Ok(())
}

//! Making a backup.

use std::path::Path;

use anyhow::{Context, ensure};
use indicatif::ProgressBar;

use super::scratch::Scratch;
use super::{Outcomes, has_users};
use crate::operations::upgrade;
use crate::platform::blocking;
use crate::platform::store::{Location, Store, belongs_to_a_store, now};

pub async fn back_up(location: &Location, file: &Path, progress: &ProgressBar) -> anyhow::Result<()> {
    let store = Store::connect_existing(location).await?;
    // A released schema is copied as it is, so that a backup made before an upgrade is one to go back to.
    let is_older = store.schema().await? == Some(upgrade::RELEASED_SCHEMA);
    upgrade::bring_to(&store, if is_older { upgrade::RELEASED_SCHEMA } else { upgrade::SCHEMA }).await?;
    ensure!(has_users(&store).await?, "{location} holds no accounts, so there is nothing to back up");
    let started = now();
    let outcome = async {
        // A link is followed, since it may lead to another disk.
        let file = file
            .canonicalize()
            .ok()
            .filter(|_| file.is_symlink())
            .map_or_else(|| std::path::absolute(file), Ok)?;
        ensure!(
            file.is_file() || !file.is_symlink() && !file.exists(),
            "{} is not a plain file",
            file.display()
        );
        if let Location::Sqlite(path) = location {
            ensure!(
                file.canonicalize().ok() != Some(path.canonicalize()?),
                "a backup cannot replace the database itself"
            );
        }
        ensure!(
            !file.exists() || !belongs_to_a_store(&file),
            "{} is part of a database, which a backup must not replace",
            file.display()
        );
        write(&store, &file, progress).await.map(|_| file)
    }
    .await;
    if !is_older && let Err(error) = Outcomes::record(&store, started, &outcome).await {
        eprintln!("warning: the server cannot be told of this backup: {error:#}");
    }
    store.close().await;
    outcome.map(drop)
}

/// The file appears whole or not at all, so a failed backup never replaces a good one. Gives its size.
pub(super) async fn write(store: &Store, file: &Path, progress: &ProgressBar) -> anyhow::Result<u64> {
    let folder = file.parent().context("a backup needs a file's name")?;
    let scratch =
        blocking(|| Scratch::new(folder)).with_context(|| format!("cannot write in {}", folder.display()))?;
    let cannot_write = || format!("cannot write {}", file.display());
    store.copy_to_file(&scratch.file, progress).await.with_context(cannot_write)?;
    check(&scratch.file).await.with_context(cannot_write)?;
    blocking(|| scratch.persist(file)).with_context(cannot_write)
}

/// A copy of a damaged database must not take the place of the backups that could mend it.
async fn check(file: &Path) -> anyhow::Result<()> {
    let copy = Store::connect(&Location::Sqlite(file.to_owned())).await?;
    let verdict = sqlx::query_scalar::<_, String>("PRAGMA integrity_check(1)").fetch_one(&copy.read).await;
    copy.close().await;
    let verdict = verdict?;
    ensure!(verdict == "ok", "the copy fails SQLite's integrity check: {verdict}");
    Ok(())
}

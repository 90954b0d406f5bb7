//! Filling an empty store from a backup, and dealing with what has happened since the backup was made.

use std::fs;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, anyhow, ensure};
use indicatif::ProgressBar;
use sqlx::{AnyConnection, Executor};

use super::{credentials, has_users};
use crate::operations::upgrade;
use crate::platform::publishing;
use crate::platform::store::{Location, OtherVersion, copy_tables, log_of, now};
use crate::versions::gaps;

#[derive(Clone, Copy, PartialEq)]
pub enum Restoring {
    /// The server may have gone on after the backup was made.
    Older,
    /// It was stopped first, and has not run since.
    Moved,
}

pub async fn restore(
    file: &Path,
    location: &Location,
    restoring: Restoring,
    progress: &ProgressBar,
) -> anyhow::Result<()> {
    let not_a_backup = || format!("{} is not a whole Prose Studio backup", file.display());
    let mut start = Vec::new();
    fs::File::open(file)
        .and_then(|file| file.take(16).read_to_end(&mut start))
        .with_context(|| format!("cannot read {}", file.display()))?;
    ensure!(start == b"SQLite format 3\0", not_a_backup());
    let log = log_of(&file.canonicalize()?);
    ensure!(
        !fs::metadata(&log).is_ok_and(|log| log.len() > 0),
        "{} is a database whose newest changes are in {}; make a backup of it with `prose backup`, and restore that",
        file.display(),
        log.display()
    );
    // Opening may migrate it, and the backup itself must stay as it is.
    let scratch = tempfile::tempdir()?;
    let (mut private, copied) = tempfile::NamedTempFile::new_in(&scratch)?.keep()?;
    std::io::copy(&mut fs::File::open(file)?, &mut private)
        .with_context(|| format!("cannot make a working copy in {}", scratch.path().display()))?;
    drop(private);
    let backup =
        upgrade::open(&Location::Sqlite(copied)).await.map_err(|error| match error.is::<OtherVersion>() {
            true => error.context(format!("cannot restore {}", file.display())),
            false => anyhow!("{}: {}", not_a_backup(), error.root_cause()),
        })?;
    let restored = async {
        let verdict =
            sqlx::query_scalar::<_, String>("PRAGMA integrity_check(1)").fetch_one(&backup.read).await;
        ensure!(verdict.is_ok_and(|verdict| verdict == "ok"), not_a_backup());
        ensure!(has_users(&backup).await.with_context(not_a_backup)?, "{} holds no accounts", file.display());

        let store = upgrade::open(location).await?;
        let _claim = store.claim(false).await.context("stop the server before you restore")?;
        ensure!(!has_users(&store).await?, "{location} already has accounts; a restore needs an empty one");
        let tables = backup.tables().await?;
        let (mut reading, mut writing) = (backup.begin_reading().await?, store.begin().await?);
        copy_tables(&mut reading, &mut writing, &tables, progress).await?;
        if restoring == Restoring::Older {
            mark(&mut writing).await?;
        }
        writing.commit().await?;
        store.close().await;
        Ok(())
    }
    .await;
    // Windows does not remove the working copy while it is open.
    backup.close().await;
    restored
}

/// For a store that was put back by other means, such as a copy of its files or a dump.
pub async fn mark_restored(location: &Location) -> anyhow::Result<()> {
    let store = upgrade::open_existing(location).await?;
    let _claim = store.claim(false).await.context("stop the server first")?;
    let mut transaction = store.begin().await?;
    mark(&mut transaction).await?;
    transaction.commit().await?;
    store.close().await;
    Ok(())
}

async fn mark(connection: &mut AnyConnection) -> anyhow::Result<()> {
    // An upgrade is no sign of life: it happens to an old backup as it is restored.
    let newest = sqlx::query_scalar(
        "SELECT COALESCE(MAX(at), 0) FROM (
             SELECT MAX(at) AS at FROM changes WHERE cause <> 'upgrade'
             UNION ALL SELECT MAX(at) FROM document_log WHERE project_id IS NOT NULL AND version > 1
             UNION ALL SELECT MAX(created_at) FROM projects UNION ALL SELECT MAX(created_at) FROM releases
             UNION ALL SELECT MAX(created_at) FROM tokens UNION ALL SELECT MAX(created_at) FROM users) AS newest",
    );
    let (as_of, at): (i64, _) = (newest.fetch_one(&mut *connection).await?, now());
    gaps::skip(connection, None, at - as_of).await?;
    credentials::mark(connection).await?;
    publishing::follow_restore(connection).await?;
    // The scheduled files belong to the server that wrote them, which may still be running if this is a trial.
    for statement in
        ["DELETE FROM scheduled_backups", "DELETE FROM backup_outcomes", "DELETE FROM last_restore"]
    {
        connection.execute(statement).await?;
    }
    let query = sqlx::query("INSERT INTO last_restore (at, as_of) VALUES ($1, $2)");
    query.bind(at).bind(as_of).execute(connection).await?;
    Ok(())
}

//! Backup and restore. A backup is a SQLite database, whatever the store was, so an old backup is brought up to
//! date by the same migrations as any other store.

use std::io::Read;
use std::path::Path;
use std::{fs, mem};

use anyhow::{Context, anyhow, bail, ensure};
use futures_util::TryStreamExt;
use indicatif::ProgressBar;
use sqlx::any::{AnyArguments, AnyRow, AnyTypeInfoKind};
use sqlx::{AnyConnection, Arguments, AssertSqlSafe, Column, Row, ValueRef};

use super::upgrade;
use crate::platform::store::{Location, OtherVersion, Store, TABLES};

const VALUES_IN_A_STATEMENT: usize = 2_000;
const BYTES_IN_A_STATEMENT: usize = 8 * 1024 * 1024;

/// The file appears whole or not at all, so a failed backup never replaces a good one.
pub async fn back_up(location: &Location, file: &Path, progress: &ProgressBar) -> anyhow::Result<()> {
    let store = Store::connect_existing(location).await?;
    // A released schema is copied as it is, so that a backup made before an upgrade is one to go back to.
    let is_older = store.schema().await? == Some(upgrade::RELEASED_SCHEMA);
    let schema = if is_older { upgrade::RELEASED_SCHEMA } else { upgrade::SCHEMA };
    upgrade::bring_to(&store, schema).await?;
    // A link is followed, since it may lead to another disk.
    let file = &file.canonicalize().or_else(|_| std::path::absolute(file))?;
    ensure!(file.is_file() || !file.is_symlink() && !file.exists(), "{} is not a plain file", file.display());
    if let Location::Sqlite(path) = location {
        ensure!(*file != path.canonicalize()?, "a backup cannot replace the database itself");
    }
    ensure!(has_users(&store).await?, "{location} holds no accounts, so there is nothing to back up");
    let folder = file.parent().map(Path::to_owned).unwrap_or_default();
    let scratch =
        tempfile::tempdir_in(&folder).with_context(|| format!("cannot write in {}", folder.display()))?;
    let partial = scratch.path().join("backup");
    let backup = Store::connect(&Location::Sqlite(partial.clone())).await?;
    backup.migrate_to(schema).await?;
    // In the first schema, each table was made after those that it refers to.
    let made = sqlx::query_scalar(
        "SELECT GROUP_CONCAT(name, ' ' ORDER BY rowid) FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE '%sql%'",
    );
    let tables: String = if is_older { made.fetch_one(&backup.read).await? } else { TABLES.to_owned() };
    copy(&store, &backup, &tables, progress).await?;
    sqlx::query("PRAGMA wal_checkpoint(TRUNCATE)").execute(&backup.write).await?;
    backup.close().await;
    store.close().await;
    fs::rename(partial, file).with_context(|| format!("cannot write {}", file.display()))
}

pub async fn restore(file: &Path, location: &Location, progress: &ProgressBar) -> anyhow::Result<()> {
    let not_a_backup = || format!("{} is not a whole Prose Studio backup", file.display());
    let mut start = Vec::new();
    fs::File::open(file)
        .and_then(|file| file.take(16).read_to_end(&mut start))
        .with_context(|| format!("cannot read {}", file.display()))?;
    ensure!(start == b"SQLite format 3\0", not_a_backup());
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
    let verdict = sqlx::query_scalar::<_, String>("PRAGMA integrity_check(1)").fetch_one(&backup.read).await;
    ensure!(verdict.is_ok_and(|verdict| verdict == "ok"), not_a_backup());
    ensure!(has_users(&backup).await.with_context(not_a_backup)?, "{} holds no accounts", file.display());

    let store = upgrade::open(location).await?;
    let _claim = store.claim(false).await.context("stop the server before you restore")?;
    ensure!(!has_users(&store).await?, "{location} already has accounts; a restore needs an empty one");
    copy(&backup, &store, TABLES, progress).await?;
    backup.close().await;
    store.close().await;
    Ok(())
}

async fn has_users(store: &Store) -> sqlx::Result<bool> {
    Ok(sqlx::query("SELECT 1 FROM users LIMIT 1").fetch_optional(&store.read).await?.is_some())
}

/// Reads one moment's state, and writes it in one transaction.
async fn copy(from: &Store, to: &Store, tables: &str, progress: &ProgressBar) -> anyhow::Result<()> {
    let (mut reading, mut writing) = (from.begin_reading().await?, to.begin().await?);
    for table in tables.split_whitespace() {
        progress.set_message(table.to_owned());
        let mut insert = Insert::default();
        let mut rows = sqlx::query(AssertSqlSafe(format!("SELECT * FROM {table}"))).fetch(&mut *reading);
        while let Some(row) = rows.try_next().await? {
            insert.add(&row)?;
            progress.inc(1);
            if insert.values.len() >= VALUES_IN_A_STATEMENT || insert.bytes >= BYTES_IN_A_STATEMENT {
                mem::take(&mut insert).run(&mut writing, table).await?;
            }
        }
        insert.run(&mut writing, table).await?;
    }
    Ok(writing.commit().await?)
}

#[derive(Default)]
struct Insert {
    columns: String,
    rows: Vec<String>,
    values: AnyArguments,
    bytes: usize,
}

impl Insert {
    fn add(&mut self, row: &AnyRow) -> anyhow::Result<()> {
        let mut placeholders = Vec::new();
        for index in 0..row.len() {
            let value = row.try_get_raw(index)?;
            // A NULL is written out, because PostgreSQL wants to know the type of one that is bound.
            if value.is_null() {
                placeholders.push("NULL".to_owned());
                continue;
            }
            let added = match value.type_info().kind() {
                AnyTypeInfoKind::Text => {
                    let text: String = row.try_get(index)?;
                    self.bytes += text.len();
                    self.values.add(text)
                }
                AnyTypeInfoKind::Blob => {
                    let bytes: Vec<u8> = row.try_get(index)?;
                    self.bytes += bytes.len();
                    self.values.add(bytes)
                }
                kind if kind.is_integer() => self.values.add(row.try_get::<i64, _>(index)?),
                kind => bail!("a backup cannot hold a value of the kind {kind:?}"),
            };
            added.map_err(anyhow::Error::from_boxed)?;
            placeholders.push(format!("${}", self.values.len()));
        }
        if self.rows.is_empty() {
            self.columns =
                row.columns().iter().map(|it| format!("\"{}\"", it.name())).collect::<Vec<_>>().join(", ");
        }
        self.rows.push(format!("({})", placeholders.join(", ")));
        Ok(())
    }

    async fn run(self, connection: &mut AnyConnection, table: &str) -> anyhow::Result<()> {
        if !self.rows.is_empty() {
            let statement = format!("INSERT INTO {table} ({}) VALUES {}", self.columns, self.rows.join(", "));
            let query = sqlx::query_with(AssertSqlSafe(statement), self.values).persistent(false);
            query.execute(connection).await.with_context(|| format!("cannot copy the table {table}"))?;
        }
        Ok(())
    }
}

//! Copies a whole database, as of one moment, whatever tables it has.

use std::collections::{BTreeMap, BTreeSet};
use std::mem;
use std::path::Path;

use anyhow::{Context, bail};
use futures_util::TryStreamExt;
use indicatif::ProgressBar;
use sqlx::any::{AnyArguments, AnyRow, AnyTypeInfoKind};
use sqlx::{AnyConnection, Arguments, AssertSqlSafe, Column, Connection, Executor, Row, ValueRef};

use super::opening::plainly;
use super::{Location, Store, sqlite};

const VALUES_IN_A_STATEMENT: usize = 2_000;
const BYTES_IN_A_STATEMENT: usize = 8 * 1024 * 1024;

impl Store {
    /// Makes `file`, which is empty, a SQLite database with all that this one holds. No writer waits for it.
    pub async fn copy_to_file(&self, file: &Path, progress: &ProgressBar) -> anyhow::Result<()> {
        if let Location::Sqlite(_) = self.location {
            // It may take minutes, so it leaves the pool, which opens another connection for requests.
            let mut connection = self.read.acquire().await?.detach();
            let copied = sqlx::query("VACUUM INTO $1").bind(sqlite::uri(file)).execute(&mut connection).await;
            connection.close().await?;
            return copied.map(drop).map_err(plainly);
        }
        let copy = Self::connect(&Location::Sqlite(file.to_owned())).await?;
        let copied = async {
            copy.migrate_to(self.schema().await?.context("the database has no tables")?).await?;
            let (mut reading, mut writing) = (self.begin_reading().await?, copy.begin().await?);
            copy_tables(&mut reading, &mut writing, &copy.tables().await?, progress).await?;
            writing.commit().await.map_err(plainly)?;
            copy.write.execute("PRAGMA wal_checkpoint(TRUNCATE)").await.map(drop).map_err(plainly)
        }
        .await;
        copy.close().await;
        copied
    }

    /// Those of a SQLite database that a copy takes, each after the ones that it refers to.
    pub async fn tables(&self) -> anyhow::Result<Vec<String>> {
        let query = sqlx::query_as::<_, (String, String)>(
            r#"SELECT t.name, COALESCE(k."table", t.name) FROM sqlite_schema t LEFT JOIN pragma_foreign_key_list(t.name) k
               WHERE t.type = 'table' AND t.name NOT GLOB 'sqlite_*' AND t.name NOT IN ('_sqlx_migrations', 'bus_secrets')"#,
        );
        let mut parents: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
        for (table, parent) in query.fetch_all(&self.read).await? {
            parents.entry(table.clone()).or_default().extend((parent != table).then_some(parent));
        }
        let mut tables = Vec::new();
        while !parents.is_empty() {
            let next =
                parents.extract_if(.., |_, parents| parents.iter().all(|it| tables.contains(it))).next();
            tables.push(next.context("the tables refer to each other in a circle")?.0);
        }
        Ok(tables)
    }
}

/// Between two transactions, on either kind of database. It holds a few megabytes at a time.
pub async fn copy_tables(
    from: &mut AnyConnection,
    to: &mut AnyConnection,
    tables: &[String],
    progress: &ProgressBar,
) -> anyhow::Result<()> {
    for table in tables {
        progress.set_message(table.clone());
        let table = &format!("\"{}\"", table.replace('"', "\"\""));
        let mut insert = Insert::default();
        let mut rows = sqlx::query(AssertSqlSafe(format!("SELECT * FROM {table}"))).fetch(&mut *from);
        while let Some(row) = rows.try_next().await? {
            insert.add(&row)?;
            if insert.values.len() >= VALUES_IN_A_STATEMENT || insert.bytes >= BYTES_IN_A_STATEMENT {
                mem::take(&mut insert).run(to, table).await?;
            }
        }
        insert.run(to, table).await?;
    }
    Ok(())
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
            query
                .execute(connection)
                .await
                .map_err(plainly)
                .with_context(|| format!("cannot copy the table {table}"))?;
        }
        Ok(())
    }
}

//! A document's log in the database. It is only ever added to, so it is also the document's history.
//!
//! Rows are numbered from 1 without gaps, and no update in them needs a later one. Snapshots stand beside
//! the log, so that loading never replays more than about a document's worth of it.

use std::collections::HashSet;

use anyhow::Context;
use bytes::Bytes;
use sqlx::{AnyConnection, AnyExecutor, AssertSqlSafe, FromRow};
use yrs::encoding::write::Write;

use super::protocol::take_field;
use crate::platform::error::Result;
use crate::platform::ids::{ProjectId, ScriptId, UserId};
use crate::platform::store::{self, Store, now};

const ROWS_IN_A_STATEMENT: usize = 32;

/// One update, and who made it.
pub struct Record<'a> {
    /// A user's id, which the server took from their account. Empty for what came with the project.
    pub author: &'a str,
    pub update: &'a [u8],
}

impl<'a> Record<'a> {
    pub fn encode(author: Option<&UserId>, update: &[u8]) -> Bytes {
        let mut record = Vec::with_capacity(update.len() + 24);
        record.write_string(author.map_or("", UserId::as_ref));
        record.write_buf(update);
        record.into()
    }

    /// Each record of a row, with its bytes.
    pub fn all(mut rest: &'a [u8]) -> impl Iterator<Item = anyhow::Result<(Self, &'a [u8])>> {
        std::iter::from_fn(move || {
            let bytes = std::mem::take(&mut rest);
            (!bytes.is_empty()).then(|| {
                let mut after = bytes;
                let author = str::from_utf8(take_field(&mut after)?)?;
                let record = Self { author, update: take_field(&mut after)? };
                rest = after;
                Ok((record, &bytes[..bytes.len() - after.len()]))
            })
        })
    }
}

/// What one node committed for one document at one time. In a cluster, a record may stand in two rows.
#[derive(FromRow)]
pub struct Row {
    pub position: i64,
    pub at: i64,
    pub records: Vec<u8>,
}

/// The whole document as of a row.
#[derive(FromRow)]
pub struct Snapshot {
    pub position: i64,
    pub state: Vec<u8>,
}

/// What it takes to build a document as of some row.
pub struct Stored {
    pub snapshot: Option<Snapshot>,
    pub rows: Vec<Row>,
}

impl Row {
    /// The rows after position `after`, up to and including `last`.
    pub async fn between(
        database: impl AnyExecutor<'_>,
        document: &ScriptId,
        after: i64,
        last: i64,
    ) -> Result<Vec<Self>> {
        let query = sqlx::query_as(
            "SELECT position, at, records FROM script_log
             WHERE script_id = $1 AND position > $2 AND position <= $3 ORDER BY position",
        );
        Ok(query.bind(document).bind(after).bind(last).fetch_all(database).await?)
    }

    /// The author and the time of each edit that a person made. One that two nodes have logged counts once.
    pub fn edits(rows: &[Self]) -> anyhow::Result<Vec<(&str, i64)>> {
        let (mut edits, mut seen) = (Vec::new(), HashSet::new());
        for row in rows {
            for record in Record::all(&row.records) {
                let (Record { author, .. }, bytes) = record?;
                edits.extend((!author.is_empty() && seen.insert(bytes)).then_some((author, row.at)));
            }
        }
        Ok(edits)
    }
}

impl Stored {
    pub async fn read(store: &Store, document: &ScriptId, last: i64) -> Result<Self> {
        let query = sqlx::query_as(
            "SELECT position, state FROM script_snapshots
             WHERE script_id = $1 AND position <= $2 ORDER BY position DESC LIMIT 1",
        );
        let snapshot: Option<Snapshot> = query.bind(document).bind(last).fetch_optional(&store.read).await?;
        let after = snapshot.as_ref().map_or(0, |snapshot| snapshot.position);
        Ok(Self { snapshot, rows: Row::between(&store.read, document, after, last).await? })
    }

    pub fn size(&self) -> usize {
        let rows: usize = self.rows.iter().map(|row| row.records.len()).sum();
        rows + self.snapshot.as_ref().map_or(0, |snapshot| snapshot.state.len())
    }

    pub fn updates(&self) -> anyhow::Result<Vec<&[u8]>> {
        let records = self.rows.iter().flat_map(|row| Record::all(&row.records));
        let updates =
            records.map(|record| record.map(|(record, _)| record.update).context("the log is damaged"));
        self.snapshot.iter().map(|snapshot| Ok(snapshot.state.as_slice())).chain(updates).collect()
    }
}

/// A row to be written, and the snapshot that is due with it.
pub struct Entry {
    pub row: Row,
    pub snapshot: Option<Vec<u8>>,
    /// Whether its author is likely to be waiting for the compile.
    pub is_awaited: bool,
}

/// Returns the documents whose entry was written. It was not where another node took that position first, or
/// where the document has been erased. Entries come in the order of their ids, so that two nodes cannot deadlock.
pub async fn append(
    connection: &mut AnyConnection,
    entries: &[(&ScriptId, &Entry)],
) -> sqlx::Result<HashSet<ScriptId>> {
    let mut written = HashSet::new();
    for chunk in entries.chunks(ROWS_IN_A_STATEMENT) {
        let mut query = sqlx::query_scalar::<_, ScriptId>(AssertSqlSafe(format!(
            "WITH added (script_id, position, at, records) AS ({})
             INSERT INTO script_log (script_id, position, at, records)
             SELECT * FROM added WHERE EXISTS (SELECT 1 FROM documents WHERE id = added.script_id)
             ON CONFLICT DO NOTHING RETURNING script_id",
            store::values(chunk.len(), 4),
        )));
        for (document, Entry { row, .. }) in chunk {
            query = query.bind(*document).bind(row.position).bind(row.at).bind(&row.records);
        }
        written.extend(query.fetch_all(&mut *connection).await?);
    }
    for (document, entry) in entries.iter().filter(|(document, _)| written.contains(*document)) {
        if let Some(state) = &entry.snapshot {
            let query =
                sqlx::query("INSERT INTO script_snapshots (script_id, position, state) VALUES ($1, $2, $3)");
            query.bind(*document).bind(entry.row.position).bind(state).execute(&mut *connection).await?;
        }
    }
    Ok(written)
}

/// Makes an empty document, unless it is there.
pub async fn begin(connection: &mut AnyConnection, project: &ProjectId, document: &ScriptId) -> Result<()> {
    let query = sqlx::query("INSERT INTO documents (id, project_id) VALUES ($1, $2) ON CONFLICT DO NOTHING");
    query.bind(document).bind(project).execute(connection).await?;
    Ok(())
}

pub async fn start(
    connection: &mut AnyConnection,
    project: &ProjectId,
    document: &ScriptId,
    author: Option<&UserId>,
    update: &[u8],
) -> Result<()> {
    begin(connection, project, document).await?;
    let row = Row { position: 1, at: now(), records: Record::encode(author, update).into() };
    append(connection, &[(document, &Entry { row, snapshot: None, is_awaited: false })]).await?;
    Ok(())
}

pub async fn exists(store: &Store, document: &ScriptId) -> Result<bool> {
    Ok(sqlx::query("SELECT 1 FROM documents WHERE id = $1")
        .bind(document)
        .fetch_optional(&store.read)
        .await?
        .is_some())
}

/// Credits a user's edits in a project to an id that belongs to nobody. It is the one change that a row ever sees.
pub async fn forget_author(
    connection: &mut AnyConnection,
    project: &ProjectId,
    author: &UserId,
) -> Result<()> {
    let query = sqlx::query_scalar("SELECT id FROM documents WHERE project_id = $1");
    let documents: Vec<ScriptId> = query.bind(project).fetch_all(&mut *connection).await?;
    let nobody = UserId::random();
    for document in &documents {
        for row in Row::between(&mut *connection, document, 0, i64::MAX).await? {
            let mut records = Vec::new();
            for record in Record::all(&row.records) {
                match record? {
                    (own, _) if own.author == author.as_ref() => {
                        records.extend(Record::encode(Some(&nobody), own.update))
                    }
                    (_, bytes) => records.extend(bytes),
                }
            }
            if records != row.records {
                let query =
                    sqlx::query("UPDATE script_log SET records = $3 WHERE script_id = $1 AND position = $2");
                query.bind(document).bind(row.position).bind(records).execute(&mut *connection).await?;
            }
        }
    }
    Ok(())
}

//! A document's log in the database. It is only ever added to, so it is also the document's history.
//!
//! Rows are numbered from 1 without gaps, and no update in them needs a later one. Checkpoints stand beside
//! the log, so that loading never replays more than about a document's worth of it.

use std::collections::{HashMap, HashSet};

use anyhow::Context;
use bytes::Bytes;
use prose_lang::Flat;
use sqlx::{AnyConnection, AssertSqlSafe, FromRow};
use yrs::encoding::write::Write;
use yrs::{ClientID, StateVector};

use super::maps::Maps;
use super::protocol::take_field;
use crate::platform::budget::{self, cost};
use crate::platform::chunks;
use crate::platform::error::Result;
use crate::platform::ids::{DocumentId, ProjectId, UserId, Version};
use crate::platform::quota;
use crate::platform::store::{self, Store};
use crate::realtime::Pace;

const ROWS_IN_A_STATEMENT: usize = 32;

/// SQL for about how big the document `l.document_id` is at `l.position`: its last checkpoint, or else its first row.
/// The rows since then weigh no more than that, or a checkpoint would have been due.
macro_rules! document_size {
    () => {
        "CAST(COALESCE(
             (SELECT LENGTH(state) FROM checkpoints c
              WHERE c.document_id = l.document_id AND c.position <= l.position ORDER BY c.position DESC LIMIT 1),
             (SELECT LENGTH(f.records) + COALESCE(b.chunked + LENGTH(b.content), 0)
              FROM document_log f JOIN documents d ON d.id = f.document_id LEFT JOIN blobs b ON b.hash = d.seed
              WHERE f.document_id = l.document_id AND f.position = 1),
             0) AS BIGINT)"
    };
}
pub(crate) use document_size;

/// One update, and who made it.
pub struct Record<'a> {
    /// A user's id, which the server took from their account. Empty for what came with the project.
    pub author: &'a str,
    pub update: &'a [u8],
}

impl<'a> Record<'a> {
    pub fn encode(author: Option<&UserId>, update: &[u8]) -> Bytes {
        Record { author: author.map_or("", UserId::as_ref), update }.to_bytes().into()
    }

    fn to_bytes(&self) -> Vec<u8> {
        let mut record = Vec::with_capacity(self.update.len() + 24);
        record.write_string(self.author);
        record.write_buf(self.update);
        record
    }

    /// The same records, with another update in the first.
    fn replace_first(records: &[u8], update: &[u8]) -> anyhow::Result<Vec<u8>> {
        let (Record { author, .. }, first) = Record::all(records).next().context("the log is damaged")??;
        Ok([&Record { author, update }.to_bytes(), &records[first.len()..]].concat())
    }

    /// The same records, with some authors' ids replaced. `None` if it has none of them. A damaged end stays as it is.
    pub fn with_other_authors(records: &[u8], others: &HashMap<String, UserId>) -> Option<Vec<u8>> {
        let all = || Record::all(records).flatten();
        all().find(|(record, _)| others.contains_key(record.author))?;
        let (mut changed, mut read) = (Vec::with_capacity(records.len()), 0);
        for (Record { author, update }, bytes) in all() {
            changed.extend(
                Record { author: others.get(author).map_or(author, UserId::as_ref), update }.to_bytes(),
            );
            read += bytes.len();
        }
        changed.extend(&records[read..]);
        Some(changed)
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
#[derive(Default, FromRow)]
pub struct Row {
    pub position: i64,
    /// That of the project. It is given when the row is written.
    pub version: Version,
    pub at: i64,
    pub records: Vec<u8>,
}

/// The whole document as of a row.
#[derive(FromRow)]
pub struct Checkpoint {
    pub position: i64,
    pub state: Vec<u8>,
}

/// What it takes to build a document as of some row.
pub struct Stored {
    pub checkpoint: Option<Checkpoint>,
    pub rows: Vec<Row>,
}

impl Row {
    /// The rows after position `after`, up to and including `last`.
    pub async fn between(store: &Store, document: &DocumentId, after: i64, last: i64) -> Result<Vec<Self>> {
        let query = sqlx::query_as(
            "SELECT l.position, l.version, l.at, l.records, b.hash, b.chunked, b.content FROM document_log l
             LEFT JOIN blobs b ON b.hash = CASE WHEN l.position = 1 THEN (SELECT seed FROM documents WHERE id = $1) END
             WHERE l.document_id = $1 AND l.position > $2 AND l.position <= $3 ORDER BY l.position",
        );
        let found = query.bind(document).bind(after).bind(last).fetch_all(&store.read).await?;
        let mut rows = Vec::with_capacity(found.len());
        for (position, version, at, records, seed, chunked, content) in found {
            let mut row = Self { position, version, at, records };
            if let Some((seed, columns)) = Option::<String>::zip(seed, Option::zip(chunked, content)) {
                let seed = chunks::read(&store.read, &seed, columns).await?;
                row.records = Record::replace_first(&row.records, &seed)?;
            }
            rows.push(row);
        }
        Ok(rows)
    }

    /// The author and the row of each edit that a person made. One that two nodes have logged counts once.
    pub fn edits(rows: &[Self]) -> anyhow::Result<Vec<(&str, &Self)>> {
        let (mut edits, mut seen) = (Vec::new(), HashSet::new());
        for row in rows {
            for record in Record::all(&row.records) {
                let (Record { author, .. }, bytes) = record?;
                edits.extend((!author.is_empty() && seen.insert(bytes)).then_some((author, row)));
            }
        }
        Ok(edits)
    }
}

impl Stored {
    /// It waits for a turn in which to work on the document.
    pub async fn read(store: &Store, document: &DocumentId, last: i64) -> Result<Self> {
        let query = sqlx::query_as(concat!(
            "SELECT ",
            document_size!(),
            ", (SELECT COALESCE(MAX(position), 0) FROM checkpoints WHERE document_id = $1 AND position <= $2)
             FROM (SELECT $1 AS document_id, $2 AS position) AS l",
        ));
        let (size, after): (i64, i64) = query.bind(document).bind(last).fetch_one(&store.read).await?;
        budget::need(cost::of_document(size as usize)).await?;
        let query = sqlx::query_as(
            "SELECT position, state FROM checkpoints WHERE document_id = $1 AND position = $2",
        );
        let checkpoint = match after {
            0 => None,
            _ => Some(query.bind(document).bind(after).fetch_one(&store.read).await?),
        };
        Ok(Self { checkpoint, rows: Row::between(store, document, after, last).await? })
    }

    pub fn size(&self) -> usize {
        let rows: usize = self.rows.iter().map(|row| row.records.len()).sum();
        rows + self.checkpoint.as_ref().map_or(0, |checkpoint| checkpoint.state.len())
    }

    pub fn flat(&self) -> anyhow::Result<Flat> {
        let maps = Maps::new(ClientID::random());
        maps.load(&self.updates()?, &mut StateVector::default())?;
        Ok(maps.flat())
    }

    pub fn updates(&self) -> anyhow::Result<Vec<&[u8]>> {
        let records = self.rows.iter().flat_map(|row| Record::all(&row.records));
        let updates =
            records.map(|record| record.map(|(record, _)| record.update).context("the log is damaged"));
        self.checkpoint.iter().map(|checkpoint| Ok(checkpoint.state.as_slice())).chain(updates).collect()
    }
}

/// A row to be written, and the checkpoint that is due with it.
pub struct Entry {
    pub row: Row,
    pub checkpoint: Option<Vec<u8>>,
    pub pace: Pace,
}

impl Entry {
    /// What it is charged to its project's quota.
    pub fn cost(&self) -> i64 {
        quota::cost(self.row.records.len())
            + self.checkpoint.as_ref().map_or(0, |state| quota::cost(state.len()))
    }
}

/// Returns the documents whose entry was written. It was not where another node took that position first, or
/// where the document has been erased. The projects are locked.
pub async fn append(
    connection: &mut AnyConnection,
    entries: &[(&ProjectId, &DocumentId, &Entry)],
) -> sqlx::Result<HashSet<DocumentId>> {
    let mut written = HashSet::new();
    for chunk in entries.chunks(ROWS_IN_A_STATEMENT) {
        let mut query = sqlx::query_scalar::<_, DocumentId>(AssertSqlSafe(format!(
            "WITH added (project_id, document_id, position, version, at, records) AS ({})
             INSERT INTO document_log (project_id, document_id, position, version, at, records)
             SELECT * FROM added WHERE EXISTS (SELECT 1 FROM documents WHERE id = added.document_id)
             ON CONFLICT DO NOTHING RETURNING document_id",
            store::values(chunk.len(), 6),
        )));
        for (project, document, Entry { row, .. }) in chunk {
            query = query
                .bind(*project)
                .bind(*document)
                .bind(row.position)
                .bind(row.version)
                .bind(row.at)
                .bind(&row.records);
        }
        written.extend(query.fetch_all(&mut *connection).await?);
    }
    for (_, document, entry) in entries.iter().filter(|(_, document, _)| written.contains(*document)) {
        if let Some(state) = &entry.checkpoint {
            let query =
                sqlx::query("INSERT INTO checkpoints (document_id, position, state) VALUES ($1, $2, $3)");
            query.bind(*document).bind(entry.row.position).bind(state).execute(&mut *connection).await?;
        }
    }
    Ok(written)
}

pub async fn exists(store: &Store, document: &DocumentId) -> Result<bool> {
    Ok(sqlx::query("SELECT 1 FROM documents WHERE id = $1")
        .bind(document)
        .fetch_optional(&store.read)
        .await?
        .is_some())
}

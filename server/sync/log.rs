//! A script's durable log. A position is the number of updates that the script has had.

use prose_lang::Script;
use sqlx::{AnyConnection, FromRow};
use yrs::encoding::read::{Cursor, Read};
use yrs::encoding::write::Write;

use super::document::Document;
use crate::error::Result;
use crate::ids::ScriptId;
use crate::store::Store;

/// Below this, replaying the log costs less than rewriting it.
const COMPACT_FROM_BYTES: usize = 64 * 1024;
/// What a row costs besides its updates, so that many tiny rows get compacted too.
const ROW_BYTES: usize = 64;

/// One row: length-prefixed updates.
#[derive(FromRow)]
pub struct Entry {
    pub position: i64,
    updates: Vec<u8>,
    /// How much of the room's unwritten tail this covers.
    #[sqlx(skip)]
    covers: usize,
    /// Whether it holds the whole document, and so replaces the rows before it.
    #[sqlx(skip)]
    is_snapshot: bool,
}

impl Entry {
    fn snapshot(position: i64, document: &[u8], covers: usize) -> Self {
        let mut updates = Vec::new();
        updates.write_buf(document);
        Self { position, updates, covers, is_snapshot: true }
    }

    pub fn updates(&self) -> impl Iterator<Item = anyhow::Result<&[u8]>> {
        let mut cursor = Cursor::new(&self.updates);
        std::iter::from_fn(move || {
            cursor.has_content().then(|| {
                let length = cursor.read_buf()?.len();
                Ok(&self.updates[cursor.next - length..cursor.next])
            })
        })
    }

    pub async fn read_all(store: &Store, script: &ScriptId) -> Result<Vec<Self>> {
        let query =
            sqlx::query_as("SELECT position, updates FROM script_log WHERE script_id = $1 ORDER BY position");
        Ok(query.bind(script).fetch_all(&store.read).await?)
    }

    /// Safe to repeat, for when a commit's outcome never came back.
    pub async fn write(&self, connection: &mut AnyConnection, script: &ScriptId) -> sqlx::Result<()> {
        if self.is_snapshot {
            let query = sqlx::query("DELETE FROM script_log WHERE script_id = $1 AND position <= $2");
            query.bind(script).bind(self.position).execute(&mut *connection).await?;
        }
        sqlx::query("INSERT INTO script_log (script_id, position, updates) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING")
            .bind(script)
            .bind(self.position)
            .bind(&self.updates)
            .execute(connection)
            .await
            .map(drop)
    }
}

/// The start of a new script's log. It is made from a tree, so it has no trash and no history.
pub struct Seed(Entry);

impl Seed {
    pub fn of(tree: &Script) -> Result<Self> {
        Ok(Self(Entry::snapshot(1, &Document::of(tree)?.snapshot(), 0)))
    }

    pub async fn write(&self, connection: &mut AnyConnection, script: &ScriptId) -> Result<()> {
        Ok(self.0.write(connection, script).await?)
    }
}

/// How far a room has got, and what of it is not on disk yet.
pub struct Log {
    pub position: i64,
    pub committed: i64,
    unwritten: Vec<u8>,
    snapshot_bytes: usize,
    tail_bytes: usize,
}

impl Log {
    pub fn resume(entries: &[Entry]) -> Self {
        let position = entries.last().map_or(0, |entry| entry.position);
        let mut sizes = entries.iter().map(|entry| entry.updates.len() + ROW_BYTES);
        let snapshot_bytes = sizes.next().unwrap_or(0);
        Self { position, committed: position, unwritten: Vec::new(), snapshot_bytes, tail_bytes: sizes.sum() }
    }

    pub fn append(&mut self, update: &[u8]) {
        self.unwritten.write_buf(update);
        self.position += 1;
    }

    /// Compacts once the tail outweighs the snapshot, so the cost of compacting follows the edits made.
    pub fn next_entry(&self, snapshot: impl FnOnce() -> Vec<u8>) -> Option<Entry> {
        let (position, covers) = (self.position, self.unwritten.len());
        (covers > 0).then(|| match self.tail_bytes + covers > self.snapshot_bytes.max(COMPACT_FROM_BYTES) {
            true => Entry::snapshot(position, &snapshot(), covers),
            false => Entry { position, updates: self.unwritten.clone(), covers, is_snapshot: false },
        })
    }

    pub fn mark_committed(&mut self, entry: &Entry) {
        self.committed = entry.position;
        self.unwritten = self.unwritten.split_off(entry.covers);
        match entry.is_snapshot {
            true => (self.snapshot_bytes, self.tail_bytes) = (entry.updates.len(), 0),
            false => self.tail_bytes += entry.updates.len() + ROW_BYTES,
        }
    }
}

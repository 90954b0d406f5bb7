//! What a room has applied that the log does not have yet.
//!
//! Updates that another node relayed count too: that node may die before it commits them, and an edit made
//! here may build on them. They leave the ledger when they show up in the log, whoever wrote them.

use std::collections::{HashSet, VecDeque};

use bytes::Bytes;

use super::log::{Entry, Record, Row, Stored};
use crate::platform::limits::MAX_UNSAVED_BYTES;
use crate::platform::store::now;
use crate::realtime::Pace;

/// Below this, replaying the log costs less than writing a checkpoint.
const CHECKPOINT_FROM_BYTES: usize = 64 * 1024;
/// What a row costs besides its records, so that many tiny rows lead to a checkpoint too.
const ROW_BYTES: usize = 64;

/// More than this, with never a question about saving, is a program streaming edits.
const FEW_EDITS: u64 = 20;

pub struct Ledger {
    /// The last row of the log that the room has applied.
    pub position: i64,
    /// How many records the room has taken in since it was loaded.
    pub applied: u64,
    /// How many of them someone is waiting for this node to commit.
    wanted: u64,
    /// Whether a client has asked if its edits are saved, as the editor does.
    pub has_been_asked: bool,
    /// Each with its number.
    unlogged: VecDeque<(u64, Bytes)>,
    unlogged_bytes: usize,
    checkpoint_bytes: usize,
    tail_bytes: usize,
}

impl Ledger {
    pub fn resume(stored: &Stored) -> Self {
        let checkpoint = stored.checkpoint.as_ref();
        let position =
            stored.rows.last().map(|row| row.position).or(checkpoint.map(|it| it.position)).unwrap_or(0);
        let mut sizes = stored.rows.iter().map(|row| row.records.len() + ROW_BYTES);
        // A document's first row is as good as a checkpoint.
        let checkpoint_bytes = checkpoint.map(|it| it.state.len()).or_else(|| sizes.next()).unwrap_or(0);
        Self {
            position,
            applied: 0,
            wanted: 0,
            has_been_asked: false,
            unlogged: VecDeque::new(),
            unlogged_bytes: 0,
            checkpoint_bytes,
            tail_bytes: sizes.sum(),
        }
    }

    pub fn add(&mut self, record: Bytes) {
        self.applied += 1;
        self.unlogged_bytes += record.len();
        self.unlogged.push_back((self.applied, record));
    }

    /// Asks for all that has been applied to be committed, and returns the count to wait for.
    pub fn want_all(&mut self) -> u64 {
        self.wanted = self.applied;
        self.wanted
    }

    /// How many records, from the first on, are on disk.
    pub fn durable(&self) -> u64 {
        self.unlogged.front().map_or(self.applied, |(number, _)| number - 1)
    }

    /// Whether the room holds its log up to `position`, and nothing else.
    pub fn is_at(&self, position: i64) -> bool {
        self.position == position && self.unlogged.is_empty()
    }

    pub fn is_full(&self) -> bool {
        self.unlogged_bytes > MAX_UNSAVED_BYTES
    }

    pub fn needs_commit(&self) -> bool {
        self.wanted > self.durable()
    }

    /// A checkpoint is due once the rows since the last one outweigh it, so checkpoints never take more room than edits.
    pub fn is_checkpoint_due(&self, records: &[u8]) -> bool {
        self.tail_bytes + records.len() > self.checkpoint_bytes.max(CHECKPOINT_FROM_BYTES)
    }

    pub fn next_entry(&self, checkpoint: impl FnOnce() -> Vec<u8>) -> Option<Entry> {
        self.needs_commit().then(|| {
            let records: Vec<u8> =
                self.unlogged.iter().map(|(_, record)| &record[..]).collect::<Vec<_>>().concat();
            let is_due = self.is_checkpoint_due(&records);
            Entry {
                row: Row { position: self.position + 1, at: now(), records, ..Row::default() },
                checkpoint: is_due.then(checkpoint),
                pace: if self.has_been_asked || self.applied <= FEW_EDITS {
                    Pace::Person
                } else {
                    Pace::Stream
                },
            }
        })
    }

    /// The row's records that were not relayed ahead of it.
    pub fn unapplied_in<'a>(&self, row: &'a Row) -> anyhow::Result<Vec<Record<'a>>> {
        let applied: HashSet<&[u8]> = self.unlogged.iter().map(|(_, record)| &record[..]).collect();
        let unapplied =
            Record::all(&row.records).filter(|it| !matches!(it, Ok((_, bytes)) if applied.contains(bytes)));
        unapplied.map(|record| Ok(record?.0)).collect()
    }

    pub fn note_row(&mut self, row: &Row) {
        let mut logged = Record::all(&row.records).flatten().map(|(_, bytes)| bytes).peekable();
        // This node's own rows are the ledger's first records, in order.
        while logged
            .next_if(|bytes| self.unlogged.pop_front_if(|(_, first)| first == bytes).is_some())
            .is_some()
        {}
        let others: HashSet<&[u8]> = logged.collect();
        self.unlogged.retain(|(_, record)| !others.contains(&record[..]));
        self.unlogged_bytes = self.unlogged.iter().map(|(_, record)| record.len()).sum();
        self.position = row.position;
        self.tail_bytes += row.records.len() + ROW_BYTES;
    }

    pub fn note_checkpoint(&mut self, bytes: usize) {
        (self.checkpoint_bytes, self.tail_bytes) = (bytes, 0);
    }

    pub fn give_up(&mut self) {
        self.wanted = 0;
    }
}

//! Keeps a room in step with its log, whichever node writes to that.

use anyhow::anyhow;
use bytes::Bytes;

use super::Room;
use crate::realtime::Close;
use crate::sync::document::Applied;
use crate::sync::log::{Entry, Record, Row};
use crate::sync::protocol;

impl Room {
    /// Another node's uncommitted edit. If it comes early it is dropped, and comes again with its row.
    pub fn take_relayed(&mut self, record: Bytes) -> anyhow::Result<()> {
        let Some((Record { update, .. }, _)) = Record::all(&record).next().transpose()? else {
            return Ok(());
        };
        if let Applied::Changed(_) = self.take_checked(update)? {
            self.ledger.add(record);
            self.retry_early_updates();
        }
        Ok(())
    }

    /// Whether the room now has this row, which was read from the log or committed by this node. It does not if it lacks the one before.
    pub fn take_row(&mut self, row: &Row) -> anyhow::Result<bool> {
        if row.position == self.ledger.position + 1 {
            for record in self.ledger.unapplied_in(row)? {
                if let Applied::Early = self.take_checked(record.update)? {
                    anyhow::bail!("row {} of the log builds on an update that the log lacks", row.position);
                }
            }
            self.settle(row);
            self.retry_early_updates();
        }
        Ok(row.position <= self.ledger.position)
    }

    fn take_checked<'a>(&mut self, update: &'a [u8]) -> anyhow::Result<Applied<'a>> {
        let applied =
            self.document.accept(update).map_err(|fault| anyhow!("the log is damaged: {fault:?}"))?;
        if let Applied::Changed(change) = &applied {
            self.broadcast(&protocol::update(change), None);
        }
        Ok(applied)
    }

    /// What the next commit should write for this room.
    pub fn next_entry(&mut self) -> Option<Entry> {
        self.ledger.next_entry(|| self.document.encode())
    }

    pub fn take_own_entry(&mut self, entry: &Entry) {
        // A recheck of the log may have found the row first.
        if entry.row.position > self.ledger.position {
            self.settle(&entry.row);
        }
        entry.checkpoint.iter().for_each(|checkpoint| self.ledger.note_checkpoint(checkpoint.len()));
        self.relay.committed();
    }

    fn settle(&mut self, row: &Row) {
        self.ledger.note_row(row);
        self.peers.iter_mut().for_each(|peer| peer.echo_saved_marks(&mut self.ledger));
    }

    /// For a room that has nothing to commit to, or cannot be trusted to.
    pub fn abandon(&mut self, close: Close) {
        self.ledger.give_up();
        self.peers.iter().for_each(|peer| peer.connection.outbox.close(close));
    }
}

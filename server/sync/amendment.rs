//! An edit that is written in the caller's transaction, so that it is stored with the rest of a change or not at all.
//!
//! It is made on a copy of the document. The room gets it afterwards, as it would a row from another node, and what
//! people have done meanwhile merges with it as with any other edit.

use std::sync::Arc;

use prose_lang::flat::{Edit, Flat};
use sqlx::AnyConnection;

use super::document::Document;
use super::ledger::Ledger;
use super::log::{self, Entry, Record, Row, Stored};
use super::relay::Relay;
use super::rooms::OpenRoom;
use crate::app::App;
use crate::platform::blocking;
use crate::platform::error::{Error, Result};
use crate::platform::ids::{ProjectId, ScriptId, UserId};
use crate::platform::store::{Transaction, now};
use crate::schedule;

pub struct Amendment {
    room: Arc<OpenRoom>,
    entry: Entry,
}

/// A copy of a document, with all that its room had when it was taken.
pub struct Draft {
    pub flat: Flat,
    room: Arc<OpenRoom>,
    document: Document,
    ledger: Ledger,
}

impl Draft {
    pub async fn of(app: &App, project: &ProjectId, document: &ScriptId) -> Result<Self> {
        let room = app.rooms.open(project, document).await?;
        room.all_committed().await?;
        let position = room.with(0, |room| room.ledger().position).await;
        let stored = Stored::read(&app.store, document, position).await?;
        let mut document = blocking(|| Document::load(&stored.updates()?))?;
        Ok(Self { flat: blocking(|| document.flat()), room, document, ledger: Ledger::resume(&stored) })
    }

    /// `None` if the edits change nothing.
    pub fn amend(
        mut self,
        author: &UserId,
        plan: impl FnOnce(&Flat) -> Vec<Edit>,
    ) -> Result<Option<Amendment>> {
        let update = blocking(|| self.document.edit(&plan(&self.flat))).map_err(Error::from)?;
        Ok(update.map(|update| {
            let records = Vec::from(Record::encode(Some(author), &update));
            let snapshot =
                self.ledger.is_snapshot_due(&records).then(|| blocking(|| self.document.snapshot()));
            let row = Row { position: self.ledger.position + 1, at: now(), records };
            Amendment { room: self.room, entry: Entry { row, snapshot, is_awaited: true } }
        }))
    }
}

impl Amendment {
    /// Commits the transaction with the edits in it, and then brings them to those who have the documents open.
    pub async fn commit(app: &App, mut transaction: Transaction, mut amendments: Vec<Self>) -> Result<()> {
        // The committer writes in this order too, so the two cannot deadlock.
        amendments.sort_by(|a, b| a.room.script.cmp(&b.room.script));
        for amendment in &mut amendments {
            amendment.write(&mut transaction).await?;
        }
        transaction.commit().await?;
        for amendment in &amendments {
            amendment.announce(app).await?;
        }
        Ok(())
    }

    /// It goes after any rows that have come since the draft, which its snapshot would lack.
    async fn write(&mut self, connection: &mut AnyConnection) -> Result<()> {
        let (document, entry) = (&self.room.script, &mut self.entry);
        while log::append(connection, &[(document, entry)]).await?.is_empty() {
            let query = sqlx::query_scalar("SELECT MAX(position) FROM script_log WHERE script_id = $1");
            let newest: Option<i64> = query.bind(document).fetch_one(&mut *connection).await?;
            let newest = newest.ok_or_else(|| Error::NotFound("such script".to_owned()))?;
            (entry.row.position, entry.row.at, entry.snapshot) = (newest + 1, now(), None);
        }
        Ok(())
    }

    async fn announce(&self, app: &App) -> Result<()> {
        let row = &self.entry.row;
        schedule::compile_soon(app, &self.room.project);
        Relay::new(&app.bus, &self.room.script).committed(row);
        if !self.room.with(row.records.len(), |room| room.take_row(row)).await? {
            self.room.catch_up(&app.store).await?;
        }
        Ok(())
    }
}

//! An edit that is written in the caller's transaction, so that it is stored with the rest of a change or not at all.
//!
//! It is made on a copy of the document. The room gets it afterwards, as it would a row from another node.

use std::sync::Arc;

use prose_lang::flat::{Edit, Flat};
use sqlx::AnyConnection;

use super::document::Document;
use super::ledger::Ledger;
use super::log::{self, Entry, Record, Row, Stored};
use super::relay::Relay;
use super::rooms::OpenRoom;
use crate::app::{App, heavy};
use crate::error::{Error, Result};
use crate::ids::{ProjectId, ScriptId, UserId};
use crate::store::now;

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
        let mut document = heavy(|| Document::load(&stored.updates()?))?;
        Ok(Self { flat: heavy(|| document.flat()), room, document, ledger: Ledger::resume(&stored) })
    }

    /// `None` if the edits change nothing.
    pub fn amend(
        mut self,
        author: &UserId,
        plan: impl FnOnce(&Flat) -> Vec<Edit>,
    ) -> Result<Option<Amendment>> {
        let update = heavy(|| self.document.edit(&plan(&self.flat))).map_err(Error::from)?;
        Ok(update.map(|update| {
            let records = Vec::from(Record::encode(Some(author), &update));
            let snapshot = self.ledger.is_snapshot_due(&records).then(|| heavy(|| self.document.snapshot()));
            let row = Row { position: self.ledger.position + 1, at: now(), records };
            Amendment { room: self.room, entry: Entry { row, snapshot, is_awaited: true } }
        }))
    }
}

impl Amendment {
    /// False if any of the documents has moved on since its draft. The transaction must then be given up.
    pub async fn write_all(connection: &mut AnyConnection, amendments: &[Self]) -> Result<bool> {
        let mut entries: Vec<_> = amendments.iter().map(|it| (&it.room.script, &it.entry)).collect();
        entries.sort_by_key(|(document, _)| *document);
        Ok(log::append(connection, &entries).await?.len() == entries.len())
    }

    /// Follows the commit, and brings the edit to those who have the document open.
    pub async fn announce(&self, app: &App) -> Result<()> {
        let row = &self.entry.row;
        Relay::new(&app.bus, &self.room.script).committed(row);
        self.room.with(row.records.len(), |room| room.take_row(row)).await?;
        Ok(())
    }
}

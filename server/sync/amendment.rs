//! An edit that is written in a request's transaction, so that it is stored with the rest of a change or not at all.
//!
//! It is made on a copy of the document. The room gets it afterwards, as it would a row from another node, and what
//! people have done meanwhile merges with it as with any other edit.

use prose_lang::flat::{Edit, Flat};
use sqlx::AnyConnection;

use super::document::Document;
use super::ledger::Ledger;
use super::log::{self, Entry, Record, Row, Stored};
use super::rooms::Rooms;
use super::validated::ValidatedUpdate;
use crate::platform::blocking;
use crate::platform::error::Result;
use crate::platform::ids::{DocumentId, ProjectId, UserId, Version};
use crate::platform::store::{Store, now};
use crate::realtime::{Pace, Transaction};

/// A copy of a document as of a row of its log.
pub struct Draft {
    pub flat: Flat,
    id: DocumentId,
    document: Document,
    ledger: Ledger,
}

pub struct Amendment {
    pub document: DocumentId,
    entry: Entry,
}

impl Draft {
    pub async fn read(store: &Store, id: &DocumentId, position: i64) -> Result<Self> {
        let stored = Stored::read(store, id, position).await?;
        blocking(|| {
            let mut document = Document::load(&stored.updates()?)?;
            Ok(Self { flat: document.flat(), id: id.clone(), document, ledger: Ledger::resume(&stored) })
        })
    }

    /// `None` if the edits change nothing.
    pub fn amend(self, author: Option<&UserId>, edits: &[Edit]) -> Result<Option<Amendment>> {
        blocking(move || {
            let Self { id, mut document, ledger, .. } = self;
            let Some(update) = document.edit(edits)? else { return Ok(None) };
            // A log that held an update outside the schema could not be opened again.
            ValidatedUpdate::read(&update, usize::MAX)?;
            let records = Vec::from(Record::encode(author, &update));
            let checkpoint = ledger.is_checkpoint_due(&records).then(|| document.encode());
            let row = Row { position: ledger.position + 1, records, ..Row::default() };
            Ok(Some(Amendment { document: id, entry: Entry { row, checkpoint, pace: Pace::Request } }))
        })
    }
}

impl Amendment {
    /// The most that it will be charged.
    pub fn cost(&self) -> i64 {
        self.entry.cost()
    }

    /// Writes it, and has the commit bring it to those who have the document open.
    pub async fn write(
        mut self,
        transaction: &mut Transaction,
        rooms: &Rooms,
        (project, version): (&ProjectId, Version),
    ) -> Result<()> {
        self.append(transaction, project, version).await?;
        transaction.charges.add(project, self.cost());
        let (rooms, project) = (rooms.clone(), project.clone());
        transaction
            .after_commit(async move { rooms.pass_on(&project, &self.document, &self.entry.row).await });
        Ok(())
    }

    /// The project is locked. It goes after any rows that have come since the draft, which its checkpoint would lack.
    pub async fn append(
        &mut self,
        connection: &mut AnyConnection,
        project: &ProjectId,
        version: Version,
    ) -> Result<()> {
        let query = sqlx::query_scalar(
            "SELECT COALESCE(MAX(position), 0) + 1 FROM document_log WHERE document_id = $1",
        );
        let position = query.bind(&self.document).fetch_one(&mut *connection).await?;
        let Entry { row, checkpoint, .. } = &mut self.entry;
        checkpoint.take_if(|_| position != row.position);
        (row.position, row.version, row.at) = (position, version, now());
        log::append(connection, &[(project, &self.document, &self.entry)]).await?;
        Ok(())
    }
}

//! The first content of a new document, which has no trash and no history. Equal content gives equal bytes, so copies
//! share them.

use prose_lang::{Edit, Flat, Script};
use sqlx::AnyConnection;
use yrs::ClientID;

use super::document::{Applied, Document};
use super::log::{self, Entry, Record, Row};
use super::validated::ValidatedUpdate;
use crate::platform::blobs::Blob;
use crate::platform::blocking_if;
use crate::platform::error::{Error, Result};
use crate::platform::ids::{DocumentId, ProjectId, UserId, Version};
use crate::platform::limits::MAX_WRITES;
use crate::platform::quota;
use crate::platform::store::now;
use crate::realtime::{Close, Pace};

/// It writes to a document only once, so it never reuses a clock.
const SEEDER: u64 = 0x5EED;

/// Made before the transaction that writes it, which then stays short.
#[derive(Clone)]
pub struct Seed {
    pub shared: Blob,
    /// An update with what no other document has.
    own: Option<Vec<u8>>,
}

impl Seed {
    pub fn of(tree: &Script) -> Result<Self> {
        blocking_if(*tree != Script::default(), || Self::of_edits(&Flat::first_edits(tree)))
    }

    pub fn of_edits(edits: &[Edit]) -> Result<Self> {
        let mut document = Document::load_as(ClientID::new(SEEDER), &[])?;
        document.edit(edits)?;
        Ok(Self { shared: Blob::new(document.encode()), own: None })
    }

    /// A document as a client holds it, history and all, so that other copies of it still merge with it.
    pub fn of_update(update: &[u8]) -> Result<Self> {
        let mut document = Document::load(&[])?;
        match ValidatedUpdate::read(update, MAX_WRITES)
            .and_then(|validated| document.apply(update, &validated))
        {
            Ok(Applied::Early) => {
                Err(Error::Invalid("The update builds on others that it does not hold.".to_owned()))
            }
            Ok(_) => Ok(Self { shared: Blob::new(document.encode()), own: None }),
            Err(Close::Malformed(reason)) => Err(Error::Invalid(reason.to_owned())),
            Err(refusal) => Err(refusal.into()),
        }
    }

    /// The edits write only to keys that the seed does not have.
    pub fn with(&self, edits: &[Edit]) -> Result<Self> {
        Ok(Self { shared: self.shared.clone(), own: Document::load(&[])?.edit(edits)? })
    }

    /// Each document is charged for the shared bytes too, since it is compiled and loaded on its own.
    pub fn cost(&self, author: Option<&UserId>) -> i64 {
        quota::cost(self.shared.content.len()) + quota::cost(self.records(author).len())
    }

    fn records(&self, author: Option<&UserId>) -> Vec<u8> {
        let updates = [&[][..]].into_iter().chain(self.own.as_deref());
        updates.flat_map(|update| Record::encode(author, update)).collect()
    }

    /// `shared` has been stored. What comes with a new project has no author.
    pub async fn write(
        &self,
        connection: &mut AnyConnection,
        (project, version): (&ProjectId, Version),
        document: &DocumentId,
        author: Option<&UserId>,
    ) -> Result<()> {
        let query = sqlx::query("INSERT INTO documents (id, project_id, seed) VALUES ($1, $2, $3)");
        query.bind(document).bind(project).bind(&self.shared.hash).execute(&mut *connection).await?;
        let entry = Entry {
            row: Row { position: 1, version, at: now(), records: self.records(author) },
            checkpoint: None,
            pace: Pace::Request,
        };
        log::append(connection, &[(project, document, &entry)]).await?;
        Ok(())
    }
}

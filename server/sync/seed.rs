//! The first content of a new document, which has no trash and no history.

use prose_lang::{Edit, Flat, Script};
use sqlx::AnyConnection;

use super::document::Document;
use super::log;
use crate::platform::blocking_if;
use crate::platform::error::Result;
use crate::platform::ids::{ProjectId, ScriptId, UserId};

/// Made before the transaction that writes it, which then stays short.
pub struct Seed {
    update: Vec<u8>,
    /// Nobody, for what comes with a new project.
    author: Option<UserId>,
}

impl Seed {
    pub fn of(tree: &Script, author: Option<&UserId>) -> Result<Self> {
        let seed = blocking_if(*tree != Script::default(), || Self::of_edits(&Flat::first_edits(tree)))?;
        Ok(Self { author: author.cloned(), ..seed })
    }

    pub fn of_edits(edits: &[Edit]) -> Result<Self> {
        let mut document = Document::load(&[])?;
        document.edit(edits)?;
        Ok(Self { update: document.snapshot(), author: None })
    }

    pub async fn write(
        &self,
        connection: &mut AnyConnection,
        project: &ProjectId,
        document: &ScriptId,
    ) -> Result<()> {
        log::start(connection, project, document, self.author.as_ref(), &self.update).await
    }
}

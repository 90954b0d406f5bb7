//! The first content of a new document, which has no trash and no history.

use prose_lang::{Edit, Flat, Script};
use sqlx::AnyConnection;

use super::document::Document;
use super::log;
use crate::app::heavy;
use crate::error::Result;
use crate::ids::{ProjectId, ScriptId};

/// Made before the transaction that writes it, which then stays short.
pub struct Seed(Vec<u8>);

impl Seed {
    pub fn of(tree: &Script) -> Result<Self> {
        heavy(|| Self::of_edits(&Flat::first_edits(tree)))
    }

    pub fn of_edits(edits: &[Edit]) -> Result<Self> {
        let mut document = Document::new();
        document.edit(edits)?;
        Ok(Self(document.snapshot()))
    }

    pub async fn write(
        &self,
        connection: &mut AnyConnection,
        project: &ProjectId,
        document: &ScriptId,
    ) -> Result<()> {
        log::start(connection, project, document, &self.0).await
    }
}

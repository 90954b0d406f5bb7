//! The channel `live` in the database: the newest state of a project in which every script compiled.
//!
//! It is kept in parts, one for each script and one for the manifest. A compile stages its part, and once nothing has
//! errors, all that is staged goes live in one transaction. So an edit writes one part, and no part has more than two
//! copies.

use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use prose_lang::bundle::{BundledScript, Needs, Part};

use super::Packed;
use super::gzip::Stretch;
use crate::platform::blobs::Blob;
use crate::platform::budget::{self, cost};
use crate::platform::chunks;
use crate::platform::error::Result;
use crate::platform::ids::{ProjectId, Version};
use crate::platform::store::Store;
use crate::platform::{LIGHT_BYTES, blocking_if, quota};
use crate::realtime::Transaction;

pub const MANIFEST: &str = "manifest";

/// A part that is ready to be stored.
pub struct NewPart {
    pub json: Blob,
    needs: Needs,
}

impl From<Part> for NewPart {
    fn from(Part { json, needs }: Part) -> Self {
        Self { json: Blob::new(json), needs }
    }
}

impl NewPart {
    pub fn size(&self) -> usize {
        self.json.content.len()
    }
}

/// A part as it was read, with what has been worked out from it since.
pub struct StoredPart {
    pub tag: String,
    pub needs: Needs,
    pub content: Vec<u8>,
    /// The text that leads up to it in a bundle, and the two of them compressed.
    compressed: Mutex<Option<(String, Arc<Stretch>)>>,
    prose: OnceLock<Packed>,
}

impl StoredPart {
    /// Those that are staged, and those that went live after `since`. Each comes with its item, and whether it is live.
    pub async fn read(
        store: &Store,
        project: &ProjectId,
        since: Version,
    ) -> Result<Vec<(String, bool, Arc<Self>)>> {
        let query = sqlx::query_scalar(
            "SELECT CAST(COALESCE(SUM(bytes), 0) AS BIGINT) FROM (
                 SELECT chunked + LENGTH(content) AS bytes FROM parts WHERE project_id = $1 AND version = 0 UNION ALL
                 SELECT chunked + LENGTH(content) FROM parts WHERE project_id = $1 AND version > $2) AS due",
        );
        let bytes: i64 = query.bind(project).bind(since).fetch_one(&store.read).await?;
        budget::need(cost::of_copies(bytes as usize)).await?;

        let query = sqlx::query_as(
            "SELECT item, version, tag, needs, chunked, content FROM parts WHERE project_id = $1 AND version = 0 UNION ALL
             SELECT item, version, tag, needs, chunked, content FROM parts WHERE project_id = $1 AND version > $2",
        );
        let rows: Vec<(String, Version, String, String, i64, Vec<u8>)> =
            query.bind(project).bind(since).fetch_all(&store.read).await?;
        let mut parts = Vec::new();
        for (item, version, tag, needs, chunked, content) in rows {
            let (needs, content) =
                (serde_json::from_str(&needs)?, chunks::read(&store.read, &tag, (chunked, content)).await?);
            let part = Self { tag, needs, content, compressed: Mutex::default(), prose: OnceLock::new() };
            parts.push((item, version != Version::NONE, Arc::new(part)));
        }
        Ok(parts)
    }

    pub fn script(&self) -> Result<BundledScript> {
        Ok(blocking_if(self.content.len() > LIGHT_BYTES, || serde_json::from_slice(&self.content))?)
    }

    /// The script's `.prose` file.
    pub async fn prose(&self) -> Result<&Packed> {
        if self.prose.get().is_none() {
            budget::need(cost::of_copies(self.content.len())).await?;
        }
        // Whoever had the turn before may have made it.
        if let Some(prose) = self.prose.get() {
            return Ok(prose);
        }
        let prose = Packed::of(self.script()?.prose);
        Ok(self.prose.get_or_init(|| prose))
    }

    /// `content` is the same in every call.
    pub(super) fn compressed(&self, lead: &str, content: &[u8]) -> Arc<Stretch> {
        let mut kept = self.compressed.lock();
        kept.take_if(|(old, _)| old != lead);
        kept.get_or_insert_with(|| (lead.to_owned(), Arc::new(Stretch::new(&[lead.as_bytes(), content]))))
            .1
            .clone()
    }
}

/// Deletes the project's parts that meet a condition, and gives their room back.
macro_rules! delete_parts {
    ($transaction:ident, $project:ident, $condition:literal $(, $item:ident)?) => {
        let query = sqlx::query_scalar(concat!(
            "DELETE FROM parts WHERE project_id = $1 AND ",
            $condition,
            " RETURNING CAST(OCTET_LENGTH(needs) + chunked + OCTET_LENGTH(content) AS BIGINT)"
        ));
        let sizes = query.bind($project)$(.bind($item))?.fetch_all(&mut **$transaction).await?;
        $transaction.charges.refund($project, sizes);
    };
}

/// Holds a part ready for the next state without errors, unless the live one is the same.
pub async fn stage(
    transaction: &mut Transaction,
    project: &ProjectId,
    item: &str,
    part: &NewPart,
) -> Result<()> {
    delete_parts!(transaction, project, "item = $2 AND version = 0", item);
    let (chunked, content) = chunks::columns(&transaction.store(), transaction, &part.json).await?;
    let query = sqlx::query(
        "INSERT INTO parts (project_id, item, version, tag, needs, chunked, content) SELECT $1, $2, 0, $3, $4, $5, $6
         WHERE NOT EXISTS (SELECT 1 FROM parts WHERE project_id = $1 AND item = $2 AND tag = $3)",
    );
    let needs = serde_json::to_string(&part.needs)?;
    let query = query.bind(project).bind(item).bind(&part.json.hash).bind(&needs).bind(chunked).bind(content);
    if query.execute(&mut **transaction).await?.rows_affected() > 0 {
        transaction.charges.add(project, quota::cost(needs.len() + part.size()));
    }
    Ok(())
}

/// Makes what is staged live, unless something has errors. Gives whether that changed the bundle.
pub async fn promote(transaction: &mut Transaction, project: &ProjectId, version: Version) -> Result<bool> {
    let query = sqlx::query_scalar(
        "SELECT item FROM parts WHERE project_id = $1 AND version = 0
         AND NOT EXISTS (SELECT 1 FROM compiles WHERE project_id = $1 AND errors > 0)",
    );
    let staged: Vec<String> = query.bind(project).fetch_all(&mut **transaction).await?;
    if staged.is_empty() {
        return Ok(false);
    }
    delete_parts!(
        transaction,
        project,
        "version <> 0 AND item IN (SELECT item FROM parts WHERE project_id = $1 AND version = 0)"
    );
    let query = sqlx::query("UPDATE parts SET version = $2 WHERE project_id = $1 AND version = 0");
    query.bind(project).bind(version).execute(&mut **transaction).await?;
    if staged.iter().any(|item| item == MANIFEST) {
        // A deleted script keeps its part for when it comes back. A new file with a deleted one's name is another file.
        delete_parts!(
            transaction,
            project,
            "item LIKE 'text/%' AND item NOT IN (SELECT item FROM compiles WHERE project_id = $1)"
        );
    }
    Ok(true)
}

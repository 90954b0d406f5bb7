//! Builds old versions of a script.

use prose_lang::Script;

use crate::platform::blocking;
use crate::platform::error::{Error, Result};
use crate::platform::ids::{DocumentId, ScriptId};
use crate::platform::store::Store;
use crate::sync::log::Stored;

pub const STRETCH_ROWS: i64 = 1_000;
const STRETCH_BYTES: i64 = 256 * 1024;

/// The earliest version from which the log up to `last` is short enough to read in one request. It is a row back at least.
pub async fn stretch_start(store: &Store, document: &DocumentId, last: i64) -> Result<i64> {
    let query = sqlx::query_scalar(
        "SELECT CAST(LENGTH(records) AS BIGINT) FROM document_log
         WHERE document_id = $1 AND position <= $2 ORDER BY position DESC LIMIT $3",
    );
    let sizes: Vec<i64> = query.bind(document).bind(last).bind(STRETCH_ROWS).fetch_all(&store.read).await?;
    Ok(last - rows_in_a_stretch(sizes).max(1) as i64)
}

/// How many rows of these sizes fit in one.
pub fn rows_in_a_stretch(sizes: impl IntoIterator<Item = i64>) -> usize {
    let totals = sizes.into_iter().scan(0, |total, size| {
        *total += size;
        Some(*total)
    });
    totals.take_while(|total| *total <= STRETCH_BYTES).count()
}

pub async fn newest(store: &Store, script: &ScriptId) -> Result<i64> {
    let query = sqlx::query_scalar("SELECT MAX(position) FROM document_log WHERE document_id = $1");
    Ok(query.bind(script).fetch_one(&store.read).await?)
}

/// When a version was made. It fails if there is no such version.
pub async fn time_of(store: &Store, script: &ScriptId, position: i64) -> Result<i64> {
    let query = sqlx::query_scalar("SELECT at FROM document_log WHERE document_id = $1 AND position = $2");
    let at = query.bind(script).bind(position).fetch_optional(&store.read).await?;
    at.ok_or_else(|| Error::NotFound(format!("version {position} of this script")))
}

pub async fn tree(store: &Store, script: &ScriptId, position: i64) -> Result<Script> {
    let stored = Stored::read(store, &script.document(), position).await?;
    blocking(|| Ok(stored.flat()?.read()))
}

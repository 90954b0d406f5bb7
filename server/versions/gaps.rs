//! The numbers that a restore leaves out. Versions and releases that were made after the backup are gone, but pages,
//! games and build scripts still name them, and must never get something else under those numbers.

use sqlx::{AnyConnection, AssertSqlSafe};

use crate::platform::error::{Error, Result};
use crate::platform::ids::{ProjectId, Version};
use crate::platform::store::Store;

/// Of one project, or of all. Nothing records how many numbers were used in the `lost_ms` since the backup, so the gap
/// allows for far more than people make. It grows with that time, so a second restore also clears what the first gave out.
pub async fn skip(connection: &mut AnyConnection, only: Option<&ProjectId>, lost_ms: i64) -> Result<()> {
    let lost_ms = lost_ms.max(0);
    let (versions, releases) = (100_000 + lost_ms / 100, 1_000 + lost_ms / 60_000);
    let which = if only.is_some() { "id = $1" } else { "TRUE" };
    // A comment's number is part of its address.
    let statements = [
        format!(
            "UPDATE projects SET
                 version_floor = {versions} + CASE WHEN version < version_floor THEN version_floor ELSE version END,
                 release_floor = {releases} + COALESCE(
                     (SELECT MAX(number) FROM releases WHERE project_id = projects.id AND number > release_floor), release_floor)
             WHERE {which}"
        ),
        // The floor itself stays open, as the version before the next one.
        format!("INSERT INTO skipped_versions SELECT id, version + 1, version_floor - 1 FROM projects WHERE {which}"),
        format!(
            "UPDATE threads SET last_number = last_number + {releases}
             WHERE script_id IN (SELECT id FROM scripts WHERE project_id IN (SELECT id FROM projects WHERE {which}))"
        ),
    ];
    for statement in statements {
        let query = sqlx::query(AssertSqlSafe(statement)).persistent(false);
        only.into_iter().fold(query, |query, project| query.bind(project)).execute(&mut *connection).await?;
    }
    Ok(())
}

pub(super) async fn refuse_skipped(store: &Store, project: &ProjectId, version: Version) -> Result<()> {
    let query =
        sqlx::query("SELECT 1 FROM skipped_versions WHERE project_id = $1 AND $2 BETWEEN lowest AND highest");
    match query.bind(project).bind(version).fetch_optional(&store.read).await? {
        None => Ok(()),
        Some(_) => Err(Error::Conflict(format!(
            "The server was restored from a backup that does not have version {version}. Look at the project again."
        ))),
    }
}

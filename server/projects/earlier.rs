//! Keeps what a file held when it is replaced or deleted. `folders::restore` brings it back.

use prose_lang::Files;
use sqlx::AnyConnection;

use crate::platform::error::Result;
use crate::platform::ids::{ProjectId, hash, random_text};
use crate::platform::limits::{MAX_EARLIER_BYTES, MAX_EARLIER_FILES};
use crate::platform::store::now;

/// `files` are by their paths in a project folder. The project must be locked.
pub async fn keep(connection: &mut AnyConnection, project: &ProjectId, files: Files) -> Result<()> {
    if files.is_empty() {
        return Ok(());
    }
    for (path, content) in files {
        let query = sqlx::query(
            "INSERT INTO earlier_files (id, project_id, path, tag, replaced_at, bytes, content)
             VALUES ($1, $2, $3, $4, $5, $6, $7)
             ON CONFLICT (project_id, path, tag) DO UPDATE SET replaced_at = excluded.replaced_at",
        );
        let query = query.bind(random_text(16)).bind(project).bind(path).bind(hash(&content)).bind(now());
        query.bind(content.len() as i64).bind(content).execute(&mut *connection).await?;
    }
    let query = sqlx::query(
        "DELETE FROM earlier_files WHERE id IN (
             SELECT id FROM (
                 SELECT id, COUNT(*) OVER newer AS files, SUM(bytes) OVER newer AS total
                 FROM earlier_files WHERE project_id = $1 WINDOW newer AS (ORDER BY replaced_at DESC, id)
             ) AS kept WHERE files > $2 OR total > $3)",
    );
    query
        .bind(project)
        .bind(MAX_EARLIER_FILES as i64)
        .bind(MAX_EARLIER_BYTES as i64)
        .execute(connection)
        .await?;
    Ok(())
}

pub async fn keep_one(
    connection: &mut AnyConnection,
    project: &ProjectId,
    path: String,
    content: impl Into<Vec<u8>>,
) -> Result<()> {
    keep(connection, project, Files::from([(path, content.into())])).await
}

//! Which scripts a project has, and what they are called.

use prose_lang::script_name;
use serde::Serialize;
use sqlx::{AnyConnection, AnyExecutor, FromRow};
use utoipa::ToSchema;

use crate::platform::error::{Error, Result};
use crate::platform::ids::{ProjectId, ScriptId};
use crate::platform::limits::MAX_SCRIPTS;
use crate::platform::store::{Store, now};
use crate::sync::Seed;

#[derive(Serialize, FromRow, ToSchema)]
pub struct ScriptEntry {
    pub id: ScriptId,
    pub name: String,
    /// How many its last compile found.
    pub errors: i64,
    #[schema(required)]
    pub deleted_at: Option<i64>,
}

/// In the order in which they run.
pub async fn list(store: &Store, project: &ProjectId) -> Result<Vec<ScriptEntry>> {
    let mut scripts = list_with_deleted(store, project).await?;
    scripts.retain(|script| script.deleted_at.is_none());
    Ok(scripts)
}

pub async fn list_with_deleted(store: &Store, project: &ProjectId) -> Result<Vec<ScriptEntry>> {
    let query = sqlx::query_as(
        "SELECT s.id, s.name, s.deleted_at, COALESCE(c.errors, 0) AS errors
         FROM scripts s LEFT JOIN compiles c ON c.script_id = s.id WHERE s.project_id = $1 ORDER BY s.position, s.id",
    );
    Ok(query.bind(project).fetch_all(&store.read).await?)
}

/// The script that has this name in any letter case, with the name as it is stored.
pub async fn find(
    database: impl AnyExecutor<'_>,
    project: &ProjectId,
    name: &str,
) -> Result<Option<(ScriptId, String)>> {
    let query = sqlx::query_as("SELECT id, name FROM scripts WHERE project_id = $1 AND name_key = $2");
    Ok(query.bind(project).bind(script_name::key(name)).fetch_optional(database).await?)
}

/// Makes other transactions that lock this script wait. Unlike locking its project, it outdates nothing.
pub async fn lock(connection: &mut AnyConnection, script: &ScriptId) -> Result<()> {
    sqlx::query("UPDATE scripts SET name = name WHERE id = $1").bind(script).execute(connection).await?;
    Ok(())
}

pub fn taken(name: &str) -> Error {
    Error::Conflict(format!("The project already has a script called “{name}”."))
}

/// The project must be locked.
pub async fn append(
    connection: &mut AnyConnection,
    project: &ProjectId,
    name: &str,
    seed: &Seed,
) -> Result<ScriptId> {
    let script = ScriptId::random();
    sqlx::query(
        "INSERT INTO scripts (id, project_id, name, position)
         VALUES ($1, $2, $3, (SELECT COALESCE(MAX(position), 0) + 1 FROM scripts WHERE project_id = $2))",
    )
    .bind(&script)
    .bind(project)
    .bind(name)
    .execute(&mut *connection)
    .await?;
    give_name(connection, project, &script, name).await?;
    seed.write(connection, project, &script).await?;
    Ok(script)
}

/// Also brings a deleted script back. The project must be locked.
pub async fn give_name(
    connection: &mut AnyConnection,
    project: &ProjectId,
    script: &ScriptId,
    name: &str,
) -> Result<()> {
    script_name::check(name).map_err(Error::Invalid)?;
    if let Some((_, name)) = find(&mut *connection, project, name).await?.filter(|(other, _)| other != script)
    {
        return Err(taken(&name));
    }
    sqlx::query("UPDATE scripts SET name = $1, name_key = $2, deleted_at = NULL WHERE id = $3")
        .bind(name)
        .bind(script_name::key(name))
        .bind(script)
        .execute(&mut *connection)
        .await?;
    let query = sqlx::query_scalar("SELECT COUNT(name_key) FROM scripts WHERE project_id = $1");
    let count: i64 = query.bind(project).fetch_one(connection).await?;
    if count > MAX_SCRIPTS as i64 {
        return Err(Error::OverLimit(format!("A project can have {MAX_SCRIPTS} scripts at most.")));
    }
    Ok(())
}

/// `wanted`, or if that is taken, `wanted 2`, `wanted 3` and so on. The project must be locked.
pub async fn free_name(connection: &mut AnyConnection, project: &ProjectId, wanted: &str) -> Result<String> {
    let stem: String = wanted.chars().take(prose_lang::limits::MAX_NAME_LENGTH - " 9999".len()).collect();
    let (mut name, mut number) = (wanted.to_owned(), 1);
    while find(&mut *connection, project, &name).await?.is_some() {
        number += 1;
        name = format!("{} {number}", stem.trim_end());
    }
    Ok(name)
}

/// Only frees the name: the log stays, so that the script can be restored.
pub async fn delete(database: impl AnyExecutor<'_>, script: &ScriptId) -> Result<()> {
    let query = sqlx::query("UPDATE scripts SET name_key = NULL, deleted_at = $1 WHERE id = $2");
    query.bind(now()).bind(script).execute(database).await?;
    Ok(())
}

pub async fn set_order(
    connection: &mut AnyConnection,
    project: &ProjectId,
    order: &[ScriptId],
) -> Result<()> {
    for (position, script) in (1i64..).zip(order) {
        let query = sqlx::query("UPDATE scripts SET position = $1 WHERE id = $2 AND project_id = $3");
        query.bind(position).bind(script).bind(project).execute(&mut *connection).await?;
    }
    Ok(())
}

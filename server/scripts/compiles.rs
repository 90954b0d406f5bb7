//! The table that holds each script's newest compile.

use prose_lang::{COMPILER_VERSION, Diagnostic};
use sqlx::{AnyConnection, FromRow};

use super::StoredTree;
use super::compile::Compile;
use crate::platform::error::Result;
use crate::platform::ids::{ProjectId, ScriptId};
use crate::platform::store::Store;

/// A compile without its two big files.
#[derive(FromRow)]
pub struct Summary {
    pub errors: i64,
    pub tree_tag: String,
    /// `None` if the script has never compiled without errors.
    pub prose_tag: Option<String>,
    diagnostics: String,
}

impl Summary {
    pub fn diagnostics(&self) -> Result<Vec<Diagnostic>> {
        Ok(serde_json::from_str(&self.diagnostics)?)
    }
}

pub async fn summary(store: &Store, script: &ScriptId) -> Result<Summary> {
    let query =
        sqlx::query_as("SELECT errors, tree_tag, prose_tag, diagnostics FROM compiles WHERE script_id = $1");
    Ok(query.bind(script).fetch_one(&store.read).await?)
}

/// With its tag, which may be newer than that of an earlier `Summary`.
pub async fn tree_file(store: &Store, script: &ScriptId) -> Result<(String, StoredTree)> {
    let query = sqlx::query_as("SELECT tree_tag, tree FROM compiles WHERE script_id = $1");
    Ok(query.bind(script).fetch_one(&store.read).await?)
}

/// The last good text, with its tag and the number of errors that the script has now.
pub async fn prose_file(store: &Store, script: &ScriptId) -> Result<(String, Vec<u8>, i64)> {
    let query = sqlx::query_as("SELECT prose_tag, prose, errors FROM compiles WHERE script_id = $1");
    Ok(query.bind(script).fetch_one(&store.read).await?)
}

pub async fn write(
    connection: &mut AnyConnection,
    project: &ProjectId,
    script: &ScriptId,
    edition: i64,
    compile: Compile,
) -> Result<()> {
    sqlx::query(
        "INSERT INTO compiles
             (script_id, position, revision, compiler, errors, diagnostics, tree_tag, tree, prose_tag, prose,
              project_id, edition, facts)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13)
         ON CONFLICT (script_id) DO UPDATE SET
             position = excluded.position, revision = excluded.revision, compiler = excluded.compiler,
             errors = excluded.errors, diagnostics = excluded.diagnostics,
             edition = excluded.edition, facts = excluded.facts,
             tree_tag = excluded.tree_tag, tree = excluded.tree,
             prose_tag = COALESCE(excluded.prose_tag, compiles.prose_tag),
             prose = COALESCE(excluded.prose, compiles.prose)",
    )
    .bind(script)
    .bind(compile.position)
    .bind(compile.revision)
    .bind(COMPILER_VERSION.to_string())
    .bind(compile.diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count() as i64)
    .bind(serde_json::to_string(&compile.diagnostics)?)
    .bind(compile.tree_tag)
    .bind(compile.tree)
    .bind(compile.prose_tag)
    .bind(compile.prose.map(String::into_bytes))
    .bind(project)
    .bind(edition)
    .bind(serde_json::to_string(&compile.facts)?)
    .execute(connection)
    .await?;
    Ok(())
}

//! The channel `live` in the database: the newest state of a project in which every script compiled.
//!
//! It is kept in pieces, one for each script and one for the layout. A compile stages its piece, and once nothing has
//! errors, all that is staged goes live in one transaction. So an edit writes one piece, and no piece has more than
//! two copies. All writes here are made in the project's compile turn.

use std::collections::HashMap;

use prose_lang::bundle::Part;
use prose_lang::{COMPILER_VERSION, ProjectData};
use serde::{Deserialize, Serialize};
use sqlx::{AnyConnection, AnyExecutor, FromRow};

use super::TextFile;
use crate::platform::blocking;
use crate::platform::error::Result;
use crate::platform::ids::{ProjectId, ScriptId, hash};
use crate::platform::store::Store;
use crate::projects::Inputs;

pub const LAYOUT_KEY: &str = "/layout";

/// Which scripts a bundle has, and in what order.
#[derive(Default, Serialize, Deserialize)]
pub struct Layout {
    pub data: ProjectData,
    pub scripts: Vec<(ScriptId, String)>,
    pub texts: Vec<String>,
}

/// The key of a hand-written file's piece. A block script's is its id.
pub fn text_key(file: &str) -> String {
    format!("text/{file}")
}

#[derive(FromRow)]
pub struct Status {
    revision: i64,
    layout: i64,
    /// What `Advance` last saw, which is nothing in a new project.
    seen_basis: Option<String>,
    unseen_editions: Option<i64>,
    broken_scripts: Option<i64>,
    /// The edition of the newest live piece.
    pub version: Option<i64>,
}

impl Status {
    pub async fn read(database: impl AnyExecutor<'_>, project: &ProjectId) -> Result<Self> {
        let query = sqlx::query_as(
            "SELECT p.revision, p.layout, l.basis AS seen_basis, p.edition - l.edition AS unseen_editions,
                    l.broken_scripts, l.version
             FROM projects p LEFT JOIN live_bundles l ON l.project_id = p.id WHERE p.id = $1",
        );
        Ok(query.bind(project).fetch_one(database).await?)
    }

    pub fn is_stale(&self) -> bool {
        self.broken_scripts > Some(0)
    }

    fn basis(&self) -> String {
        format!("{}/{}/{COMPILER_VERSION}", self.revision, self.layout)
    }

    fn has_seen_basis(&self) -> bool {
        self.seen_basis == Some(self.basis())
    }

    fn is_current(&self) -> bool {
        self.has_seen_basis() && self.unseen_editions == Some(0)
    }
}

/// Whether `live` has taken in the project's layout and all its stored compiles.
pub async fn is_current(store: &Store, project: &ProjectId) -> Result<bool> {
    Ok(Status::read(&store.read, project).await?.is_current())
}

/// As of the last pass over the project, hand-written files included.
pub async fn broken_scripts(store: &Store, project: &ProjectId) -> Result<i64> {
    Ok(Status::read(&store.read, project).await?.broken_scripts.unwrap_or(0))
}

/// Each script's newest piece, staged or live, by its key.
pub async fn last_good(store: &Store, project: &ProjectId) -> Result<HashMap<String, Vec<u8>>> {
    let query =
        sqlx::query_as("SELECT key, content FROM live_pieces WHERE project_id = $1 ORDER BY edition DESC");
    Ok(query.bind(project).fetch_all(&store.read).await?.into_iter().collect())
}

/// Holds a piece ready for the next state without errors, unless the live one is the same.
pub async fn stage(
    connection: &mut AnyConnection,
    project: &ProjectId,
    key: &str,
    part: &Part,
) -> Result<()> {
    sqlx::query("DELETE FROM live_pieces WHERE project_id = $1 AND key = $2 AND edition = 0")
        .bind(project)
        .bind(key)
        .execute(&mut *connection)
        .await?;
    sqlx::query(
        "INSERT INTO live_pieces (project_id, key, edition, tag, needs, content) SELECT $1, $2, 0, $3, $4, $5
         WHERE NOT EXISTS (SELECT 1 FROM live_pieces WHERE project_id = $1 AND key = $2 AND tag = $3)",
    )
    .bind(project)
    .bind(key)
    .bind(hash(&part.json))
    .bind(serde_json::to_string(&part.needs)?)
    .bind(part.json.as_bytes())
    .execute(connection)
    .await?;
    Ok(())
}

/// One attempt to bring `live` up to date. It starts before the project's scripts are compiled, and finishes after.
pub struct Advance {
    start: Status,
    /// The hand-written files that had changed, each with its part if it has no errors.
    texts: Vec<(TextFile, Option<Part>)>,
}

pub enum Outcome {
    /// The project changed under the compiles, so they may not belong together.
    Overtaken,
    Same,
    NewBundle,
}

impl Advance {
    pub async fn start(store: &Store, project: &ProjectId) -> Result<Self> {
        Ok(Self { start: Status::read(&store.read, project).await?, texts: Vec::new() })
    }

    pub fn is_needed(&self) -> bool {
        !self.start.is_current()
    }

    /// What a hand-written file is compiled against.
    fn text_basis(&self) -> String {
        format!("{}/{COMPILER_VERSION}", self.start.revision)
    }

    pub async fn compile_texts(&mut self, store: &Store, project: &ProjectId, inputs: &Inputs) -> Result<()> {
        if !self.start.has_seen_basis() {
            let files = TextFile::not_compiled_for(&store.read, project, &self.text_basis()).await?;
            let part = |file: &TextFile| Part::new(&inputs.compile(file.source()).0);
            let parts: Vec<_> = blocking(|| files.iter().map(part).collect());
            self.texts = files.into_iter().zip(parts).collect();
        }
        Ok(())
    }

    /// The transaction has locked the project by giving it the new `edition`.
    pub async fn finish(
        self,
        connection: &mut AnyConnection,
        project: &ProjectId,
        inputs: &Inputs,
        edition: i64,
    ) -> Result<Outcome> {
        let basis = self.start.basis();
        if Status::read(&mut *connection, project).await?.basis() != basis {
            return Ok(Outcome::Overtaken);
        }
        for (file, part) in &self.texts {
            file.mark_compiled(connection, project, &self.text_basis(), part.is_none()).await?;
            if let Some(part) = part {
                stage(connection, project, &text_key(&file.name), part).await?;
            }
        }
        if !self.start.has_seen_basis() {
            stage_layout(connection, project, &inputs.data).await?;
        }
        let broken = count_broken(connection, project).await?;
        let is_new = broken == 0 && promote(connection, project, edition).await?;
        sqlx::query(
            "INSERT INTO live_bundles (project_id, basis, edition, broken_scripts, version) VALUES ($1, $2, $3, $4, $5)
             ON CONFLICT (project_id) DO UPDATE SET basis = excluded.basis, edition = excluded.edition,
                 broken_scripts = excluded.broken_scripts, version = excluded.version",
        )
        .bind(project)
        .bind(basis)
        .bind(edition)
        .bind(broken)
        .bind(if is_new { Some(edition) } else { self.start.version })
        .execute(connection)
        .await?;
        Ok(if is_new { Outcome::NewBundle } else { Outcome::Same })
    }
}

async fn stage_layout(connection: &mut AnyConnection, project: &ProjectId, data: &ProjectData) -> Result<()> {
    let query = sqlx::query_as(
        "SELECT id, name FROM scripts WHERE project_id = $1 AND deleted_at IS NULL ORDER BY position, id",
    );
    let scripts = query.bind(project).fetch_all(&mut *connection).await?;
    let layout =
        Layout { data: data.clone(), scripts, texts: TextFile::names(&mut *connection, project).await? };
    let part = Part { json: serde_json::to_string(&layout)?, needs: Default::default() };
    stage(connection, project, LAYOUT_KEY, &part).await
}

async fn count_broken(connection: &mut AnyConnection, project: &ProjectId) -> Result<i64> {
    let query = sqlx::query_scalar(
        "SELECT (SELECT COUNT(*) FROM compiles c JOIN scripts s ON s.id = c.script_id
                 WHERE c.project_id = $1 AND c.errors > 0 AND s.deleted_at IS NULL)
              + (SELECT COUNT(*) FROM text_files WHERE project_id = $1 AND is_broken = 1)",
    );
    Ok(query.bind(project).fetch_one(connection).await?)
}

/// Whether anything was staged. A deleted script keeps its piece, as it does its compile, for when it is restored.
async fn promote(connection: &mut AnyConnection, project: &ProjectId, edition: i64) -> Result<bool> {
    sqlx::query(
        "DELETE FROM live_pieces WHERE project_id = $1 AND edition <> 0
         AND key IN (SELECT key FROM live_pieces WHERE project_id = $1 AND edition = 0)",
    )
    .bind(project)
    .execute(&mut *connection)
    .await?;
    let query = sqlx::query_scalar(
        "UPDATE live_pieces SET edition = $2 WHERE project_id = $1 AND edition = 0 RETURNING key",
    );
    let keys: Vec<String> = query.bind(project).bind(edition).fetch_all(&mut *connection).await?;
    if keys.iter().any(|key| key == LAYOUT_KEY) {
        sqlx::query(
            "DELETE FROM live_pieces WHERE project_id = $1 AND key LIKE 'text/%'
             AND key NOT IN (SELECT 'text/' || name FROM text_files WHERE project_id = $1)",
        )
        .bind(project)
        .execute(connection)
        .await?;
    }
    Ok(!keys.is_empty())
}

//! Releases: numbered bundles that never change.

use std::io::Read;

use anyhow::Context;
use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use flate2::read::GzDecoder;
use serde::{Deserialize, Serialize};
use sqlx::{AnyConnection, FromRow};
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::assembly::Packed;
use super::bundles::{Found, broken};
use crate::api::Routes;
use crate::app::App;
use crate::platform::blocking;
use crate::platform::error::{Error, Result};
use crate::platform::http::{Input, clean_text};
use crate::platform::ids::ProjectId;
use crate::platform::limits::MAX_NOTE_CHARS;
use crate::platform::store::{Store, now};
use crate::projects::{self, Editor, Viewer};
use crate::realtime::{Change, LIVE};
use crate::scripts::{self, CompileLock};

pub fn routes() -> Routes {
    Routes::new().routes(routes!(list_releases, create_release))
}

#[derive(Serialize, FromRow, ToSchema)]
struct Release {
    number: i64,
    note: String,
    /// The bundle's ETag without its quotes. Releases with the same content have the same.
    tag: String,
    /// Of the bundle, uncompressed.
    bytes: i64,
    created_at: i64,
    /// The name of who made it, unless their account is gone.
    #[schema(required)]
    author: Option<String>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct ReleaseForm {
    note: Option<String>,
}

pub fn missing(number: i64) -> Error {
    Error::NotFound(format!("release {number}"))
}

pub async fn load(store: &Store, project: &ProjectId, number: i64) -> Result<Packed> {
    let query = sqlx::query_as("SELECT tag, gzip FROM releases WHERE project_id = $1 AND number = $2");
    let row = query.bind(project).bind(number).fetch_optional(&store.read).await?;
    let (tag, gzip): (String, Vec<u8>) = row.ok_or_else(|| missing(number))?;
    let mut plain = Vec::new();
    blocking(|| GzDecoder::new(&gzip[..]).read_to_end(&mut plain)).context("a stored release is damaged")?;
    Ok(Packed { tag, plain: plain.into(), gzip: gzip.into() })
}

/// The project's releases, newest first.
#[utoipa::path(get, path = "/projects/{project}/releases", responses((status = 200, body = Vec<Release>)))]
async fn list_releases(State(app): State<App>, member: Viewer) -> Result<Json<Vec<Release>>> {
    let query = sqlx::query_as(
        "SELECT r.number, r.note, r.tag, r.bytes, r.created_at, u.name AS author
         FROM releases r LEFT JOIN users u ON u.id = r.author_id WHERE r.project_id = $1 ORDER BY r.number DESC",
    );
    Ok(Json(query.bind(&member.project).fetch_all(&app.store.read).await?))
}

/// Keeps the project as it is now under the next number. 409 with the diagnostics if any script has errors.
#[utoipa::path(
    post, path = "/projects/{project}/releases", request_body = ReleaseForm, responses((status = 201, body = Release)),
)]
async fn create_release(
    State(app): State<App>,
    Editor { project, login, .. }: Editor,
    Input(form): Input<ReleaseForm>,
) -> Result<(StatusCode, Json<Release>)> {
    let note = clean_text("A note", &form.note.unwrap_or_default(), MAX_NOTE_CHARS)?;
    let turn = CompileLock::take(&app, &project).await?;
    scripts::refresh_in_turn(&app, &project).await?;
    let Some(Found { packed, is_stale: false, .. }) = Found::stored(&app, &project, LIVE).await? else {
        drop(turn);
        return Err(broken(&app, &project, "so the project cannot be released").await);
    };
    let (author, bytes, created_at) = (login.user.person, packed.plain.len() as i64, now());
    let mut transaction = app.store.begin().await?;
    projects::lock(&mut transaction, &project).await?;
    let number = sqlx::query_scalar(
        "INSERT INTO releases (project_id, number, note, author_id, created_at, tag, bytes, gzip)
         VALUES ($1, (SELECT COALESCE(MAX(number), 0) + 1 FROM releases WHERE project_id = $1), $2, $3, $4, $5, $6, $7)
         RETURNING number",
    )
    .bind(&project)
    .bind(&note)
    .bind(&author.id)
    .bind(created_at)
    .bind(&packed.tag)
    .bind(bytes)
    .bind(&packed.gzip[..])
    .fetch_one(&mut *transaction)
    .await?;
    keep_trees(&mut transaction, &project, number).await?;
    transaction.commit().await?;
    app.connections.changed(&project, Change::Releases);
    Ok((
        StatusCode::CREATED,
        Json(Release { number, note, tag: packed.tag, bytes, created_at, author: Some(author.name) }),
    ))
}

/// For comparing releases as blocks. The caller holds the project's compile turn, so these are the trees
/// that the bundle was made from.
async fn keep_trees(connection: &mut AnyConnection, project: &ProjectId, release: i64) -> Result<()> {
    sqlx::query(
        "INSERT INTO release_trees (project_id, tag, tree)
         SELECT c.project_id, c.tree_tag, c.tree FROM compiles c JOIN scripts s ON s.id = c.script_id
         WHERE c.project_id = $1 AND s.deleted_at IS NULL ON CONFLICT DO NOTHING",
    )
    .bind(project)
    .execute(&mut *connection)
    .await?;
    sqlx::query(
        "INSERT INTO release_scripts (project_id, release, script_id, name, tag)
         SELECT c.project_id, $2, s.id, s.name, c.tree_tag FROM compiles c JOIN scripts s ON s.id = c.script_id
         WHERE c.project_id = $1 AND s.deleted_at IS NULL",
    )
    .bind(project)
    .bind(release)
    .execute(connection)
    .await?;
    Ok(())
}

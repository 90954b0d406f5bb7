//! Releases: numbered bundles that never change. Each names its version, whose uploads stay in the project's history.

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

use super::Routes;
use crate::accounts::{Editor, Viewer};
use crate::build::{Builds, Bundled, Packed};
use crate::platform::blobs::{self, Blob};
use crate::platform::blocking;
use crate::platform::budget::{self, cost};
use crate::platform::chunks;
use crate::platform::error::{Error, Result};
use crate::platform::http::{Input, clean_text};
use crate::platform::ids::{ProjectId, Version};
use crate::platform::limits::MAX_NOTE_CHARS;
use crate::platform::quota;
use crate::platform::store::{Flag, Store, now};
use crate::realtime::{Hub, Topic};
use crate::versions::Snapshot;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(list_releases, create_release))
}

#[derive(Serialize, FromRow, ToSchema)]
struct Release {
    number: i64,
    note: String,
    /// The bundle's ETag without its quotes. Releases with the same bundle have the same.
    tag: String,
    /// Of the bundle, uncompressed.
    bytes: i64,
    created_at: i64,
    /// The name of who made it, unless their account is gone.
    #[schema(required)]
    author: Option<String>,
    /// False for a release of 0.1.0, which has no scenes.
    #[sqlx(try_from = "Flag")]
    playable: bool,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct ReleaseForm {
    note: Option<String>,
}

pub fn missing(number: i64) -> Error {
    Error::NotFound(format!("release {number}"))
}

pub async fn load(store: &Store, project: &ProjectId, number: i64) -> Result<Bundled> {
    let query = sqlx::query_as(
        "SELECT tag, hash, bytes, version FROM releases WHERE project_id = $1 AND number = $2",
    );
    let row = query.bind(project).bind(number).fetch_optional(&store.read).await?;
    let (tag, hash, bytes, version): (String, String, i64, Option<Version>) =
        row.ok_or_else(|| missing(number))?;
    budget::need(cost::of_copies(bytes as usize)).await?;
    let (gzip, mut plain) = (blobs::read(store, &hash).await?, Vec::with_capacity(bytes as usize));
    blocking(|| GzDecoder::new(&gzip[..]).read_to_end(&mut plain)).context("a stored release is damaged")?;
    Ok(Bundled { packed: Packed { tag, plain: plain.into(), gzip: gzip.into() }, version })
}

/// The project's releases, newest first.
#[utoipa::path(get, path = "/projects/{project}/releases", responses((status = 200, body = Vec<Release>)))]
async fn list_releases(State(hub): State<Hub>, member: Viewer) -> Result<Json<Vec<Release>>> {
    let query = sqlx::query_as(
        "SELECT r.number, r.note, r.tag, r.bytes, r.created_at, u.name AS author,
                CAST(CASE WHEN r.version IS NULL THEN 0 ELSE 1 END AS BIGINT) AS playable
         FROM releases r LEFT JOIN users u ON u.id = r.author_id WHERE r.project_id = $1 ORDER BY r.number DESC",
    );
    Ok(Json(query.bind(&member.project).fetch_all(&hub.store.read).await?))
}

/// Keeps the project as it is now under the next number. 409 with the diagnostics if any script has errors.
#[utoipa::path(
    post, path = "/projects/{project}/releases", request_body = ReleaseForm, responses((status = 201, body = Release)),
)]
async fn create_release(
    State(builds): State<Builds>,
    editor: Editor,
    Input(form): Input<ReleaseForm>,
) -> Result<(StatusCode, Json<Release>)> {
    let note = clean_text("A note", &form.note.unwrap_or_default(), MAX_NOTE_CHARS)?;
    let build = builds.of(&editor).await?;
    let refusal = || build.refusal(|name| format!("“{name}” has errors, so the project cannot be released."));
    let packed = &build.bundle().await?.filter(|_| build.broken == 0).ok_or_else(refusal)?.packed;
    let (project, author, blob) = (&editor.project, editor.login.user.person, Blob::new(packed.gzip.clone()));
    let (bytes, created_at) = (packed.plain.len() as i64, now());

    let _ahead = chunks::write_ahead(&builds.hub.store, vec![&blob]).await?;
    let mut transaction = builds.hub.begin().await?;
    transaction.lock(project, Topic::Releases).await?;
    let known = sqlx::query("SELECT 1 FROM releases WHERE project_id = $1 AND hash = $2 LIMIT 1");
    let is_new = known.bind(project).bind(&blob.hash).fetch_optional(&mut *transaction).await?.is_none();
    let scripts = build.snapshot.catalog.scripts().len() as i64 * quota::cost(0);
    let bundle = if is_new { quota::cost(blob.content.len()) } else { 0 };
    transaction.charges.add(project, quota::cost(note.len()) + scripts + bundle);
    transaction.require_room(project, 0).await?;
    blobs::write(&builds.hub.store, &mut transaction, vec![blob.clone()]).await?;
    let number = sqlx::query_scalar(
        "INSERT INTO releases (project_id, number, note, author_id, created_at, tag, bytes, hash, version)
         SELECT id, 1 + COALESCE((SELECT MAX(number) FROM releases WHERE project_id = $1 AND number > release_floor), release_floor),
                $2, $3, $4, $5, $6, $7, $8
         FROM projects WHERE id = $1 RETURNING number",
    )
    .bind(project)
    .bind(&note)
    .bind(&author.id)
    .bind(created_at)
    .bind(&packed.tag)
    .bind(bytes)
    .bind(&blob.hash)
    .bind(build.snapshot.version)
    .fetch_one(&mut *transaction)
    .await?;
    note_scripts(&mut transaction, &build.snapshot, number).await?;
    transaction.commit().await?;
    let release = Release {
        number,
        note,
        tag: packed.tag.clone(),
        bytes,
        created_at,
        author: Some(author.name),
        playable: true,
    };
    Ok((StatusCode::CREATED, Json(release)))
}

/// Notes where each script's tree stands in its log, for comparing releases as blocks.
async fn note_scripts(connection: &mut AnyConnection, snapshot: &Snapshot, release: i64) -> Result<()> {
    for (script, file) in snapshot.catalog.scripts() {
        let query = sqlx::query(
            "INSERT INTO release_scripts (project_id, release, script_id, name, document_id, position)
             VALUES ($1, $2, $3, $4, $3, $5)",
        );
        let query = query.bind(&snapshot.project).bind(release).bind(script).bind(&file.name);
        query.bind(snapshot.position(&script.document())).execute(&mut *connection).await?;
    }
    Ok(())
}

//! The images, sounds and music that people bring.

use std::collections::BTreeMap;

use axum::Json;
use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use prose_lang::layout::{AssetKind, Upload};
use prose_lang::limits::MAX_UPLOAD_BYTES;
use prose_lang::script_name;
use serde::{Deserialize, Serialize};
use sqlx::{AnyConnection, AnyExecutor, AssertSqlSafe, FromRow, Row};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use crate::api::Routes;
use crate::app::App;
use crate::platform::error::{Error, Result};
use crate::platform::http::{Conditions, File, Path, Query};
use crate::platform::ids::{ProjectId, hash};
use crate::platform::limits::{MAX_UPLOADS, MAX_UPLOADS_BYTES};
use crate::platform::store::Store;
use crate::projects::{self, Editor, Viewer, earlier};
use crate::realtime::Change;
use crate::settings;

pub type Uploads = BTreeMap<(AssetKind, String), Upload>;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(add_upload)).routes(routes!(get_upload, delete_upload))
}

#[derive(Clone, PartialEq, Serialize, ToSchema)]
pub struct UploadEntry {
    shelf: AssetKind,
    /// That of its entry in the project's list.
    id: String,
    /// Changes with its content.
    tag: String,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Naming {
    /// Of its entry in the project's list, which is added if it is not there.
    name: String,
}

fn shelf(name: &str) -> Result<AssetKind> {
    AssetKind::named(name).ok_or_else(|| Error::NotFound(format!("“{name}” among images, sounds and music")))
}

pub async fn list(store: &Store, project: &ProjectId) -> Result<Vec<UploadEntry>> {
    let query = sqlx::query_as("SELECT shelf, id, tag FROM uploads WHERE project_id = $1 ORDER BY shelf, id");
    let rows: Vec<(String, String, String)> = query.bind(project).fetch_all(&store.read).await?;
    rows.into_iter().map(|(name, id, tag)| Ok(UploadEntry { shelf: shelf(&name)?, id, tag })).collect()
}

pub async fn all(store: &Store, project: &ProjectId) -> Result<Uploads> {
    let query = sqlx::query_as("SELECT shelf, id, content FROM uploads WHERE project_id = $1");
    let rows: Vec<(String, String, Vec<u8>)> = query.bind(project).fetch_all(&store.read).await?;
    let read = |(name, id, bytes): (String, String, Vec<u8>)| {
        let shelf = shelf(&name)?;
        Ok(((shelf, id), Upload::read(shelf, bytes).map_err(Error::Invalid)?))
    };
    rows.into_iter().map(read).collect()
}

pub fn check_room(count: usize, bytes: usize) -> Result<()> {
    let refusal =
        || format!("A project can have {MAX_UPLOADS} uploads, of {} MiB in all.", MAX_UPLOADS_BYTES >> 20);
    if count <= MAX_UPLOADS && bytes <= MAX_UPLOADS_BYTES { Ok(()) } else { Err(Error::OverLimit(refusal())) }
}

/// Makes the stored uploads, which are `old`, into `new`. The project must be locked.
pub async fn replace(
    connection: &mut AnyConnection,
    project: &ProjectId,
    old: &Uploads,
    new: &Uploads,
) -> Result<()> {
    for (shelf, id) in old.keys().filter(|key| !new.contains_key(*key)) {
        remove(&mut *connection, project, *shelf, id).await?;
    }
    for ((shelf, id), upload) in new.iter().filter(|(key, upload)| old.get(*key) != Some(upload)) {
        write(&mut *connection, project, *shelf, id, upload).await?;
    }
    Ok(())
}

async fn write(
    database: impl AnyExecutor<'_>,
    project: &ProjectId,
    shelf: AssetKind,
    id: &str,
    upload: &Upload,
) -> Result<()> {
    let query = sqlx::query(
        "INSERT INTO uploads (project_id, shelf, id, tag, media_type, bytes, content) VALUES ($1, $2, $3, $4, $5, $6, $7)
         ON CONFLICT (project_id, shelf, id) DO UPDATE SET
             tag = excluded.tag, media_type = excluded.media_type, bytes = excluded.bytes, content = excluded.content",
    );
    let query =
        query.bind(project).bind(shelf.as_str()).bind(id).bind(hash(&upload.bytes)).bind(upload.media_type);
    query.bind(upload.bytes.len() as i64).bind(&upload.bytes).execute(database).await?;
    Ok(())
}

async fn remove(
    database: impl AnyExecutor<'_>,
    project: &ProjectId,
    shelf: AssetKind,
    id: &str,
) -> Result<()> {
    let query = sqlx::query("DELETE FROM uploads WHERE project_id = $1 AND shelf = $2 AND id = $3");
    let removed = query.bind(project).bind(shelf.as_str()).bind(id).execute(database).await?.rows_affected();
    if removed > 0 { Ok(()) } else { Err(missing()) }
}

/// Lets an upload be restored, unless `new` is the same or there is none. The project must be locked.
async fn keep(
    connection: &mut AnyConnection,
    project: &ProjectId,
    shelf: AssetKind,
    id: &str,
    new: Option<&Upload>,
) -> Result<()> {
    let query =
        sqlx::query_scalar("SELECT content FROM uploads WHERE project_id = $1 AND shelf = $2 AND id = $3");
    let bytes = query.bind(project).bind(shelf.as_str()).bind(id).fetch_optional(&mut *connection).await?;
    let old = bytes.map(|bytes| Upload::read(shelf, bytes)).transpose().map_err(Error::Invalid)?;
    match old.filter(|old| Some(old) != new) {
        Some(old) => earlier::keep_one(connection, project, old.path(shelf, id), old.bytes).await,
        None => Ok(()),
    }
}

fn missing() -> Error {
    Error::NotFound("such upload".to_owned())
}

/// Stores a file on the shelf `images`, `sounds` or `music`, in place of any that has this name.
#[utoipa::path(
    post, path = "/projects/{project}/uploads/{shelf}", params(Naming),
    request_body(content = String, content_type = "application/octet-stream"), responses((status = 201, body = UploadEntry)),
)]
async fn add_upload(
    State(app): State<App>,
    _: Editor,
    Path((project, shelf_name)): Path<(ProjectId, String)>,
    Query(Naming { name }): Query<Naming>,
    file: File<MAX_UPLOAD_BYTES>,
) -> Result<(StatusCode, Json<UploadEntry>)> {
    let shelf = shelf(&shelf_name)?;
    let upload = Upload::read(shelf, file.0.into()).map_err(Error::Invalid)?;
    let (list, kind) =
        if shelf == AssetKind::Images { ("assets", Some("image")) } else { (shelf.as_str(), None) };
    let mut transaction = app.store.begin().await?;
    let id = settings::lists::find_or_add(&mut transaction, &project, list, &name, kind).await?;
    script_name::check(&id).map_err(Error::Invalid)?;
    keep(&mut transaction, &project, shelf, &id, Some(&upload)).await?;
    write(&mut *transaction, &project, shelf, &id, &upload).await?;
    let query =
        sqlx::query_as("SELECT COUNT(*), CAST(SUM(bytes) AS BIGINT) FROM uploads WHERE project_id = $1");
    let (count, bytes): (i64, i64) = query.bind(&project).fetch_one(&mut *transaction).await?;
    check_room(count as usize, bytes as usize)?;
    transaction.commit().await?;
    settings::inputs_changed(&app, &project, Change::Project);
    Ok((StatusCode::CREATED, Json(UploadEntry { shelf, id, tag: hash(&upload.bytes) })))
}

/// An uploaded file, as a download.
#[utoipa::path(
    get, path = "/projects/{project}/uploads/{shelf}/{upload}",
    responses((status = 200, body = String, content_type = "application/octet-stream"), (status = 304)),
)]
async fn get_upload(
    State(app): State<App>,
    _: Viewer,
    Path((project, shelf, id)): Path<(ProjectId, String, String)>,
    conditions: Conditions,
) -> Result<Response> {
    respond(&app.store, &project, &shelf, &id, &conditions).await
}

/// Whatever is in the file, a browser that is sent to it never runs it as a page of ours.
pub async fn respond(
    store: &Store,
    project: &ProjectId,
    shelf: &str,
    id: &str,
    conditions: &Conditions,
) -> Result<Response> {
    let find = |columns| {
        let query = format!("SELECT {columns} FROM uploads WHERE project_id = $1 AND shelf = $2 AND id = $3");
        sqlx::query(AssertSqlSafe(query)).bind(project).bind(shelf).bind(id).fetch_optional(&store.read)
    };
    let tag: String = find("tag").await?.ok_or_else(missing)?.try_get(0)?;
    let (tag, media_type, content): (String, String, Vec<u8>) = match conditions.has(&tag) {
        true => (tag, String::new(), Vec::new()),
        false => FromRow::from_row(&find("tag, media_type, content").await?.ok_or_else(missing)?)?,
    };
    let inert = [
        (header::CONTENT_DISPOSITION, "attachment"),
        (header::CONTENT_SECURITY_POLICY, "sandbox; default-src 'none'"),
    ];
    Ok((inert, conditions.respond(&tag, &media_type, content)).into_response())
}

/// Deletes the file, which can be restored. Its entry stays in the project's list, so that no script breaks.
#[utoipa::path(delete, path = "/projects/{project}/uploads/{shelf}/{upload}", responses((status = 204)))]
async fn delete_upload(
    State(app): State<App>,
    _: Editor,
    Path((project, shelf_name, id)): Path<(ProjectId, String, String)>,
) -> Result<StatusCode> {
    let (shelf, mut transaction) = (shelf(&shelf_name)?, app.store.begin().await?);
    projects::lock(&mut transaction, &project).await?;
    keep(&mut transaction, &project, shelf, &id, None).await?;
    remove(&mut *transaction, &project, shelf, &id).await?;
    transaction.commit().await?;
    settings::inputs_changed(&app, &project, Change::Project);
    Ok(StatusCode::NO_CONTENT)
}

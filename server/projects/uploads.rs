//! The images, sounds and music that people bring.

use axum::Json;
use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use prose_lang::ListEntry;
use prose_lang::layout::{AssetKind, Upload};
use prose_lang::limits::{MAX_ENTRY_CHARS, MAX_UPLOAD_BYTES};
use prose_stage::run::UploadEntry;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::lists::Entries;
use super::{Routes, renditions};
use crate::accounts::{Editor, Viewer};
use crate::media;
use crate::platform::error::{Error, Result};
use crate::platform::http::{Download, File, Path, Query, clean_name, numbered};
use crate::platform::ids::{ProjectId, Version};
use crate::platform::store::Store;
use crate::versions::{self, Item, Snapshot, Versions};

pub fn routes() -> Routes {
    Routes::new().routes(routes!(add_upload)).routes(routes!(get_upload, delete_upload))
}

#[derive(Serialize, ToSchema)]
struct AddedUpload {
    #[serde(flatten)]
    upload: UploadEntry,
    /// Of its entry.
    name: String,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Naming {
    /// Of its entry in the project's list, which is added if it is not there.
    name: String,
    #[param(inline)]
    existing: Option<Existing>,
}

/// What becomes of an entry that has the name already.
#[derive(Clone, Copy, PartialEq, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
enum Existing {
    /// The default: it gets the new file.
    Replace,
    /// The new file gets a number after its name.
    Keep,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct AsOf {
    /// Of the project. By default, the newest.
    version: Option<Version>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Form {
    /// In a form that every browser can use: a sound as a WAV, and an animation as `multipart/form-data`, with a PNG
    /// for each frame that is named after its milliseconds. 422 says why a file cannot be used.
    rendition: Option<bool>,
}

pub fn uploads_of(snapshot: &Snapshot) -> Vec<UploadEntry> {
    let uploads = snapshot.catalog.uploads();
    uploads
        .map(|(shelf, id, file)| UploadEntry { shelf, id: id.to_owned(), tag: file.tag().to_owned() })
        .collect()
}

fn kind(name: &str) -> Result<AssetKind> {
    AssetKind::named(name).ok_or_else(|| Error::NotFound(format!("“{name}” among images, sounds and music")))
}

pub fn missing() -> Error {
    Error::NotFound("such upload".to_owned())
}

impl Naming {
    /// Finds or adds the entry that the file is for.
    fn entry(&self, entries: &mut Entries, shelf: AssetKind, snapshot: &Snapshot) -> Result<ListEntry> {
        let (wanted, (_, kind)) = (clean_name(&self.name)?, shelf.list());
        let find =
            |name: &str| entries.all.iter().find(|entry| entry.name == name && entry.kind.as_deref() == kind);
        let name = match find(wanted) {
            Some(entry) if self.existing != Some(Existing::Keep) => {
                return Ok(entry.clone());
            }
            Some(_) => numbered(wanted, MAX_ENTRY_CHARS, |name| find(name).is_none()),
            None => wanted.to_owned(),
        };
        // A file may have outlived its entry, and comes back with it.
        let with_files =
            snapshot.catalog.uploads().filter(|(other, ..)| *other == shelf).map(|(_, id, _)| id);
        entries.put(entries.fresh_id(&name, kind, with_files), &name, kind)
    }
}

/// Stores a file on the shelf `images`, `sounds` or `music`.
#[utoipa::path(
    post, path = "/projects/{project}/uploads/{shelf}", params(Naming),
    request_body(content = String, content_type = "application/octet-stream"), responses((status = 201, body = AddedUpload)),
)]
async fn add_upload(
    State(versions): State<Versions>,
    editor: Editor,
    Path((_, shelf)): Path<(ProjectId, String)>,
    Query(naming): Query<Naming>,
    file: File<MAX_UPLOAD_BYTES>,
) -> Result<(StatusCode, Json<AddedUpload>)> {
    let shelf = kind(&shelf)?;
    let upload = Upload::read(shelf, file.0.into()).map_err(Error::Invalid)?;
    media::judge(shelf, &upload.bytes).await??;
    let mut change = versions.begin(&editor).await?;
    let base = change.base.clone();
    let ListEntry { id, name, .. } =
        Entries::edit(&mut change, shelf.list().0, |entries| naming.entry(entries, shelf, &base)).await?;
    let tag = change.put_upload(shelf, &id, upload);
    change.commit().await?;
    Ok((StatusCode::CREATED, Json(AddedUpload { upload: UploadEntry { shelf, id, tag }, name })))
}

/// An uploaded file, as a download.
#[utoipa::path(
    get, path = "/projects/{project}/uploads/{shelf}/{upload}", params(AsOf, Form),
    responses((status = 200, body = String, content_type = "application/octet-stream"), (status = 304)),
)]
async fn get_upload(
    State(versions): State<Versions>,
    member: Viewer,
    Path((_, shelf, id)): Path<(ProjectId, String, String)>,
    Query(as_of): Query<AsOf>,
    Query(form): Query<Form>,
    download: Download,
) -> Result<Response> {
    let snapshot = match as_of.version {
        Some(version) => versions.chosen(&member, version).await?,
        None => versions.of(&member).await?,
    };
    respond(&snapshot, &shelf, id, form, &download).await
}

pub async fn respond(
    snapshot: &Snapshot,
    shelf: &str,
    id: String,
    form: Form,
    download: &Download,
) -> Result<Response> {
    let shelf = kind(shelf)?;
    let file = snapshot.catalog.get(&Item::Upload(shelf, id)).ok_or_else(missing)?;
    respond_with(snapshot.store(), shelf, file, form, download).await
}

pub async fn respond_with(
    store: &Store,
    shelf: AssetKind,
    file: &versions::File,
    form: Form,
    download: &Download,
) -> Result<Response> {
    let (_, media_type) = file.upload_format().ok_or_else(missing)?;
    let content = if form.rendition == Some(true)
        && let Some(rendition) = renditions::respond(store, shelf, file, download).await?
    {
        rendition
    } else {
        download.blob(store, file.tag(), file.bytes as usize, media_type).await?
    };
    Ok(inert(content))
}

/// For people with no account, who must not learn who took a photo, or where.
pub async fn respond_to_visitor(
    store: &Store,
    shelf: AssetKind,
    file: &versions::File,
    form: Form,
    download: &Download,
) -> Result<Response> {
    if shelf != AssetKind::Images || download.has(file.tag()) {
        return respond_with(store, shelf, file, form, download).await;
    }
    let (_, media_type) = file.upload_format().ok_or_else(missing)?;
    Ok(inert(match renditions::respond(store, shelf, file, download).await? {
        Some(frames) => frames,
        None => renditions::without_metadata(store, file, media_type, download).await?,
    }))
}

/// Whatever is in the file, a browser that is sent to it never runs it as a page of ours.
fn inert(content: Response) -> Response {
    let headers = [
        (header::CONTENT_DISPOSITION, "attachment"),
        (header::CONTENT_SECURITY_POLICY, "sandbox; default-src 'none'"),
    ];
    (headers, content).into_response()
}

/// Deletes the file, which can be restored. Its entry stays in the project's list, so that no script breaks.
#[utoipa::path(delete, path = "/projects/{project}/uploads/{shelf}/{upload}", responses((status = 204)))]
async fn delete_upload(
    State(versions): State<Versions>,
    editor: Editor,
    Path((_, shelf, id)): Path<(ProjectId, String, String)>,
) -> Result<StatusCode> {
    let (item, mut change) = (Item::Upload(kind(&shelf)?, id), versions.begin(&editor).await?);
    change.file(&item).ok_or_else(missing)?;
    change.remove(item);
    change.commit().await?;
    Ok(StatusCode::NO_CONTENT)
}

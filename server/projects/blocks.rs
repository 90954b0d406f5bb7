//! Reading and changing a project's blocks.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use prose_lang::{Category, Registry, Written};
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::Routes;
use crate::accounts::{Editor, Login, Viewer};
use crate::platform::error::{Error, Result};
use crate::platform::http::{Conditions, File, JSON, Path};
use crate::platform::ids::{ProjectId, hash};
use crate::platform::limits::MAX_REGISTRY_FILE_BYTES;
use crate::platform::standard;
use crate::versions::{Item, Versions, parse_category};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(get_registry))
        .routes(routes!(list_block_files))
        .routes(routes!(get_block_file, put_block_file, delete_block_file))
        .routes(routes!(get_standard_block_file))
}

type RegistryFile = File<MAX_REGISTRY_FILE_BYTES>;

#[derive(Serialize, ToSchema)]
struct BlockFileEntry {
    category: String,
    status: Status,
}

/// How a category stands to the standard library of this server.
#[derive(Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = BlockFileStatus)]
enum Status {
    Standard,
    /// The project changed the standard file, which has not changed since.
    Changed,
    /// The standard file is newer than the one that the project started from.
    NewerOnOffer,
    /// A standard category that the project does not have.
    Missing,
    /// The project's own.
    Own,
}

fn missing(category: &str) -> Error {
    Error::NotFound(format!("category “{category}”"))
}

/// Every block of the project, with defaults filled in.
#[utoipa::path(get, path = "/projects/{project}/registry", responses((status = 200, body = Registry)))]
async fn get_registry(
    State(versions): State<Versions>,
    member: Viewer,
    conditions: Conditions,
) -> Result<Response> {
    let json = serde_json::to_vec(&versions.of(&member).await?.inputs().await?.registry)?;
    Ok(conditions.respond(&hash(&json), JSON, json))
}

/// The project's registry files, and the standard ones that it lacks.
#[utoipa::path(get, path = "/projects/{project}/blocks", responses((status = 200, body = Vec<BlockFileEntry>)))]
async fn list_block_files(
    State(versions): State<Versions>,
    member: Viewer,
) -> Result<Json<Vec<BlockFileEntry>>> {
    let snapshot = versions.of(&member).await?;
    let present = snapshot.catalog.categories().into_iter().map(|(id, file)| {
        let status = match standard::file(id) {
            None => Status::Own,
            Some(standard) if file.tag() == standard.hash => Status::Standard,
            Some(standard) if file.origin.as_ref().is_none_or(|origin| *origin == standard.hash) => {
                Status::Changed
            }
            Some(_) => Status::NewerOnOffer,
        };
        BlockFileEntry { category: id.to_owned(), status }
    });
    let standard = standard::FILES.iter().map(|file| file.category.id.clone());
    let absent = standard.filter(|id| snapshot.catalog.get(&Item::Category(id.clone())).is_none());
    Ok(Json(
        present.chain(absent.map(|category| BlockFileEntry { category, status: Status::Missing })).collect(),
    ))
}

/// One registry file as it was stored, comments included.
#[utoipa::path(
    get, path = "/projects/{project}/blocks/{category}",
    responses((status = 200, body = String, content_type = "application/json")),
)]
async fn get_block_file(
    State(versions): State<Versions>,
    member: Viewer,
    Path((_, id)): Path<(ProjectId, String)>,
    conditions: Conditions,
) -> Result<Response> {
    let snapshot = versions.of(&member).await?;
    let file = snapshot.catalog.get(&Item::Category(id.clone())).ok_or_else(|| missing(&id))?;
    Ok(conditions.respond(file.tag(), JSON, snapshot.text(file).await?))
}

/// Adds or replaces a registry file. A broken one is refused, and the old one stays. Honours `If-Match`.
#[utoipa::path(
    put, path = "/projects/{project}/blocks/{category}",
    request_body(content = String, content_type = "text/plain"),
    responses((status = 200, body = Category), (status = 201, body = Category)),
)]
async fn put_block_file(
    State(versions): State<Versions>,
    editor: Editor,
    Path((_, id)): Path<(ProjectId, String)>,
    conditions: Conditions,
    file: RegistryFile,
) -> Result<Response> {
    let text = file.text(&format!("{id}.json"))?;
    let category = parse_category(&id, &text)?;
    let mut change = versions.begin(&editor).await?;
    let old = change.file(&Item::Category(id.clone()));
    conditions.check(&format!("{id}.json"), old.map(|old| old.tag()))?;
    let status = if old.is_some() { StatusCode::OK } else { StatusCode::CREATED };
    let tag = change.put_category(Written { text, value: category.clone() });
    change.commit().await?;
    Ok((status, Conditions::header(&tag), Json(category)).into_response())
}

/// Deletes a category, which can be restored. Scripts keep its blocks, as errors, until it comes back.
#[utoipa::path(delete, path = "/projects/{project}/blocks/{category}", responses((status = 204)))]
async fn delete_block_file(
    State(versions): State<Versions>,
    editor: Editor,
    Path((_, id)): Path<(ProjectId, String)>,
    conditions: Conditions,
) -> Result<StatusCode> {
    let (mut change, item) = (versions.begin(&editor).await?, Item::Category(id.clone()));
    conditions.check(&format!("{id}.json"), Some(change.file(&item).ok_or_else(|| missing(&id))?.tag()))?;
    change.remove(item);
    change.commit().await?;
    Ok(StatusCode::NO_CONTENT)
}

/// A file of this server's standard library, which a project takes by storing it as its own.
#[utoipa::path(
    get, path = "/standard/blocks/{category}",
    responses((status = 200, body = String, content_type = "application/json")),
)]
async fn get_standard_block_file(
    _: Login,
    Path(category): Path<String>,
    conditions: Conditions,
) -> Result<Response> {
    let file = standard::file(&category).ok_or_else(|| missing(&category))?;
    Ok(conditions.respond(&file.hash, JSON, file.source))
}

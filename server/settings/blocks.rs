//! Reading and changing a project's blocks.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use prose_lang::{Category, Diagnostic, Registry, Source};
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::inputs_changed;
use crate::accounts::Login;
use crate::api::Routes;
use crate::app::App;
use crate::platform::blocking;
use crate::platform::error::{Error, Result};
use crate::platform::http::{Conditions, File, JSON, Path};
use crate::platform::ids::{ProjectId, ScriptId, hash};
use crate::platform::limits::MAX_REGISTRY_FILE_BYTES;
use crate::projects::registry::{self, BlockFile};
use crate::projects::{Editor, Inputs, Viewer, revise};
use crate::realtime::Change;
use crate::{scripts, standard};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(get_registry))
        .routes(routes!(list_block_files))
        .routes(routes!(get_block_file, put_block_file, delete_block_file))
        .routes(routes!(preview_block_file))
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

#[derive(Serialize, ToSchema)]
struct Preview {
    /// The file as the editor would get it. Absent for a deletion.
    category: Option<Arc<Category>>,
    breaks: Vec<Breakage>,
}

/// A script, with the errors that it would newly have.
#[derive(Serialize, ToSchema)]
struct Breakage {
    script: ScriptId,
    name: String,
    errors: Vec<Diagnostic>,
}

fn find<'a>(files: &'a [BlockFile], category: &str) -> Option<&'a BlockFile> {
    files.iter().find(|file| file.category == category)
}

fn missing(category: &str) -> Error {
    Error::NotFound(format!("category “{category}”"))
}

fn parse(category: &str, source: &str) -> Result<Arc<Category>> {
    let file = format!("{category}.json");
    let parsed = Category::parse(source).map_err(Error::in_file(&file))?;
    if parsed.id != category {
        return Err(Error::Invalid(format!(
            "{file}: the category's id is “{}”, not “{category}”.",
            parsed.id
        )));
    }
    Ok(Arc::new(parsed))
}

/// Every block of the project, with defaults filled in.
#[utoipa::path(get, path = "/projects/{project}/registry", responses((status = 200, body = Registry)))]
async fn get_registry(State(app): State<App>, member: Viewer, conditions: Conditions) -> Result<Response> {
    let json = serde_json::to_vec(&registry::read(&app.store, &member.project).await?)?;
    Ok(conditions.respond(&hash(&json), JSON, json))
}

/// The project's registry files, and the standard ones that it lacks.
#[utoipa::path(get, path = "/projects/{project}/blocks", responses((status = 200, body = Vec<BlockFileEntry>)))]
async fn list_block_files(State(app): State<App>, member: Viewer) -> Result<Json<Vec<BlockFileEntry>>> {
    let files = registry::files(&app.store.read, &member.project).await?;
    let present = files.iter().map(|file| {
        let status = match standard::file(&file.category) {
            None => Status::Own,
            Some(standard) if file.hash == standard.hash => Status::Standard,
            Some(standard) if file.origin.as_ref().is_none_or(|origin| *origin == standard.hash) => {
                Status::Changed
            }
            Some(_) => Status::NewerOnOffer,
        };
        (&file.category, status)
    });
    let absent = standard::FILES.iter().map(|file| &file.category.id).filter(|id| find(&files, id).is_none());
    let entries = present.chain(absent.map(|id| (id, Status::Missing)));
    Ok(Json(
        entries.map(|(category, status)| BlockFileEntry { category: category.clone(), status }).collect(),
    ))
}

/// One registry file as it was stored, comments included.
#[utoipa::path(
    get, path = "/projects/{project}/blocks/{category}",
    responses((status = 200, body = String, content_type = "application/json")),
)]
async fn get_block_file(
    State(app): State<App>,
    _: Viewer,
    Path((project, category)): Path<(ProjectId, String)>,
    conditions: Conditions,
) -> Result<Response> {
    let files = registry::files(&app.store.read, &project).await?;
    let file = find(&files, &category).ok_or_else(|| missing(&category))?;
    Ok(conditions.respond(&file.hash, JSON, registry::source(&app.store.read, &file.hash).await?))
}

/// Adds or replaces a registry file. A broken one is refused, and the old one stays. Honours `If-Match`.
#[utoipa::path(
    put, path = "/projects/{project}/blocks/{category}",
    request_body(content = String, content_type = "text/plain"),
    responses((status = 200, body = Category), (status = 201, body = Category)),
)]
async fn put_block_file(
    State(app): State<App>,
    _: Editor,
    Path((project, category)): Path<(ProjectId, String)>,
    conditions: Conditions,
    file: RegistryFile,
) -> Result<Response> {
    let source = file.text(&format!("{category}.json"))?;
    let parsed = parse(&category, &source)?;

    let mut transaction = app.store.begin().await?;
    revise(&mut transaction, &project).await?;
    let files = registry::files(&mut *transaction, &project).await?;
    let old = find(&files, &category);
    conditions.check(&format!("{category}.json"), old.map(|old| old.hash.as_str()))?;
    match old {
        None => registry::check_addition(&files, &category)?,
        Some(old) if old.hash != hash(&source) => old.keep(&mut transaction, &project).await?,
        Some(_) => {}
    }
    registry::put(&mut transaction, &project, &category, &source).await?;
    transaction.commit().await?;
    inputs_changed(&app, &project, Change::Registry);
    let status = if old.is_some() { StatusCode::OK } else { StatusCode::CREATED };
    Ok((status, Conditions::header(&hash(&source)), Json(parsed)).into_response())
}

/// Deletes a category, which can be restored. Scripts keep its blocks, as errors, until it comes back.
#[utoipa::path(delete, path = "/projects/{project}/blocks/{category}", responses((status = 204)))]
async fn delete_block_file(
    State(app): State<App>,
    _: Editor,
    Path((project, category)): Path<(ProjectId, String)>,
    conditions: Conditions,
) -> Result<StatusCode> {
    let mut transaction = app.store.begin().await?;
    revise(&mut transaction, &project).await?;
    let files = registry::files(&mut *transaction, &project).await?;
    let file = find(&files, &category).ok_or_else(|| missing(&category))?;
    conditions.check(&format!("{category}.json"), Some(&file.hash))?;
    file.keep(&mut transaction, &project).await?;
    registry::remove(&mut transaction, &project, &category).await?;
    transaction.commit().await?;
    inputs_changed(&app, &project, Change::Registry);
    Ok(StatusCode::NO_CONTENT)
}

/// What storing this file would do, without storing it. An empty body asks about deleting the category.
#[utoipa::path(
    post, path = "/projects/{project}/blocks/{category}/preview",
    request_body(content = String, content_type = "text/plain"), responses((status = 200, body = Preview)),
)]
async fn preview_block_file(
    State(app): State<App>,
    _: Editor,
    Path((project, id)): Path<(ProjectId, String)>,
    file: RegistryFile,
) -> Result<Json<Preview>> {
    let source = file.text(&format!("{id}.json"))?;
    let category = (!source.is_empty()).then(|| parse(&id, &source)).transpose()?;
    let now = Inputs::read(&app.store, &project).await?;
    let others = now.registry.categories().iter().filter(|other| other.id != id).cloned();
    let registry = Registry::new(others.chain(category.clone()).collect()).into();
    let changed = Inputs { registry, data: now.data.clone(), host: now.host.clone(), ..now };

    let mut breaks = Vec::new();
    for entry in scripts::list(&app.store, &project).await? {
        let script = scripts::tree(&app, &project, &entry.id).await?;
        let errors_with = |inputs: &Inputs| {
            let mut found = blocking(|| inputs.compile(Source::Blocks(&script))).0.diagnostics;
            found.retain(Diagnostic::is_error);
            found
        };
        let mut errors = errors_with(&changed);
        if !errors.is_empty() {
            let old = errors_with(&now);
            errors.retain(|new| {
                !old.iter().any(|old| (&old.code, &old.uid, old.slot) == (&new.code, &new.uid, new.slot))
            });
        }
        if !errors.is_empty() {
            breaks.push(Breakage { script: entry.id, name: entry.name, errors });
        }
    }
    Ok(Json(Preview { category, breaks }))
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

//! Exporting and importing a project folder as a zip. `prose pull` and `prose push` use the same routes.

use axum::Json;
use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use prose_lang::Project;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::import::Import;
use super::inventory::Inventory;
use super::{Difference, LeftOut, Link, NewProject, Overwrite, archive, parse};
use crate::accounts::Login;
use crate::api::Routes;
use crate::app::App;
use crate::platform::blocking;
use crate::platform::error::{Error, Result};
use crate::platform::http::{Conditions, File, Query, ZIP, clean_name};
use crate::platform::ids::{ProjectId, hash};
use crate::platform::limits::MAX_ZIP_BYTES;
use crate::projects::{Editor, Viewer};
use crate::schedule;
use crate::scripts::{self, pieces};

pub fn routes() -> Routes {
    Routes::new().routes(routes!(export_folder, import_folder)).routes(routes!(import_project))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
struct Options {
    #[param(inline)]
    overwrite: Option<Overwrite>,
    /// Only say what would change.
    preview: Option<bool>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
struct Naming {
    /// By default, the name in project.json.
    name: Option<String>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Imported {
    pub changes: Vec<Difference>,
    /// How many of the project's scripts and hand-written files have errors now.
    pub broken_scripts: i64,
}

#[derive(Serialize, ToSchema)]
struct ImportedProject {
    id: ProjectId,
    name: String,
}

fn unpack(zip: &[u8]) -> Result<(Project, Option<Link>)> {
    let files = archive::unpack(zip)?;
    Ok((parse(&files)?, files.get(Link::PATH).map(|bytes| Link::parse(bytes)).transpose()?))
}

/// The project as a zipped folder. It remembers what it held, so that importing it later carries only its changes.
#[utoipa::path(
    get, path = "/projects/{project}/folder",
    responses((status = 200, body = String, content_type = "application/zip"), (status = 304)),
)]
async fn export_folder(State(app): State<App>, member: Viewer, conditions: Conditions) -> Result<Response> {
    let project = super::read(&app, &member.project).await?;
    let zip = blocking(|| {
        let base = Some(Inventory::of(&project)?.base());
        let mut files = super::files(&project)?;
        files.extend(Link { project: member.project.to_string(), base, ..Link::default() }.to_files());
        Ok::<_, Error>(archive::pack(&files, || ())?)
    })?;
    // Escaping every byte keeps any name from meaning something in a header.
    let name: String = project.name.unwrap_or_default().bytes().map(|byte| format!("%{byte:02X}")).collect();
    let download = format!("attachment; filename=project.zip; filename*=UTF-8''{name}.zip");
    Ok(([(header::CONTENT_DISPOSITION, download)], conditions.respond(&blocking(|| hash(&zip)), ZIP, zip))
        .into_response())
}

/// Creates a project from a zipped folder.
#[utoipa::path(
    post, path = "/projects/import", params(Naming),
    request_body(content = String, content_type = "application/zip"), responses((status = 201, body = ImportedProject)),
)]
async fn import_project(
    State(app): State<App>,
    login: Login,
    Query(naming): Query<Naming>,
    zip: File<MAX_ZIP_BYTES>,
) -> Result<(StatusCode, Json<ImportedProject>)> {
    let (project, _) = blocking(|| unpack(&zip.0))?;
    let name = naming.name.or(project.name.clone());
    let name = clean_name(name.as_deref().unwrap_or("Imported project"))?.to_owned();
    let project = NewProject::of(project)?;
    let mut transaction = app.store.begin().await?;
    let id = project.create(&mut transaction, &login.user.person.id, &name).await?;
    transaction.commit().await?;
    schedule::compile_soon(&app, &id);
    Ok((StatusCode::CREATED, Json(ImportedProject { id, name })))
}

/// Carries a zipped folder's changes into the project, as the smallest edits. If both have changed the same thing, the
/// answer is 409 with the `conflicts`, and nothing is written.
#[utoipa::path(
    post, path = "/projects/{project}/folder", params(Options),
    request_body(content = String, content_type = "application/zip"), responses((status = 200, body = Imported)),
)]
async fn import_folder(
    State(app): State<App>,
    editor: Editor,
    Query(options): Query<Options>,
    zip: File<MAX_ZIP_BYTES>,
) -> Result<Json<Imported>> {
    let (folder, link) = blocking(|| unpack(&zip.0))?;
    let project = editor.project.clone();
    let base = link.and_then(|link| link.base_for(project.as_ref()));
    let (overwrite, is_preview) = (options.overwrite.unwrap_or_default(), options.preview == Some(true));
    let import =
        Import { app: app.clone(), editor, folder, left_out: LeftOut::Nothing, base, overwrite, is_preview };
    let changes = scripts::change_together(app.clone(), project.clone(), import.run()).await?;
    Ok(Json(Imported { changes, broken_scripts: pieces::broken_scripts(&app.store, &project).await? }))
}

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
use super::{Difference, Link, Overwrite, archive, parse};
use crate::accounts::{Editor, Login, Viewer};
use crate::build::Builds;
use crate::platform::blocking;
use crate::platform::error::{Error, Result};
use crate::platform::http::{Conditions, File, Path, Query, ZIP, clean_name};
use crate::platform::ids::{ProjectId, Version, hash};
use crate::platform::limits::MAX_ZIP_BYTES;
use crate::platform::people::Role;
use crate::projects::Routes;
use crate::versions::{Cause, NewProject, Patch, Versions};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(export_folder, import_folder))
        .routes(routes!(export_version))
        .routes(routes!(import_project))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
struct Options {
    #[param(inline)]
    overwrite: Option<Overwrite>,
    /// Only say what would change.
    preview: Option<bool>,
    /// The `version` of a preview. Only what that listed is changed, and if someone has changed any of it since, the
    /// answer is 412.
    seen: Option<Version>,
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
    /// That of the project afterwards, or the one that a preview is about.
    #[serde(default)]
    #[schema(required)]
    version: Version,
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
async fn export_folder(
    State(builds): State<Builds>,
    member: Viewer,
    conditions: Conditions,
) -> Result<Response> {
    let build = builds.of(&member).await?;
    download(super::read(&build.snapshot, Some(&build)).await?, &member, &conditions)
}

/// The project as it was at a version, as a zipped folder. A script that had errors then has no `.prose`.
#[utoipa::path(
    get, path = "/projects/{project}/versions/{version}/folder",
    responses((status = 200, body = String, content_type = "application/zip"), (status = 304)),
)]
async fn export_version(
    State(versions): State<Versions>,
    member: Viewer,
    Path((_, version)): Path<(ProjectId, Version)>,
    conditions: Conditions,
) -> Result<Response> {
    download(super::read(&*versions.chosen(&member, version).await?, None).await?, &member, &conditions)
}

fn download(project: Project, member: &Viewer, conditions: &Conditions) -> Result<Response> {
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
    State(versions): State<Versions>,
    login: Login,
    Query(naming): Query<Naming>,
    zip: File<MAX_ZIP_BYTES>,
) -> Result<(StatusCode, Json<ImportedProject>)> {
    let (project, _) = blocking(|| unpack(&zip.0))?;
    let name = naming.name.or(project.name.clone());
    let name = clean_name(name.as_deref().unwrap_or("Imported project"))?.to_owned();
    let id = versions.create(&NewProject::of(&versions, project)?, &login.user.person.id, &name).await?;
    Ok((StatusCode::CREATED, Json(ImportedProject { id, name })))
}

/// Carries a zipped folder's changes into the project, as the smallest edits. If both have changed the same thing, the
/// answer is 409 with the `conflicts`, and nothing is written.
#[utoipa::path(
    post, path = "/projects/{project}/folder", params(Options),
    request_body(content = String, content_type = "application/zip"), responses((status = 200, body = Imported)),
)]
async fn import_folder(
    State(builds): State<Builds>,
    editor: Editor,
    Query(options): Query<Options>,
    zip: File<MAX_ZIP_BYTES>,
) -> Result<Json<Imported>> {
    let (folder, link) = blocking(|| unpack(&zip.0))?;
    let base = link.and_then(|link| link.base_for(editor.project.as_ref()));
    let import = Import {
        folder,
        base,
        overwrite: options.overwrite.unwrap_or_default(),
        may_rename: editor.role == Role::Owner,
    };
    let mut build = builds.current(&editor.project).await?;
    let mut change = builds.versions.begin(&editor).await?;
    let seen = match options.seen {
        Some(version) => builds.versions.chosen(&editor, version).await?,
        None => change.base.clone(),
    };
    let (mut version, mut patch) = (seen.version, Patch::new(seen, Some(editor.id())));
    let changes = import.plan(&mut patch, &build).await?;
    if let Some(name) = patch.contested_in(&change.base).await? {
        return Err(Error::Changed(format!("“{name}”")));
    }
    if options.preview != Some(true) {
        change.adopt(patch).await?;
        let before = change.base.version;
        version = change.commit_as(Cause::Import, None).await?.unwrap_or(before);
        build = builds.current(&editor.project).await?;
    }
    Ok(Json(Imported { changes, broken_scripts: build.broken as i64, version }))
}

//! Exporting and importing a project folder as a zip. `prose pull` and `prose push` use the same routes.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use prose_lang::Project;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::archive::Packer;
use super::import::Import;
use super::{Difference, Export, Link, Overwrite, archive, parse, uploads};
use crate::accounts::{Editor, Login, Viewer};
use crate::build::{Build, Builds};
use crate::platform::blocking;
use crate::platform::budget::{self, cost};
use crate::platform::error::{Error, Result};
use crate::platform::http::{Download, Path, Query, Spooled, ZIP, attachment, clean_name};
use crate::platform::ids::{ProjectId, Version, finish_hash};
use crate::platform::limits::{MAX_ZIP_BYTES, MAX_ZIP_DIRECTORY_BYTES};
use crate::platform::people::Role;
use crate::platform::spool::Spool;
use crate::projects::Routes;
use crate::versions::{Cause, NewProject, Patch, Snapshot, Stamp, Versions};

/// How many times its own size a zip's list of files can take in memory.
const DIRECTORY_GROWTH: usize = 6;

/// Files are converted one at a time, and a fifth of what that takes stays.
const PEAK_TO_KEPT: usize = 5;

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(export_folder, import_folder))
        .routes(routes!(export_version))
        .routes(routes!(check_stamp))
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
    /// Names that version for good. A folder keeps it in its link.
    #[schema(required)]
    pub stamp: Option<Stamp>,
}

#[derive(Serialize, ToSchema)]
struct ImportedProject {
    id: ProjectId,
    name: String,
}

/// Waits for the memory that the whole import takes, and holds none while it waits.
async fn unpack(zip: &Spool) -> Result<(Project, Option<Link>)> {
    budget::need(DIRECTORY_GROWTH * zip.length().min(MAX_ZIP_DIRECTORY_BYTES)).await?;
    let unzipped = blocking(|| archive::measure(zip.reader()?))?;
    budget::need(cost::of_copies(unzipped)).await?;
    budget::restarting(|| async {
        let files = blocking(|| archive::unpack(zip.reader()?))?;
        let costs: Vec<_> = files.iter().map(import_cost).collect();
        let (all, most) = (costs.iter().sum::<usize>(), costs.iter().max().unwrap_or(&0));
        budget::need(all).await?;
        budget::gather((all - most) / PEAK_TO_KEPT).await?;
        blocking(move || {
            Ok((parse(&files)?, files.get(Link::PATH).map(|bytes| Link::parse(bytes)).transpose()?))
        })
    })
    .await
}

fn import_cost((path, bytes): (&String, &Vec<u8>)) -> usize {
    match path.to_ascii_lowercase().ends_with(".json") {
        true => cost::of_json(bytes),
        false => cost::of_copies(bytes.len()),
    }
}

/// The project as a zipped folder. It remembers what it held, so that importing it later carries only its changes.
#[utoipa::path(
    get, path = "/projects/{project}/folder",
    responses((status = 200, body = String, content_type = "application/zip"), (status = 304)),
)]
async fn export_folder(State(builds): State<Builds>, member: Viewer, download: Download) -> Result<Response> {
    let build = builds.of(&member).await?;
    send_zip(build.snapshot.clone(), Some(build), &download).await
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
    download: Download,
) -> Result<Response> {
    send_zip(versions.chosen(&member, version).await?, None, &download).await
}

/// The zip is spooled whole first, so that it has an ETag and a length, and a failure has a status.
async fn send_zip(
    snapshot: Arc<Snapshot>,
    build: Option<Arc<Build>>,
    download: &Download,
) -> Result<Response> {
    let disposition = attachment(snapshot.catalog.project_name(), "project", "zip");
    let (mut export, mut packer) = (Export::new(snapshot, build, true).await?, Packer::default());
    let (mut zip, mut digest) = (download.spools().writer(0).await?, Sha256::new());
    while let Some(files) = export.next().await? {
        let piece = blocking(|| packer.add(files).inspect(|piece| digest.update(piece)))?;
        zip.write(&piece).await?;
    }
    let end = blocking(|| packer.finish())?;
    zip.write(&end).await?;
    let response = download.respond(&finish_hash(digest.chain_update(end)), ZIP, zip.finish().await?);
    Ok(([disposition], response).into_response())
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
    zip: Spooled<MAX_ZIP_BYTES>,
) -> Result<(StatusCode, Json<ImportedProject>)> {
    let (project, link) = unpack(&zip.0).await?;
    uploads::judge(&versions.hub.store, &project, link.as_ref()).await?;
    let name = naming.name.or(project.name.clone().filter(|name| !name.trim().is_empty()));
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
    zip: Spooled<MAX_ZIP_BYTES>,
) -> Result<Json<Imported>> {
    let (folder, link) = unpack(&zip.0).await?;
    let store = &builds.hub.store;
    uploads::judge(store, &folder, link.as_ref()).await?;
    let stamp = link.as_ref().and_then(|link| link.stamp);
    let mut base = link.and_then(|link| link.base_for(editor.project.as_ref()));
    if let Some(stamp) = stamp
        && !stamp.is_known(store, &editor.project).await?
    {
        base = None;
    }
    let import = Import {
        folder,
        base,
        overwrite: options.overwrite.unwrap_or_default(),
        may_rename: editor.role == Role::Owner,
    };
    let mut build = builds.current(&editor.project).await?;
    budget::need(super::read::cost_of_reading(&build.snapshot)).await?;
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
        build = builds.current(&editor.project).await.map_err(Error::once_done)?;
    }
    let stamp = Stamp::of(store, &editor.project, version).await?;
    Ok(Json(Imported { changes, broken_scripts: build.broken as i64, version, stamp }))
}

/// Whether the project's history has the version that a folder's `stamp` names. It does not after a restore of an
/// older backup.
#[utoipa::path(get, path = "/projects/{project}/folder/stamp", params(Stamp), responses((status = 200, body = bool)))]
async fn check_stamp(
    State(versions): State<Versions>,
    member: Viewer,
    Query(stamp): Query<Stamp>,
) -> Result<Json<bool>> {
    Ok(Json(stamp.is_known(&versions.hub.store, &member.project).await?))
}

//! Exporting and importing a project folder as a zip. `prose pull` and `prose push` use the same routes.

use axum::Json;
use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use prose_lang::Project;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::plan::Plan;
use super::read::{Stored, basis};
use super::{Base, Difference, Direction, Inventory, Link, NewProject, Overwrite, archive, merge, parse};
use crate::accounts::Login;
use crate::api::Routes;
use crate::app::{App, heavy};
use crate::error::{Error, Result};
use crate::http::{Conditions, File, Query, ZIP, clean_name};
use crate::ids::{ProjectId, hash};
use crate::limits::MAX_ZIP_BYTES;
use crate::live::{Change, Close};
use crate::projects::{self, Editor, Role, Viewer};
use crate::stage::layout;
use crate::{delivery, scripts};

/// An import starts again when someone changes the project under it.
const ATTEMPTS: usize = 5;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(export_folder, import_folder)).routes(routes!(import_project))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Options {
    #[param(inline)]
    overwrite: Option<Overwrite>,
    /// Only say what would change.
    preview: Option<bool>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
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
    let zip = heavy(|| {
        let base = Some(Inventory::of(&project)?.base());
        let mut files = super::files(&project)?;
        files.extend(Link { project: member.project.to_string(), base, ..Link::default() }.to_files());
        Ok::<_, Error>(archive::pack(&files, || ())?)
    })?;
    // Escaping every byte keeps any name from meaning something in a header.
    let name: String = project.name.unwrap_or_default().bytes().map(|byte| format!("%{byte:02X}")).collect();
    let download = format!("attachment; filename=project.zip; filename*=UTF-8''{name}.zip");
    Ok(([(header::CONTENT_DISPOSITION, download)], conditions.respond(&hash(&zip), ZIP, zip)).into_response())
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
    let (project, _) = heavy(|| unpack(&zip.0))?;
    let name = naming.name.or(project.name.clone());
    let name = clean_name(name.as_deref().unwrap_or("Imported project"))?.to_owned();
    let project = NewProject::of(project)?;
    let mut transaction = app.store.begin().await?;
    let id = project.create(&mut transaction, &login.user.person.id, &name).await?;
    transaction.commit().await?;
    scripts::compile_soon(&app, &id);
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
    let (folder, link) = heavy(|| unpack(&zip.0))?;
    let project = editor.project.clone();
    let base = link.and_then(|link| link.base_for(project.as_ref()));
    let import = Import { app: app.clone(), editor, folder, base, options };
    let changes = scripts::change_together(app.clone(), project.clone(), import.run()).await?;
    Ok(Json(Imported { changes, broken_scripts: delivery::broken_scripts(&app.store, &project).await? }))
}

struct Import {
    app: App,
    editor: Editor,
    folder: Project,
    base: Option<Base>,
    options: Options,
}

impl Import {
    async fn run(self) -> Result<Vec<Difference>> {
        let overwrite = self.options.overwrite.unwrap_or_default();
        for _ in 0..ATTEMPTS {
            let stored = Stored::read_in_turn(&self.app, &self.editor.project).await?;
            let merged = heavy(|| {
                merge(Direction::Push, &self.folder, &stored.project, self.base.clone(), overwrite)
            })?;
            if merged.differences.is_empty() {
                return Ok(merged.differences);
            }
            if merged.project.name != stored.project.name && self.editor.role < Role::Owner {
                return Err(Error::Forbidden(
                    "Only an owner can change the name in project.json.".to_owned(),
                ));
            }
            let plan = heavy(|| Plan::new(stored, merged.project, &merged.differences))?;
            let plan = plan.by(&self.editor.login.user.person.id);
            if self.options.preview == Some(true) || self.write(&plan).await? {
                return Ok(merged.differences);
            }
        }
        Err(Error::Conflict("People are changing these scripts right now. Try again in a moment.".to_owned()))
    }

    /// Writes nothing, and says so, if the project is no longer as the plan found it.
    async fn write(&self, plan: &Plan) -> Result<bool> {
        let (app, project) = (&self.app, &self.editor.project);
        let touched: Vec<_> =
            plan.edited().map(|(script, old, _)| (script, old)).chain(plan.removed()).collect();
        let mut rooms = Vec::new();
        for (script, old) in touched {
            let room = app.rooms.open(project, script).await?;
            let (now, _) = room.committed_state().await?;
            if heavy(|| now.read()) != *old {
                return Ok(false);
            }
            rooms.push(room);
        }
        let mut transaction = app.store.begin().await?;
        projects::lock(&mut transaction, project).await?;
        let (revision, layout) = plan.old.basis;
        if basis(&mut *transaction, project).await? != (revision, layout + 1) {
            return Ok(false);
        }
        let scenes = plan.write(&mut transaction, project).await?;
        if let Some(name) = plan.new.name.as_deref().filter(|_| plan.new.name != plan.old.project.name) {
            projects::rename(&mut *transaction, project, name).await?;
        }
        transaction.commit().await?;

        for (script, _) in plan.removed() {
            app.connections
                .close_all(|connection| connection.script.as_ref() == Some(script), Close::Deleted);
        }
        if plan.changes_blocks() {
            app.connections.changed(project, Change::Registry);
        }
        scripts::list_changed(app, project);
        for (room, (_, old, new)) in rooms.iter().zip(plan.edited().collect::<Vec<_>>()) {
            // A merge keeps what someone has done in the moment since the check above.
            room.edit(&self.editor.login.user.person.id, |flat| {
                Ok(flat.merge(old, new.clone(), rand::random()))
            })
            .await?;
        }
        let old_scenes = layout::by_id(&plan.old.project.layout, &plan.old.ids);
        layout::change(app, project, &self.editor.login.user.person.id, &old_scenes, &scenes).await?;
        for room in &rooms {
            room.all_committed().await?;
        }
        Ok(true)
    }
}

//! Brings back a file that was replaced or deleted. That is a push of the one file, so it is checked like any other,
//! and what it replaces is kept in turn.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use prose_lang::layout::AssetKind;
use prose_lang::{Project, script_name};
use serde::Serialize;
use sqlx::FromRow;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::import::Import;
use super::inventory::Inventory;
use super::{LeftOut, Overwrite};
use crate::api::Routes;
use crate::app::App;
use crate::platform::blocking;
use crate::platform::error::{Error, Result};
use crate::platform::http::Path;
use crate::platform::ids::ProjectId;
use crate::projects::{Editor, Viewer};
use crate::scripts;
use crate::settings::earlier_layout;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(list_earlier_files)).routes(routes!(restore_earlier_file))
}

#[derive(Serialize, FromRow, ToSchema)]
struct EarlierFile {
    id: String,
    /// As in a project folder, or else `scenes/ID` or `prefabs/ID`.
    path: String,
    /// Or deleted.
    replaced_at: i64,
}

/// What the project's files held before they were replaced or deleted, newest first. Block scripts are not among them.
#[utoipa::path(get, path = "/projects/{project}/earlier-files", responses((status = 200, body = Vec<EarlierFile>)))]
async fn list_earlier_files(State(app): State<App>, member: Viewer) -> Result<Json<Vec<EarlierFile>>> {
    let query = sqlx::query_as(
        "SELECT id, path, replaced_at FROM earlier_files WHERE project_id = $1 ORDER BY replaced_at DESC, path",
    );
    Ok(Json(query.bind(&member.project).fetch_all(&app.store.read).await?))
}

/// Brings an earlier file back. Any that is there now takes its place in the list.
#[utoipa::path(post, path = "/projects/{project}/earlier-files/{id}/restore", responses((status = 204)))]
async fn restore_earlier_file(
    State(app): State<App>,
    editor: Editor,
    Path((project, id)): Path<(ProjectId, String)>,
) -> Result<StatusCode> {
    let query = sqlx::query_as("SELECT path, content FROM earlier_files WHERE project_id = $1 AND id = $2");
    let file = query.bind(&project).bind(&id).fetch_optional(&app.store.read).await?;
    let (path, content) = file.ok_or_else(|| Error::NotFound("such earlier file".to_owned()))?;
    let left_out = LeftOut::Trees;
    let now = super::read_without(&app, &project, left_out).await?;
    let base = blocking(|| Inventory::of(&now))?.base();
    let folder = blocking(|| with_file(now, path, content))?;
    let overwrite = Overwrite::Conflicts;
    let import =
        Import { app: app.clone(), editor, folder, left_out, base: Some(base), overwrite, is_preview: false };
    scripts::change_together(app.clone(), project, import.run()).await?;
    sqlx::query("DELETE FROM earlier_files WHERE id = $1").bind(id).execute(&app.store.write).await?;
    Ok(StatusCode::NO_CONTENT)
}

fn with_file(mut project: Project, path: String, content: Vec<u8>) -> Result<Project> {
    if earlier_layout::put_back(&mut project, &path, &content)? {
        return Ok(project);
    }
    let (mut files, wanted) = (super::files(&project)?, place(&path));
    files.retain(|other, _| place(other) != wanted);
    files.insert(path, content);
    super::parse(&files)
}

/// The same for two files that a project cannot both have. An upload's extension only follows its format.
fn place(path: &str) -> String {
    let is_upload = path.split_once('/').is_some_and(|(folder, _)| AssetKind::named(folder).is_some());
    script_name::key(path.rsplit_once('.').filter(|_| is_upload).map_or(path, |(stem, _)| stem))
}

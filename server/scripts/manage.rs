//! Creating, renaming, duplicating, ordering, deleting and restoring scripts.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use prose_lang::Script;
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::{ScriptEntry, catalog, refresh};
use crate::api::Routes;
use crate::app::App;
use crate::platform::error::{Error, Result};
use crate::platform::http::{Input, Name, Path};
use crate::platform::ids::{ProjectId, ScriptId, UserId};
use crate::projects::{self, Editor, Viewer};
use crate::realtime::{Change, Close};
use crate::schedule::compile_soon;
use crate::sync::Seed;

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_scripts, create_script))
        .routes(routes!(order_scripts))
        .routes(routes!(rename_script, delete_script))
        .routes(routes!(duplicate_script))
        .routes(routes!(restore_script))
}

#[derive(Serialize, ToSchema)]
struct NamedScript {
    id: ScriptId,
    name: String,
}

/// The project's scripts, in the order in which they run.
#[utoipa::path(get, path = "/projects/{project}/scripts", responses((status = 200, body = Vec<ScriptEntry>)))]
async fn list_scripts(State(app): State<App>, member: Viewer) -> Result<Json<Vec<ScriptEntry>>> {
    refresh(&app, &member.project, None).await?;
    Ok(Json(catalog::list(&app.store, &member.project).await?))
}

/// Creates an empty script.
#[utoipa::path(
    post, path = "/projects/{project}/scripts", request_body = Name, responses((status = 201, body = NamedScript)),
)]
async fn create_script(
    State(app): State<App>,
    Editor { project, login, .. }: Editor,
    Input(Name { name }): Input<Name>,
) -> Result<(StatusCode, Json<NamedScript>)> {
    let name = name.trim().to_owned();
    let id = create(&app, &project, &name, &Script::default(), &login.user.person.id).await?;
    Ok((StatusCode::CREATED, Json(NamedScript { id, name })))
}

pub async fn create(
    app: &App,
    project: &ProjectId,
    name: &str,
    tree: &Script,
    author: &UserId,
) -> Result<ScriptId> {
    let seed = Seed::of(tree, Some(author))?;
    let mut transaction = app.store.begin().await?;
    projects::lock(&mut transaction, project).await?;
    let script = catalog::append(&mut transaction, project, name, &seed).await?;
    transaction.commit().await?;
    list_changed(app, project);
    Ok(script)
}

/// Sets the order in which the scripts run. The body names each script once.
#[utoipa::path(put, path = "/projects/{project}/order", request_body = Vec<ScriptId>, responses((status = 204)))]
async fn order_scripts(
    State(app): State<App>,
    Editor { project, .. }: Editor,
    Input(order): Input<Vec<ScriptId>>,
) -> Result<StatusCode> {
    let scripts = catalog::list(&app.store, &project).await?;
    if order.len() != scripts.len() || !scripts.iter().all(|script| order.contains(&script.id)) {
        return Err(Error::Conflict("The order must name each of the project's scripts once.".to_owned()));
    }
    let mut transaction = app.store.begin().await?;
    projects::lock(&mut transaction, &project).await?;
    catalog::set_order(&mut transaction, &project, &order).await?;
    transaction.commit().await?;
    list_changed(&app, &project);
    Ok(StatusCode::NO_CONTENT)
}

/// Renames a script. Its id, and so its open editors, stay.
#[utoipa::path(patch, path = "/scripts/{script}", request_body = Name, responses((status = 200, body = NamedScript)))]
async fn rename_script(
    State(app): State<App>,
    Editor { project, .. }: Editor,
    Path(id): Path<ScriptId>,
    Input(Name { name }): Input<Name>,
) -> Result<Json<NamedScript>> {
    let name = name.trim().to_owned();
    let mut transaction = app.store.begin().await?;
    projects::lock(&mut transaction, &project).await?;
    catalog::give_name(&mut transaction, &project, &id, &name).await?;
    transaction.commit().await?;
    list_changed(&app, &project);
    Ok(Json(NamedScript { id, name }))
}

/// Copies a script's tree, without its trash or history, to a new script.
#[utoipa::path(post, path = "/scripts/{script}/duplicate", responses((status = 201, body = NamedScript)))]
async fn duplicate_script(
    State(app): State<App>,
    Editor { project, login, .. }: Editor,
    Path(original): Path<ScriptId>,
) -> Result<(StatusCode, Json<NamedScript>)> {
    let seed = Seed::of(&refresh::tree(&app, &project, &original).await?, Some(&login.user.person.id))?;
    let mut transaction = app.store.begin().await?;
    projects::lock(&mut transaction, &project).await?;
    let query = sqlx::query_scalar("SELECT name FROM scripts WHERE id = $1");
    let name: String = query.bind(&original).fetch_one(&mut *transaction).await?;
    let name = catalog::free_name(&mut transaction, &project, &name).await?;
    let id = catalog::append(&mut transaction, &project, &name, &seed).await?;
    transaction.commit().await?;
    list_changed(&app, &project);
    Ok((StatusCode::CREATED, Json(NamedScript { id, name })))
}

/// Deletes a script. It can be restored.
#[utoipa::path(delete, path = "/scripts/{script}", responses((status = 204)))]
async fn delete_script(
    State(app): State<App>,
    editor: Editor,
    Path(script): Path<ScriptId>,
) -> Result<StatusCode> {
    delete(&app, &editor.project, &script).await
}

pub async fn delete(app: &App, project: &ProjectId, script: &ScriptId) -> Result<StatusCode> {
    let mut transaction = app.store.begin().await?;
    projects::lock(&mut transaction, project).await?;
    catalog::delete(&mut *transaction, script).await?;
    transaction.commit().await?;
    app.connections.close_all(|connection| connection.script.as_ref() == Some(script), Close::Deleted);
    list_changed(app, project);
    Ok(StatusCode::NO_CONTENT)
}

/// Brings back a deleted script, with a number after its name if another script has taken that.
#[utoipa::path(
    post, path = "/projects/{project}/deleted/{script}/restore", responses((status = 200, body = NamedScript)),
)]
async fn restore_script(
    State(app): State<App>,
    _: Editor,
    Path((project, id)): Path<(ProjectId, ScriptId)>,
) -> Result<Json<NamedScript>> {
    let mut transaction = app.store.begin().await?;
    projects::lock(&mut transaction, &project).await?;
    let query = sqlx::query_scalar(
        "SELECT name FROM scripts WHERE id = $1 AND project_id = $2 AND deleted_at IS NOT NULL",
    );
    let name: Option<String> = query.bind(&id).bind(&project).fetch_optional(&mut *transaction).await?;
    let name = name.ok_or_else(|| Error::NotFound("such deleted script".to_owned()))?;
    let name = catalog::free_name(&mut transaction, &project, &name).await?;
    catalog::give_name(&mut transaction, &project, &id, &name).await?;
    transaction.commit().await?;
    list_changed(&app, &project);
    Ok(Json(NamedScript { id, name }))
}

/// Follows every commit that adds, removes, renames or reorders scripts, or changes a hand-written file.
pub fn list_changed(app: &App, project: &ProjectId) {
    app.connections.changed(project, Change::Project);
    compile_soon(app, project);
}

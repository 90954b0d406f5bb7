//! A project's `host.json`: what its game's engine offers.

use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use sqlx::{AnyConnection, AnyExecutor};
use utoipa_axum::routes;

use super::inputs_changed;
use crate::api::Routes;
use crate::app::App;
use crate::platform::error::{Error, Result};
use crate::platform::http::{Conditions, File, JSON};
use crate::platform::ids::{ProjectId, hash};
use crate::platform::limits::MAX_REGISTRY_FILE_BYTES;
use crate::projects::{Editor, Viewer, earlier, parse_host, revise};
use crate::realtime::Change;

const FILE: &str = "host.json";

pub fn routes() -> Routes {
    Routes::new().routes(routes!(get_host, put_host, delete_host))
}

pub async fn source(database: impl AnyExecutor<'_>, project: &ProjectId) -> Result<Option<String>> {
    Ok(sqlx::query_scalar("SELECT host FROM projects WHERE id = $1")
        .bind(project)
        .fetch_one(database)
        .await?)
}

/// The source has been checked, and the project is being revised.
pub async fn set(connection: &mut AnyConnection, project: &ProjectId, source: Option<&str>) -> Result<()> {
    sqlx::query("UPDATE projects SET host = $1 WHERE id = $2")
        .bind(source)
        .bind(project)
        .execute(connection)
        .await?;
    Ok(())
}

async fn change(app: &App, project: &ProjectId, conditions: &Conditions, new: Option<&str>) -> Result<()> {
    let mut transaction = app.store.begin().await?;
    revise(&mut transaction, project).await?;
    let old = source(&mut *transaction, project).await?;
    conditions.check(FILE, old.as_ref().map(hash).as_deref())?;
    if let Some(old) = old.filter(|old| Some(old.as_str()) != new) {
        earlier::keep_one(&mut transaction, project, FILE.to_owned(), old).await?;
    }
    set(&mut transaction, project, new).await?;
    transaction.commit().await?;
    inputs_changed(app, project, Change::Project);
    Ok(())
}

/// The project's `host.json`, as it was stored.
#[utoipa::path(
    get, path = "/projects/{project}/host", responses((status = 200, body = String, content_type = "application/json")),
)]
async fn get_host(State(app): State<App>, member: Viewer, conditions: Conditions) -> Result<Response> {
    let source = source(&app.store.read, &member.project).await?;
    let source = source.ok_or_else(|| Error::NotFound(format!("{FILE} in this project")))?;
    Ok(conditions.respond(&hash(&source), JSON, source))
}

/// Stores `host.json`. From then on, a call that it does not offer is an error. Honours `If-Match`.
#[utoipa::path(put, path = "/projects/{project}/host", request_body = String, responses((status = 204)))]
async fn put_host(
    State(app): State<App>,
    editor: Editor,
    conditions: Conditions,
    file: File<MAX_REGISTRY_FILE_BYTES>,
) -> Result<Response> {
    let source = file.text(FILE)?;
    parse_host(&source)?;
    change(&app, &editor.project, &conditions, Some(&source)).await?;
    Ok((StatusCode::NO_CONTENT, Conditions::header(&hash(source))).into_response())
}

/// Deletes `host.json`, so that any call is allowed. Honours `If-Match`.
#[utoipa::path(delete, path = "/projects/{project}/host", responses((status = 204)))]
async fn delete_host(State(app): State<App>, editor: Editor, conditions: Conditions) -> Result<StatusCode> {
    change(&app, &editor.project, &conditions, None).await?;
    Ok(StatusCode::NO_CONTENT)
}

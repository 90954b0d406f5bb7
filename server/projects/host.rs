//! A project's `host.json`: what its game's engine offers.

use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use utoipa_axum::routes;

use super::Routes;
use crate::accounts::{Editor, Viewer};
use crate::platform::error::{Error, Result};
use crate::platform::http::{Conditions, File, JSON};
use crate::platform::limits::MAX_REGISTRY_FILE_BYTES;
use crate::versions::{Change, Item, Versions, parse_host};

const FILE: &str = "host.json";

pub fn routes() -> Routes {
    Routes::new().routes(routes!(get_host, put_host, delete_host))
}

async fn begin(versions: &Versions, editor: &Editor, conditions: &Conditions) -> Result<Change> {
    let change = versions.begin(editor).await?;
    conditions.check(FILE, change.file(&Item::Host).map(|file| file.tag()))?;
    Ok(change)
}

/// The project's `host.json`, as it was stored.
#[utoipa::path(
    get, path = "/projects/{project}/host", responses((status = 200, body = String, content_type = "application/json")),
)]
async fn get_host(
    State(versions): State<Versions>,
    member: Viewer,
    conditions: Conditions,
) -> Result<Response> {
    let snapshot = versions.of(&member).await?;
    let file = snapshot
        .catalog
        .get(&Item::Host)
        .ok_or_else(|| Error::NotFound(format!("{FILE} in this project")))?;
    Ok(conditions.respond(file.tag(), JSON, snapshot.text(file).await?))
}

/// Stores `host.json`. From then on, a call that it does not offer is an error. Honours `If-Match`.
#[utoipa::path(put, path = "/projects/{project}/host", request_body = String, responses((status = 204)))]
async fn put_host(
    State(versions): State<Versions>,
    editor: Editor,
    conditions: Conditions,
    file: File<MAX_REGISTRY_FILE_BYTES>,
) -> Result<Response> {
    let source = file.text(FILE)?;
    parse_host(&source)?;
    let mut change = begin(&versions, &editor, &conditions).await?;
    let tag = change.put_host(source);
    change.commit().await?;
    Ok((StatusCode::NO_CONTENT, Conditions::header(&tag)).into_response())
}

/// Deletes `host.json`, so that any call is allowed. Honours `If-Match`.
#[utoipa::path(delete, path = "/projects/{project}/host", responses((status = 204)))]
async fn delete_host(
    State(versions): State<Versions>,
    editor: Editor,
    conditions: Conditions,
) -> Result<StatusCode> {
    let mut change = begin(&versions, &editor, &conditions).await?;
    change.remove(Item::Host);
    change.commit().await?;
    Ok(StatusCode::NO_CONTENT)
}

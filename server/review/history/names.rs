//! Versions that someone has given a name.

use std::collections::HashSet;

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use serde::Serialize;
use sqlx::FromRow;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::past;
use crate::accounts::{Editor, Viewer};
use crate::platform::error::{Error, Result};
use crate::platform::http::{Input, Name, Path, clean_name};
use crate::platform::ids::ScriptId;
use crate::platform::limits::MAX_NAMED_VERSIONS;
use crate::platform::quota;
use crate::platform::store::Store;
use crate::projects::Routes;
use crate::realtime::{Hub, Topic, Transaction};

pub fn routes() -> Routes {
    Routes::new().routes(routes!(list_versions)).routes(routes!(name_version, unname_version))
}

#[derive(Serialize, FromRow, ToSchema)]
struct NamedVersion {
    position: i64,
    name: String,
    /// When the version was made.
    at: i64,
    /// The name of who named it, unless their account is gone.
    #[schema(required)]
    author: Option<String>,
}

pub async fn positions(store: &Store, script: &ScriptId) -> Result<HashSet<i64>> {
    let query = sqlx::query_scalar("SELECT position FROM named_versions WHERE script_id = $1");
    Ok(query.bind(script).fetch_all(&store.read).await?.into_iter().collect())
}

/// A script's named versions, newest first.
#[utoipa::path(get, path = "/scripts/{script}/versions", responses((status = 200, body = Vec<NamedVersion>)))]
async fn list_versions(
    State(hub): State<Hub>,
    _: Viewer,
    Path(script): Path<ScriptId>,
) -> Result<Json<Vec<NamedVersion>>> {
    let query = sqlx::query_as(
        "SELECT v.position, v.name, l.at, u.name AS author
         FROM named_versions v JOIN document_log l ON l.document_id = v.script_id AND l.position = v.position
         LEFT JOIN users u ON u.id = v.author_id WHERE v.script_id = $1 ORDER BY v.position DESC",
    );
    Ok(Json(query.bind(&script).fetch_all(&hub.store.read).await?))
}

/// Names or renames a version. A sitting ends at each named version.
#[utoipa::path(put, path = "/scripts/{script}/versions/{position}", request_body = Name, responses((status = 204)))]
async fn name_version(
    State(hub): State<Hub>,
    editor: Editor,
    Path((script, position)): Path<(ScriptId, i64)>,
    Input(Name { name }): Input<Name>,
) -> Result<StatusCode> {
    let name = clean_name(&name)?;
    past::time_of(&hub.store, &script, position).await?;
    let mut transaction = hub.begin().await?;
    transaction.lock(&editor.project, Topic::Versions).await?;
    unname(&mut transaction, &editor, &script, position).await?;
    transaction.charges.add(&editor.project, quota::cost(0));
    sqlx::query("INSERT INTO named_versions (script_id, position, name, author_id) VALUES ($1, $2, $3, $4)")
        .bind(&script)
        .bind(position)
        .bind(name)
        .bind(&editor.login.user.person.id)
        .execute(&mut *transaction)
        .await?;
    let query = sqlx::query_scalar("SELECT COUNT(*) FROM named_versions WHERE script_id = $1");
    let count: i64 = query.bind(&script).fetch_one(&mut *transaction).await?;
    if count > MAX_NAMED_VERSIONS as i64 {
        return Err(Error::OverLimit(format!(
            "A script can have {MAX_NAMED_VERSIONS} named versions at most."
        )));
    }
    transaction.commit().await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Takes a version's name away. The version stays.
#[utoipa::path(delete, path = "/scripts/{script}/versions/{position}", responses((status = 204)))]
async fn unname_version(
    State(hub): State<Hub>,
    editor: Editor,
    Path((script, position)): Path<(ScriptId, i64)>,
) -> Result<StatusCode> {
    let mut transaction = hub.begin().await?;
    transaction.lock(&editor.project, Topic::Versions).await?;
    unname(&mut transaction, &editor, &script, position).await?;
    transaction.commit().await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn unname(
    transaction: &mut Transaction,
    editor: &Editor,
    script: &ScriptId,
    position: i64,
) -> Result<()> {
    let query = sqlx::query("DELETE FROM named_versions WHERE script_id = $1 AND position = $2");
    let deleted = query.bind(script).bind(position).execute(&mut **transaction).await?.rows_affected();
    transaction.charges.add(&editor.project, -(deleted as i64) * quota::cost(0));
    Ok(())
}

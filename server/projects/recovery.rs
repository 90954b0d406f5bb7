//! Putting back, from a browser's copy, a script or a project that was made after the backup that the server now runs on.
//! It keeps its id, so everyone else's copy merges into it as it would after a spell offline.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};
use sqlx::AssertSqlSafe;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::Routes;
use crate::accounts::{Editor, Login};
use crate::platform::error::{Error, Result};
use crate::platform::http::{File, Input, Query, clean_name};
use crate::platform::ids::{DocumentId, ProjectId, ScriptId};
use crate::platform::limits::MAX_SCRIPT_BYTES;
use crate::platform::store::{self, now};
use crate::platform::{blocking, budget, standard};
use crate::realtime::{Hub, Transaction};
use crate::sync::Seed;
use crate::versions::{Cause, Item, NewProject, Patch, Payer, Versions, gaps};

const MOST_ASKED: usize = 500;

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(check_documents))
        .routes(routes!(put_back_project))
        .routes(routes!(put_back_script))
}

#[derive(Deserialize, ToSchema)]
struct HeldDocument {
    project: ProjectId,
    /// A script's id, or the project's own.
    document: DocumentId,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "lowercase")]
enum DocumentState {
    Present,
    /// It was deleted or erased, or is not shared with the caller.
    Gone,
    /// The server has never had it, and the caller may put it back.
    Missing,
    /// The server has never had it, and the caller may not edit its project.
    Barred,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Original {
    /// The id that it had.
    id: String,
    name: String,
}

impl Original {
    fn id(&self) -> Result<&str> {
        match self.id.len() == 16 && self.id.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
            true => Ok(&self.id),
            false => Err(Error::Invalid("An id is 16 letters and digits.".to_owned())),
        }
    }
}

async fn seed_of(update: &[u8]) -> Result<Seed> {
    budget::need(budget::cost::of_document(update.len())).await?;
    blocking(|| Seed::of_update(update))
}

/// Whether the server has never had this id. That holds until the transaction ends.
async fn is_unknown(transaction: &mut Transaction, id: &str) -> Result<bool> {
    transaction.store().lock(transaction, &format!("put back {id}"), false).await?;
    let query = sqlx::query(
        "SELECT 1 FROM documents WHERE id = $1 UNION ALL SELECT 1 FROM erased_projects WHERE id = $1",
    );
    Ok(query.bind(id).fetch_optional(&mut **transaction).await?.is_none())
}

/// What has become of each of up to 500 documents that a browser has copies of, in the same order.
#[utoipa::path(
    post, path = "/documents/check", request_body = Vec<HeldDocument>, responses((status = 200, body = Vec<DocumentState>)),
)]
async fn check_documents(
    State(hub): State<Hub>,
    login: Login,
    Input(held): Input<Vec<HeldDocument>>,
) -> Result<Json<Vec<DocumentState>>> {
    if held.len() > MOST_ASKED {
        return Err(Error::OverLimit(format!("Ask about {MOST_ASKED} documents at most.")));
    }
    if held.is_empty() {
        return Ok(Json(Vec::new()));
    }
    let query = sqlx::query_as::<_, (i64, i64, i64, i64)>(AssertSqlSafe(format!(
        "WITH held (place, user_id, project_id, id) AS ({})
         SELECT (SELECT COUNT(*) FROM erased_projects WHERE id = h.project_id),
                (SELECT COUNT(*) FROM documents WHERE id = h.id),
                (SELECT COUNT(*) FROM members m JOIN projects p ON p.id = m.project_id
                 WHERE p.id = h.project_id AND m.user_id = h.user_id AND p.deleted_at IS NULL
                   AND (h.id = p.id OR EXISTS (SELECT 1 FROM scripts WHERE id = h.id AND project_id = p.id AND name_key IS NOT NULL))),
                (SELECT COUNT(*) FROM projects p WHERE p.id = h.project_id AND (p.deleted_at IS NOT NULL OR NOT EXISTS (
                     SELECT 1 FROM members WHERE project_id = p.id AND user_id = h.user_id AND role IN ('owner', 'editor'))))
         FROM held h ORDER BY place",
        store::values(held.len(), 4),
    )));
    let query = (0_i64..).zip(&held).fold(query.persistent(false), |query, (place, held)| {
        query.bind(place).bind(&login.user.person.id).bind(&held.project).bind(&held.document)
    });
    let state = |(erased, stored, open, barred)| match (erased > 0, stored > 0) {
        _ if open > 0 => DocumentState::Present,
        (true, _) | (_, true) => DocumentState::Gone,
        _ if barred > 0 => DocumentState::Barred,
        _ => DocumentState::Missing,
    };
    Ok(Json(query.fetch_all(&hub.store.read).await?.into_iter().map(state).collect()))
}

/// Makes a missing project anew, with the standard blocks, and with the caller as its owner. The body is the project's
/// own document, as one Yjs update. 409 if the server has, or has erased, a project with this id.
#[utoipa::path(
    post, path = "/projects/put-back", params(Original),
    request_body(content = String, content_type = "application/octet-stream"), responses((status = 204)),
)]
async fn put_back_project(
    State(versions): State<Versions>,
    login: Login,
    Query(original): Query<Original>,
    update: File<MAX_SCRIPT_BYTES>,
) -> Result<StatusCode> {
    let (id, name) = (original.id()?, clean_name(&original.name)?);
    let content =
        NewProject::of(&versions, standard::project())?.put_back(id.into(), seed_of(&update.0).await?);
    let mut transaction = versions.hub.begin().await?;
    if !is_unknown(&mut transaction, id).await? {
        return Err(Error::Conflict(format!(
            "“{name}” is not missing any more. If you cannot open it, ask whoever put it back to share it with you."
        )));
    }
    let project =
        content.create(&versions, &mut transaction, &login.user.person.id, name, Payer::Owner).await?;
    let as_of =
        sqlx::query_scalar("SELECT as_of FROM last_restore").fetch_optional(&mut *transaction).await?;
    gaps::skip(&mut transaction, Some(&project), as_of.map_or(0, |as_of: i64| now() - as_of)).await?;
    transaction.commit().await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Makes a missing script anew, with a number after its name if another script has taken that. The body is its document,
/// as one Yjs update. Nothing is written if the project has the script already. 409 if it was deleted.
#[utoipa::path(
    post, path = "/projects/{project}/put-back", params(Original),
    request_body(content = String, content_type = "application/octet-stream"), responses((status = 204)),
)]
async fn put_back_script(
    State(versions): State<Versions>,
    editor: Editor,
    Query(original): Query<Original>,
    update: File<MAX_SCRIPT_BYTES>,
) -> Result<StatusCode> {
    let (script, seed) = (ScriptId::from(original.id()?), seed_of(&update.0).await?);
    let change = versions.begin(&editor).await?;
    if change.file(&Item::Script(script.clone())).is_some() {
        return Ok(StatusCode::NO_CONTENT);
    }
    let name = original.name.trim();
    let mut patch = Patch::new(change.base.clone(), Some(editor.id()));
    patch.add_seeded_script(&script, name, seed);
    patch.settle_names();
    let mut transaction = versions.hub.begin().await?;
    if !is_unknown(&mut transaction, script.as_ref()).await? {
        return Err(Error::Conflict(format!(
            "“{name}” is not missing. If it was deleted, restore it from the project’s page."
        )));
    }
    patch.write(&mut transaction, Cause::Restore, None).await?;
    transaction.commit().await?;
    Ok(StatusCode::NO_CONTENT)
}

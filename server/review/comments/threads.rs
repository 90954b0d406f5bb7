//! Starting and resolving threads.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use prose_lang::script::Node;
use prose_lang::{Block, Loose, Script, Sentence};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::posts;
use crate::accounts::Commenter;
use crate::platform::blocking;
use crate::platform::error::{Error, Result};
use crate::platform::http::{Input, Path};
use crate::platform::ids::{ScriptId, ThreadId};
use crate::platform::quota;
use crate::platform::store::now;
use crate::projects::Routes;
use crate::realtime::Hub;
use crate::realtime::Topic;
use crate::versions::Versions;

/// Of something bigger, only its kind is kept.
const QUOTE_BYTES: usize = 8 * 1024;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(start_thread)).routes(routes!(resolve_thread))
}

pub fn missing() -> Error {
    Error::NotFound("such thread. It may have been deleted".to_owned())
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct ThreadForm {
    /// The block or sentence to pin it to. Without one, it is about the whole script.
    uid: Option<String>,
    text: String,
}

#[derive(Serialize, ToSchema)]
struct StartedThread {
    id: ThreadId,
}

fn quote(tree: &Script, uid: &str) -> Result<String> {
    let mut found = None;
    tree.walk(|node| found = found.or((node.uid() == Some(uid)).then_some(node)));
    let gone = || Error::Conflict("That block or sentence is not in the script any more.".to_owned());
    let node = found.ok_or_else(gone)?;
    let whole = serde_json::to_string(&Loose::of(node))?;
    Ok(match node {
        _ if whole.len() <= QUOTE_BYTES => whole,
        Node::Block(block) => serde_json::to_string(&Block::of_kind(&block.kind()))?,
        Node::Sentence(_) => serde_json::to_string(&Sentence::default())?,
    })
}

/// Starts a thread with its first comment.
#[utoipa::path(
    post, path = "/scripts/{script}/threads", request_body = ThreadForm, responses((status = 201, body = StartedThread)),
)]
async fn start_thread(
    State(versions): State<Versions>,
    Commenter { project, login, .. }: Commenter,
    Path(script): Path<ScriptId>,
    Input(form): Input<ThreadForm>,
) -> Result<(StatusCode, Json<StartedThread>)> {
    let text = posts::clean(&form.text)?;
    let quote = match &form.uid {
        Some(uid) => {
            let tree = versions.current(&project).await?.tree(&script).await?;
            Some(blocking(|| quote(&tree, uid))?)
        }
        None => None,
    };
    let id = ThreadId::random();
    let mut transaction = versions.hub.begin().await?;
    transaction.lock(&project, Topic::Comments).await?;
    transaction.charges.add(&project, quota::cost(quote.as_ref().map_or(0, String::len)));
    sqlx::query(
        "INSERT INTO threads (id, script_id, uid, quote, created_at, sequence)
         VALUES ($1, $2, $3, $4, $5, (SELECT COALESCE(MAX(sequence), 0) + 1 FROM threads WHERE script_id = $2))",
    )
        .bind(&id)
        .bind(&script)
        .bind(&form.uid)
        .bind(quote)
        .bind(now())
        .execute(&mut *transaction)
        .await?;
    posts::add(&mut transaction, (&project, &script), &id, &login.user.person.id, &text).await?;
    transaction.commit().await?;
    Ok((StatusCode::CREATED, Json(StartedThread { id })))
}

#[derive(Deserialize, ToSchema)]
struct Resolution {
    resolved: bool,
}

/// Resolves a thread, or opens it again.
#[utoipa::path(patch, path = "/scripts/{script}/threads/{thread}", request_body = Resolution, responses((status = 204)))]
async fn resolve_thread(
    State(hub): State<Hub>,
    Commenter { project, login, .. }: Commenter,
    Path((script, thread)): Path<(ScriptId, ThreadId)>,
    Input(Resolution { resolved }): Input<Resolution>,
) -> Result<StatusCode> {
    let mut transaction = hub.begin().await?;
    transaction.lock(&project, Topic::Comments).await?;
    sqlx::query(
        "UPDATE threads SET resolved_at = $1, resolver_id = $2 WHERE id = $3 AND script_id = $4 RETURNING id",
    )
    .bind(resolved.then(now))
    .bind(resolved.then_some(login.user.person.id))
    .bind(&thread)
    .bind(&script)
    .fetch_optional(&mut *transaction)
    .await?
    .ok_or_else(missing)?;
    transaction.commit().await?;
    Ok(StatusCode::NO_CONTENT)
}

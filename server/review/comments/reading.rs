//! Listing threads, and what each person has not read yet.

use std::collections::HashMap;

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use prose_lang::Loose;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use sqlx::{FromRow, Row};
use utoipa::ToSchema;
use utoipa_axum::routes;

use crate::accounts::Viewer;
use crate::platform::error::Result;
use crate::platform::http::{Input, Path};
use crate::platform::ids::{ProjectId, ScriptId, ThreadId, UserId};
use crate::platform::people::Person;
use crate::platform::store::Store;
use crate::projects::Routes;
use crate::realtime::Hub;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(list_threads)).routes(routes!(mark_seen)).routes(routes!(count_comments))
}

#[derive(Serialize, ToSchema)]
struct Thread {
    id: ThreadId,
    /// The block or sentence that it is pinned to. Null for a thread about the whole script.
    #[schema(required)]
    uid: Option<String>,
    /// What that said when the thread began.
    #[schema(required, value_type = Option<Loose>)]
    quote: Option<Box<RawValue>>,
    #[schema(required)]
    resolved_at: Option<i64>,
    /// The name of who resolved it, unless their account is gone.
    #[schema(required)]
    resolved_by: Option<String>,
    /// Oldest first, and never empty.
    comments: Vec<Comment>,
}

#[derive(Serialize, ToSchema)]
struct Comment {
    number: i64,
    author: Person,
    text: String,
    created_at: i64,
    #[schema(required)]
    edited_at: Option<i64>,
    /// Someone else wrote it, and the caller has not seen it.
    unread: bool,
}

/// A script's threads, oldest first.
#[utoipa::path(get, path = "/scripts/{script}/threads", responses((status = 200, body = Vec<Thread>)))]
async fn list_threads(
    State(hub): State<Hub>,
    viewer: Viewer,
    Path(script): Path<ScriptId>,
) -> Result<Json<Vec<Thread>>> {
    let reader = &viewer.login.user.person;
    let query = sqlx::query(
        "SELECT c.thread_id, c.number, c.text, c.created_at, c.edited_at, u.id, u.username, u.name,
                COALESCE(r.number, 0) AS seen
         FROM threads t JOIN comments c ON c.thread_id = t.id JOIN users u ON u.id = c.author_id
         LEFT JOIN thread_reads r ON r.thread_id = t.id AND r.user_id = $2
         WHERE t.script_id = $1 ORDER BY c.number",
    );
    let mut comments: HashMap<ThreadId, Vec<Comment>> = HashMap::new();
    for row in query.bind(&script).bind(&reader.id).fetch_all(&hub.store.read).await? {
        let (number, author) = (row.try_get("number")?, Person::from_row(&row)?);
        comments.entry(row.try_get("thread_id")?).or_default().push(Comment {
            unread: author.id != reader.id && number > row.try_get::<i64, _>("seen")?,
            number,
            author,
            text: row.try_get("text")?,
            created_at: row.try_get("created_at")?,
            edited_at: row.try_get("edited_at")?,
        });
    }
    let query = sqlx::query_as::<_, (ThreadId, _, Option<String>, _, _)>(
        "SELECT t.id, t.uid, t.quote, t.resolved_at, u.name FROM threads t LEFT JOIN users u ON u.id = t.resolver_id
         WHERE t.script_id = $1 ORDER BY t.sequence, t.id",
    );
    let mut threads = Vec::new();
    for (id, uid, quote, resolved_at, resolved_by) in query.bind(&script).fetch_all(&hub.store.read).await? {
        // Erasing an account takes its comments, which may leave a thread with none.
        let Some(comments) = comments.remove(&id) else { continue };
        let quote = quote.map(RawValue::from_string).transpose()?;
        threads.push(Thread { id, uid, quote, resolved_at, resolved_by, comments });
    }
    Ok(Json(threads))
}

#[derive(Deserialize, ToSchema)]
struct Seen {
    /// Of the last comment that the caller was shown.
    number: i64,
}

/// Marks a thread's comments as read, for the caller alone.
#[utoipa::path(put, path = "/scripts/{script}/threads/{thread}/seen", request_body = Seen, responses((status = 204)))]
async fn mark_seen(
    State(hub): State<Hub>,
    viewer: Viewer,
    Path((script, thread)): Path<(ScriptId, ThreadId)>,
    Input(Seen { number }): Input<Seen>,
) -> Result<StatusCode> {
    sqlx::query(
        "INSERT INTO thread_reads (thread_id, user_id, number)
         SELECT id, $3, CASE WHEN last_number < $4 THEN last_number ELSE $4 END
         FROM threads WHERE id = $1 AND script_id = $2
         ON CONFLICT (thread_id, user_id) DO UPDATE SET number = excluded.number
         WHERE excluded.number > thread_reads.number",
    )
    .bind(&thread)
    .bind(&script)
    .bind(&viewer.login.user.person.id)
    .bind(number)
    .execute(&hub.store.write)
    .await?;
    Ok(StatusCode::NO_CONTENT)
}

#[derive(Serialize, FromRow, ToSchema)]
struct CommentCount {
    script: ScriptId,
    /// Threads that are not resolved.
    open: i64,
    /// Comments that the caller has not read.
    unread: i64,
}

/// The counts of each script that has comments.
#[utoipa::path(get, path = "/projects/{project}/comments", responses((status = 200, body = Vec<CommentCount>)))]
async fn count_comments(State(hub): State<Hub>, viewer: Viewer) -> Result<Json<Vec<CommentCount>>> {
    let query = sqlx::query_as(
        "SELECT s.id AS script, COUNT(DISTINCT CASE WHEN t.resolved_at IS NULL THEN t.id END) AS open,
                COUNT(CASE WHEN c.author_id <> $2 AND c.number > COALESCE(r.number, 0) THEN 1 END) AS unread
         FROM scripts s JOIN threads t ON t.script_id = s.id JOIN comments c ON c.thread_id = t.id
         LEFT JOIN thread_reads r ON r.thread_id = t.id AND r.user_id = $2
         WHERE s.project_id = $1 AND s.name_key IS NOT NULL GROUP BY s.id",
    );
    Ok(Json(query.bind(&viewer.project).bind(&viewer.login.user.person.id).fetch_all(&hub.store.read).await?))
}

/// All that someone has written in a project's threads, oldest first.
pub async fn texts_by(store: &Store, project: &ProjectId, author: &UserId) -> Result<Vec<String>> {
    let query = sqlx::query_scalar(
        "SELECT c.text FROM comments c JOIN threads t ON t.id = c.thread_id JOIN scripts s ON s.id = t.script_id
         WHERE s.project_id = $1 AND c.author_id = $2 ORDER BY c.sequence",
    );
    Ok(query.bind(project).bind(author).fetch_all(&store.read).await?)
}

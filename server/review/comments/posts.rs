//! Adding, editing and deleting the comments of a thread.

use axum::extract::State;
use axum::http::StatusCode;
use serde::Deserialize;
use sqlx::AnyConnection;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::threads;
use crate::accounts::Commenter;
use crate::platform::error::{Error, Result};
use crate::platform::http::{Input, Path, clean_text};
use crate::platform::ids::{ProjectId, ScriptId, ThreadId, UserId};
use crate::platform::limits::{MAX_COMMENT_CHARS, MAX_COMMENTS};
use crate::platform::people::Role;
use crate::platform::quota;
use crate::platform::store::now;
use crate::projects::Routes;
use crate::realtime::{Hub, Topic, Transaction};

pub fn routes() -> Routes {
    Routes::new().routes(routes!(reply)).routes(routes!(edit_comment, delete_comment))
}

#[derive(Deserialize, ToSchema)]
struct CommentForm {
    text: String,
}

/// A script, one of its threads, and a comment's number in that.
type Address = (ScriptId, ThreadId, i64);

pub fn clean(text: &str) -> Result<String> {
    match clean_text("A comment", text, MAX_COMMENT_CHARS)? {
        text if text.trim().is_empty() => Err(Error::Invalid("Type a comment first.".to_owned())),
        text => Ok(text),
    }
}

/// It opens a resolved thread again. The script must be locked.
pub async fn add(
    transaction: &mut Transaction,
    (project, script): (&ProjectId, &ScriptId),
    thread: &ThreadId,
    author: &UserId,
    text: &str,
) -> Result<()> {
    transaction.charges.add(project, quota::cost(text.len()));
    let connection = &mut **transaction;
    let query = sqlx::query_scalar(
        "UPDATE threads SET last_number = last_number + 1, resolved_at = NULL, resolver_id = NULL
         WHERE id = $1 AND script_id = $2 RETURNING last_number",
    );
    let number: Option<i64> = query.bind(thread).bind(script).fetch_optional(&mut *connection).await?;
    sqlx::query(
        "INSERT INTO comments (thread_id, number, author_id, text, created_at, sequence)
         VALUES ($1, $2, $3, $4, $5, (SELECT COALESCE(MAX(sequence), 0) + 1 FROM comments WHERE author_id = $3))",
    )
    .bind(thread)
    .bind(number.ok_or_else(threads::missing)?)
    .bind(author)
    .bind(text)
    .bind(now())
    .execute(&mut *connection)
    .await?;
    let query = sqlx::query_scalar(
        "SELECT COUNT(*) FROM threads t JOIN comments c ON c.thread_id = t.id WHERE t.script_id = $1",
    );
    let count: i64 = query.bind(script).fetch_one(connection).await?;
    if count > MAX_COMMENTS as i64 {
        return Err(Error::OverLimit(format!("A script can have {MAX_COMMENTS} comments at most.")));
    }
    Ok(())
}

/// A comment's author and its text.
async fn read(
    connection: &mut AnyConnection,
    (script, thread, number): &Address,
) -> Result<(UserId, String)> {
    let query = sqlx::query_as(
        "SELECT c.author_id, c.text FROM comments c JOIN threads t ON t.id = c.thread_id
         WHERE t.script_id = $1 AND t.id = $2 AND c.number = $3",
    );
    let comment = query.bind(script).bind(thread).bind(number).fetch_optional(connection).await?;
    comment.ok_or_else(|| Error::NotFound("such comment. It may have been deleted".to_owned()))
}

/// Replies to a thread, which opens it again if it was resolved.
#[utoipa::path(
    post, path = "/scripts/{script}/threads/{thread}/comments", request_body = CommentForm, responses((status = 204)),
)]
async fn reply(
    State(hub): State<Hub>,
    Commenter { project, login, .. }: Commenter,
    Path((script, thread)): Path<(ScriptId, ThreadId)>,
    Input(form): Input<CommentForm>,
) -> Result<StatusCode> {
    let text = clean(&form.text)?;
    let mut transaction = hub.begin().await?;
    transaction.lock(&project, Topic::Comments).await?;
    add(&mut transaction, (&project, &script), &thread, &login.user.person.id, &text).await?;
    transaction.commit().await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Changes one of the caller's own comments.
#[utoipa::path(
    patch, path = "/scripts/{script}/threads/{thread}/comments/{number}", request_body = CommentForm,
    responses((status = 204)),
)]
async fn edit_comment(
    State(hub): State<Hub>,
    Commenter { project, login, .. }: Commenter,
    Path(address): Path<Address>,
    Input(form): Input<CommentForm>,
) -> Result<StatusCode> {
    let text = clean(&form.text)?;
    let mut transaction = hub.begin().await?;
    transaction.lock(&project, Topic::Comments).await?;
    let (author, old_text) = read(&mut transaction, &address).await?;
    if author != login.user.person.id {
        return Err(Error::Forbidden("Only its author can change a comment.".to_owned()));
    }
    transaction.charges.add(&project, text.len() as i64 - old_text.len() as i64);
    let (_, thread, number) = &address;
    let query =
        sqlx::query("UPDATE comments SET text = $1, edited_at = $2 WHERE thread_id = $3 AND number = $4");
    query.bind(text).bind(now()).bind(thread).bind(number).execute(&mut *transaction).await?;
    transaction.commit().await?;
    Ok(StatusCode::NO_CONTENT)
}

/// A class's projects have no owner, so its teachers stand in for one.
async fn teaches(connection: &mut AnyConnection, user: &UserId, project: &ProjectId) -> Result<bool> {
    let query = sqlx::query(
        "SELECT 1 FROM class_projects h JOIN assignments a ON a.id = h.assignment_id
              JOIN class_members m ON m.class_id = a.class_id
         WHERE h.project_id = $1 AND m.user_id = $2 AND m.role = 'teacher'",
    );
    Ok(query.bind(project).bind(user).fetch_optional(connection).await?.is_some())
}

/// Deletes one of the caller's own comments, or for an owner or the class's teacher, anyone's. A thread goes with its
/// last comment.
#[utoipa::path(delete, path = "/scripts/{script}/threads/{thread}/comments/{number}", responses((status = 204)))]
async fn delete_comment(
    State(hub): State<Hub>,
    Commenter { project, login, role, .. }: Commenter,
    Path(address): Path<Address>,
) -> Result<StatusCode> {
    let mut transaction = hub.begin().await?;
    transaction.lock(&project, Topic::Comments).await?;
    let caller = &login.user.person.id;
    let (author, text) = read(&mut transaction, &address).await?;
    if author != *caller && role != Role::Owner && !teaches(&mut transaction, caller, &project).await? {
        return Err(Error::Forbidden(
            "Only its author, an owner or a teacher can delete a comment.".to_owned(),
        ));
    }
    let (_, thread, number) = &address;
    let query = sqlx::query("DELETE FROM comments WHERE thread_id = $1 AND number = $2");
    query.bind(thread).bind(number).execute(&mut *transaction).await?;
    transaction.charges.add(&project, -quota::cost(text.len()));
    let query = sqlx::query_scalar(
        "DELETE FROM threads WHERE id = $1 AND NOT EXISTS (SELECT 1 FROM comments WHERE thread_id = $1)
         RETURNING CAST(COALESCE(OCTET_LENGTH(quote), 0) AS BIGINT)",
    );
    let sizes = query.bind(thread).fetch_all(&mut *transaction).await?;
    transaction.charges.refund(&project, sizes);
    transaction.commit().await?;
    Ok(StatusCode::NO_CONTENT)
}

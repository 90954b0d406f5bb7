//! Erasing an account, whoever asks for it.

use sqlx::AssertSqlSafe;

use super::batch::{self, Rows};
use super::class;
use super::preview::{Asker, Fate, Preview, Request};
use crate::accounts::users;
use crate::platform::erasures::Kind;
use crate::platform::error::{Error, Result};
use crate::platform::ids::{ProjectId, UserId};
use crate::platform::people::Role;
use crate::platform::publishing;
use crate::realtime::{Event, Hub, Topic, Transaction};
use crate::{classes, versions};

pub const PROJECTS_IN_A_STEP: i64 = 16;

/// The works that the user `$1` shares with nobody who stays.
macro_rules! own_works {
    () => {
        "SELECT work_id FROM work_members w WHERE user_id = $1 AND NOT EXISTS (
             SELECT 1 FROM work_members o JOIN lasting_users u ON u.id = o.user_id WHERE o.work_id = w.work_id)"
    };
}

/// What is returned is a project whose members or comments have changed.
const ROWS: &[Rows] = &[
    Rows::of("works", "id", concat!("id IN (", own_works!(), ")")).weighing("OCTET_LENGTH(feedback)"),
    Rows::of("work_members", "assignment_id, user_id", "user_id = $1"),
    Rows::of("members", "project_id, user_id", "user_id = $1 AND role <> 'owner'").returning("project_id"),
    Rows::of("comments", "thread_id, number", "author_id = $1").refunding("CAST(OCTET_LENGTH(text) AS BIGINT)").returning(
        "(SELECT s.project_id FROM threads t JOIN scripts s ON s.id = t.script_id WHERE t.id = comments.thread_id)",
    ),
    Rows::of("thread_reads", "thread_id, user_id", "user_id = $1"),
    Rows::of("threads", "id", "resolver_id = $1").clearing("resolver_id"),
    Rows::of("changes", "project_id, version", "author_id = $1").clearing("author_id"),
    Rows::of("named_versions", "script_id, position", "author_id = $1").clearing("author_id"),
    Rows::of("releases", "project_id, number", "author_id = $1").clearing("author_id"),
    Rows::of("tokens", "id", "maker_id = $1").clearing("maker_id"),
];

/// Does what the preview with this `tag` showed, or nothing. The worker deletes the rows afterwards.
pub async fn erase(hub: &Hub, request: Request<'_>, tag: Option<&str>) -> Result<()> {
    let admin = if let Asker::Admin(admin) = request.asker { Some(admin) } else { None };
    let mut transaction = users::begin_changing(hub, admin).await?;
    begin(&mut transaction, request, tag).await?;
    transaction.commit().await?;
    let by = request.asker.id().map(tracing::field::display);
    tracing::info!(by, user = %request.user, "account erased");
    Ok(())
}

pub async fn begin(transaction: &mut Transaction, request: Request<'_>, tag: Option<&str>) -> Result<()> {
    let user = request.user;
    lock_what_is_shared(transaction, user).await?;
    let preview = Preview::read(transaction, request).await?;
    if let Some(obstacle) = preview.obstacle {
        return Err(Error::Conflict(obstacle));
    }
    if tag.is_some_and(|tag| tag != preview.tag) {
        return Err(Error::Conflict(
            "The account or its work has changed since the preview, so nothing was erased. Look at the new preview."
                .to_owned(),
        ));
    }
    users::end_logins(transaction, user).await?;
    publishing::follow_lockout(transaction, user).await?;
    pass_on(transaction, &preview).await?;
    // Until its last step the row stays, since deleting it would take all that refers to it at once. No username
    // begins with a space.
    for query in [
        "DELETE FROM identities WHERE user_id = $1",
        "DELETE FROM class_members WHERE user_id = $1",
        "UPDATE users SET username = '', username_key = ' ' || id, name = 'A former member', password_hash = '',
                          admin = 0, kind = 'member', disabled = 1 WHERE id = $1",
    ] {
        sqlx::query(query).bind(user).execute(&mut **transaction).await?;
    }
    Ok(Kind::User.add(transaction, &[user]).await?)
}

/// So that nobody joins or leaves any of it between the preview and the commit.
async fn lock_what_is_shared(transaction: &mut Transaction, user: &UserId) -> Result<()> {
    for (table, ids) in [
        ("classes", "SELECT class_id FROM class_members WHERE user_id = $1"),
        (
            "projects",
            "SELECT project_id FROM members m WHERE user_id = $1 AND role = 'owner'
             AND EXISTS (SELECT 1 FROM members WHERE project_id = m.project_id AND user_id <> $1)",
        ),
    ] {
        let locking = transaction.store().locking_rows();
        let query = format!("SELECT id FROM {table} WHERE id IN ({ids}) ORDER BY id {locking}");
        sqlx::query(AssertSqlSafe(query)).bind(user).execute(&mut **transaction).await?;
    }
    Ok(())
}

/// Takes the user out of all that others keep. What is deleted is left to the steps, which find it by its having nobody else.
async fn pass_on(transaction: &mut Transaction, preview: &Preview) -> Result<()> {
    for class in &preview.classes {
        let id = class.id.as_str().into();
        match (class.fate, class.keepers.first()) {
            (Fate::Deleted, _) => class::begin(transaction, &id).await?,
            (Fate::Passes, Some(teacher)) => classes::appoint(transaction, &id, &teacher.id).await?,
            _ => {}
        }
    }
    for project in preview.projects.iter().filter(|project| project.fate != Fate::Deleted) {
        let id = project.id.as_str().into();
        if project.fate == Fate::Passes {
            transaction.set_role(&id, &project.keepers[0].id, Some(Role::Owner)).await?;
        }
        transaction.set_role(&id, &preview.user.id, None).await?;
    }
    Ok(())
}

pub async fn step(transaction: &mut Transaction, user: &UserId) -> Result<()> {
    let query = sqlx::query_scalar(concat!(
        "SELECT project_id FROM members m WHERE user_id = $1 AND role = 'owner' AND NOT EXISTS (
             SELECT 1 FROM members o JOIN lasting_users u ON u.id = o.user_id WHERE o.project_id = m.project_id)
         UNION ALL SELECT project_id FROM class_projects WHERE work_id IN (",
        own_works!(),
        ") LIMIT $2"
    ));
    let own: Vec<ProjectId> = query.bind(user).bind(PROJECTS_IN_A_STEP).fetch_all(&mut **transaction).await?;
    if !own.is_empty() {
        return versions::erase(transaction, &own).await;
    }
    let progress = batch::remove(transaction, ROWS, user.as_ref()).await?;
    for rows in progress.returned.chunk_by(|a, b| a.0 == b.0) {
        let project = rows[0].0.as_str().into();
        transaction.charges.refund(&project, rows.iter().flat_map(|(_, bytes)| *bytes).collect());
        for what in [Topic::Members, Topic::Comments] {
            transaction.publish(&project, Event::Changed { what });
        }
    }
    if progress.is_done {
        // A request that was under way at the erasure may have shared a project since, which must keep an owner.
        let late =
            Preview::read(transaction, Request { user, asker: Asker::Server, successor: None }).await?;
        pass_on(transaction, &late).await?;
        sqlx::query("DELETE FROM users WHERE id = $1").bind(user).execute(&mut **transaction).await?;
        Kind::User.remove(transaction, user.as_ref()).await?;
        Kind::Author.add(transaction, &[user]).await?;
    }
    Ok(())
}

//! Erasing a class, with the accounts that were made for it.

use super::account;
use super::batch::{self, Rows};
use super::preview::{Asker, Request};
use crate::platform::erasures::Kind;
use crate::platform::error::Result;
use crate::platform::ids::{ClassId, ProjectId, UserId};
use crate::platform::store::now;
use crate::realtime::Transaction;
use crate::{classes, versions};

const ROWS: &[Rows] = &[
    Rows::of("works", "id", "assignment_id IN (SELECT id FROM assignments WHERE class_id = $1)")
        // Its members go with it, and a group can be the whole class.
        .weighing(
            "OCTET_LENGTH(feedback) + 2048 * (SELECT COUNT(*) FROM work_members WHERE work_id = works.id)",
        ),
    Rows::of("assignments", "id", "class_id = $1")
        .weighing("OCTET_LENGTH(instructions) + OCTET_LENGTH(checks)"),
];

/// Archived and without teachers, it takes nobody new, and nobody can bring it back.
pub async fn begin(transaction: &mut Transaction, class: &ClassId) -> Result<()> {
    let query = sqlx::query("UPDATE classes SET archived_at = COALESCE(archived_at, $2) WHERE id = $1");
    query.bind(class).bind(now()).execute(&mut **transaction).await?;
    let query =
        sqlx::query("DELETE FROM class_members WHERE class_id = $1 AND role IN ('teacher', 'suspended')");
    query.bind(class).execute(&mut **transaction).await?;
    Ok(Kind::Class.add(transaction, &[class]).await?)
}

pub async fn step(transaction: &mut Transaction, class: &ClassId) -> Result<()> {
    classes::lock(transaction, class).await?;
    let query = sqlx::query_scalar(
        "SELECT h.project_id FROM class_projects h JOIN assignments a ON a.id = h.assignment_id
         WHERE a.class_id = $1 LIMIT $2",
    );
    let query = query.bind(class).bind(account::PROJECTS_IN_A_STEP);
    let held: Vec<ProjectId> = query.fetch_all(&mut **transaction).await?;
    if !held.is_empty() {
        return versions::erase(transaction, &held).await;
    }
    if !batch::remove(transaction, ROWS, class.as_ref()).await?.is_done {
        return Ok(());
    }
    let query = sqlx::query_scalar(
        "SELECT u.id FROM class_members m JOIN users u ON u.id = m.user_id
         WHERE m.class_id = $1 AND m.made_here = 1 AND u.kind = 'student' AND u.admin = 0
           AND NOT EXISTS (SELECT 1 FROM class_members WHERE user_id = u.id AND class_id <> $1) LIMIT 1",
    );
    let student: Option<UserId> = query.bind(class).fetch_optional(&mut **transaction).await?;
    if let Some(user) = &student {
        return account::begin(transaction, Request { user, asker: Asker::Server, successor: None }, None)
            .await;
    }
    sqlx::query("DELETE FROM classes WHERE id = $1").bind(class).execute(&mut **transaction).await?;
    Ok(Kind::Class.remove(transaction, class.as_ref()).await?)
}

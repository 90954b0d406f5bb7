//! Erasing a student, or a whole class, for good.

use axum::extract::State;
use axum::http::StatusCode;
use sqlx::AnyConnection;
use utoipa_axum::routes;

use super::Routes;
use super::School;
use super::access::Teacher;
use super::lock;
use super::students::Enrolment;
use crate::platform::error::{Error, Result};
use crate::platform::http::Path;
use crate::platform::ids::{ClassId, ProjectId, UserId};
use crate::realtime::{Close, Sockets, Transaction};
use crate::{sync, versions};

pub fn routes() -> Routes {
    Routes::new().routes(routes!(erase_student)).routes(routes!(erase_class))
}

pub async fn owned_alone(connection: &mut AnyConnection, user: &UserId) -> Result<Vec<ProjectId>> {
    let query = sqlx::query_scalar(
        "SELECT project_id FROM members m WHERE user_id = $1 AND role = 'owner' AND NOT EXISTS (
             SELECT 1 FROM members WHERE project_id = m.project_id AND role = 'owner' AND user_id <> $1)",
    );
    Ok(query.bind(user).fetch_all(connection).await?)
}

/// Erases a student for good: their account, their projects with all their history, and their marks. A group's
/// work stays with the rest of the group, without saying which edits were theirs. Only for an account that was
/// made in one of the caller's classes, and is in no other teacher's.
#[utoipa::path(post, path = "/classes/{class}/students/{username}/erase", responses((status = 204)))]
async fn erase_student(
    State(school): State<School>,
    teacher: Teacher,
    Path((class, username)): Path<(ClassId, String)>,
) -> Result<StatusCode> {
    let student = Enrolment::named(&school.hub.store, &teacher, &username).await?;
    student.require_managed()?;
    let user = student.person.id;
    let mut transaction = school.hub.begin().await?;
    lock(&mut transaction, &class).await?;
    let elsewhere = sqlx::query(
        "SELECT 1 FROM class_members m WHERE user_id = $1 AND role = 'student' AND NOT EXISTS (
             SELECT 1 FROM class_members WHERE class_id = m.class_id AND user_id = $2 AND role = 'teacher')",
    );
    if elsewhere.bind(&user).bind(teacher.id()).fetch_optional(&mut *transaction).await?.is_some() {
        return Err(Error::Conflict(format!(
            "“{username}” is also in another teacher’s class, and their work there would go too. \
             Ask that teacher to remove them first."
        )));
    }
    erase(&mut transaction, &user).await?;
    commit(transaction).await
}

/// Erases an archived class for good, with all its work and marks. So go the students whose accounts were made for it,
/// unless another class has them too.
#[utoipa::path(delete, path = "/classes/{class}", responses((status = 204)))]
async fn erase_class(State(school): State<School>, teacher: Teacher) -> Result<StatusCode> {
    let (class, mut transaction) = (&teacher.class, school.hub.begin().await?);
    lock(&mut transaction, class).await?;
    let archived = sqlx::query("SELECT 1 FROM classes WHERE id = $1 AND archived_at IS NOT NULL").bind(class);
    if archived.fetch_optional(&mut *transaction).await?.is_none() {
        return Err(Error::Conflict("Archive the class first.".to_owned()));
    }
    let query = sqlx::query_scalar(
        "SELECT h.project_id FROM class_projects h JOIN assignments a ON a.id = h.assignment_id WHERE a.class_id = $1",
    );
    let held: Vec<ProjectId> = query.bind(class).fetch_all(&mut *transaction).await?;
    versions::erase(&mut transaction, &held).await?;
    let query = sqlx::query_scalar(
        "SELECT u.id FROM class_members m JOIN users u ON u.id = m.user_id
         WHERE m.class_id = $1 AND m.made_here = 1 AND u.kind = 'student' AND u.admin = 0
           AND NOT EXISTS (SELECT 1 FROM class_members WHERE user_id = u.id AND class_id <> $1)",
    );
    let students: Vec<UserId> = query.bind(class).fetch_all(&mut *transaction).await?;
    for student in &students {
        erase(&mut transaction, student).await?;
    }
    // A teacher who looked after an account goes on doing so, through another of their classes.
    let query = sqlx::query(
        "UPDATE class_members SET made_here = 1
         WHERE user_id IN (SELECT user_id FROM class_members WHERE class_id = $1 AND made_here = 1)
           AND class_id IN (SELECT class_id FROM class_members WHERE user_id = $2 AND role = 'teacher')",
    );
    query.bind(class).bind(teacher.id()).execute(&mut *transaction).await?;
    sqlx::query("DELETE FROM classes WHERE id = $1").bind(class).execute(&mut *transaction).await?;
    tracing::info!(by = %teacher.id(), %class, students = students.len(), "class erased");
    commit(transaction).await
}

async fn commit(mut transaction: Transaction) -> Result<StatusCode> {
    transaction.store().scrub_after(&mut transaction).await?;
    transaction.commit().await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn erase(transaction: &mut Transaction, user: &UserId) -> Result<()> {
    transaction.close(Sockets::OfUser(user.clone()), Close::LoggedOut);
    macro_rules! with_own_works {
        ($query:literal) => {
            concat!(
                "WITH own AS (SELECT work_id FROM work_members g WHERE user_id = $1 AND NOT EXISTS (
                     SELECT 1 FROM work_members WHERE work_id = g.work_id AND user_id <> $1)) ",
                $query
            )
        };
    }
    let query =
        sqlx::query_scalar(with_own_works!("SELECT project_id FROM class_projects JOIN own USING (work_id)"));
    let mut erased: Vec<ProjectId> = query.bind(user).fetch_all(&mut **transaction).await?;
    erased.extend(owned_alone(transaction, user).await?);
    versions::erase(transaction, &erased).await?;
    let query = sqlx::query(with_own_works!("DELETE FROM works WHERE id IN (SELECT work_id FROM own)"));
    query.bind(user).execute(&mut **transaction).await?;

    let query = sqlx::query_scalar(
        "SELECT project_id FROM members WHERE user_id = $1
         UNION SELECT project_id FROM class_projects JOIN work_members USING (work_id) WHERE user_id = $1",
    );
    let shared: Vec<ProjectId> = query.bind(user).fetch_all(&mut **transaction).await?;
    for project in &shared {
        sync::log::forget_author(transaction, project, user).await?;
        let query =
            sqlx::query("UPDATE class_projects SET report_basis = NULL, report = NULL WHERE project_id = $1");
        query.bind(project).execute(&mut **transaction).await?;
    }
    sqlx::query("DELETE FROM users WHERE id = $1").bind(user).execute(&mut **transaction).await?;
    Ok(())
}

//! Handing over all that is kept of a student, and erasing it.

use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use prose_lang::Files;
use serde_json::json;
use sqlx::AnyConnection;
use utoipa_axum::routes;

use super::access::Teacher;
use super::assignments::Assignment;
use super::lock;
use super::students::Enrolment;
use super::works::Work;
use crate::api::Routes;
use crate::app::{App, heavy};
use crate::error::{Error, Result};
use crate::http::Path;
use crate::ids::{AssignmentId, ClassId, ProjectId, UserId};
use crate::live::Close;
use crate::{comments, folders, projects, sync};

pub fn routes() -> Routes {
    Routes::new().routes(routes!(export_student)).routes(routes!(erase_student))
}

/// A zip of a student's data: `student.json`, and a project folder for each piece of work in the caller's classes.
/// If their account was made in one of those, it has their own projects too.
#[utoipa::path(
    get, path = "/classes/{class}/students/{username}/export",
    responses((status = 200, body = Vec<u8>, content_type = "application/zip")),
)]
async fn export_student(
    State(app): State<App>,
    teacher: Teacher,
    Path((_, username)): Path<(ClassId, String)>,
) -> Result<Response> {
    let Enrolment { person, managed, .. } = Enrolment::named(&app.store, &teacher, &username).await?;
    let query = sqlx::query_as(
        "SELECT c.name, a.id FROM class_members t JOIN classes c ON c.id = t.class_id
              JOIN class_members m ON m.class_id = c.id AND m.user_id = $2
              LEFT JOIN assignments a ON a.class_id = c.id
         WHERE t.user_id = $1 AND t.role = 'teacher' ORDER BY c.created_at, a.created_at",
    );
    let set: Vec<(String, Option<AssignmentId>)> =
        query.bind(teacher.id()).bind(&person.id).fetch_all(&app.store.read).await?;
    let (mut classes, mut works, mut projects) = (Vec::new(), Vec::new(), Vec::new());
    for (class, assignment) in set {
        if let Some(assignment) = assignment {
            let assignment = Assignment::read(&app.store.read, &assignment).await?;
            let mut work = Work::of(&app.store, &assignment, &person).await?;
            projects.extend(work.project.iter().chain(work.hand_ins.iter().map(|it| &it.project)).cloned());
            // The rest of their group are other people's data.
            work.members = vec![person.clone()];
            works.push(json!({ "class": class, "assignment": assignment.name, "work": work }));
        }
        classes.push(class);
    }
    classes.dedup();
    let own = match managed {
        true => owned_alone(&mut *app.store.read.acquire().await?, &person.id).await?,
        false => Vec::new(),
    };
    projects.extend(own.iter().cloned());

    let (mut files, mut said) = (Files::new(), Vec::new());
    for project in projects {
        said.extend(comments::texts_by(&app.store, &project, &person.id).await?);
        let folder = folders::files(&folders::read(&app, &project).await?)?;
        files.extend(folder.into_iter().map(|(path, bytes)| (format!("projects/{project}/{path}"), bytes)));
    }
    let summary = json!({ "account": person, "classes": classes, "assignments": works, "own_projects": own, "comments": said });
    files.insert("student.json".to_owned(), serde_json::to_vec_pretty(&summary)?);
    let headers = [
        (header::CONTENT_TYPE, "application/zip"),
        (header::CONTENT_DISPOSITION, "attachment; filename=\"student.zip\""),
    ];
    Ok((headers, heavy(|| folders::archive::pack(&files, || {}))?).into_response())
}

async fn owned_alone(connection: &mut AnyConnection, user: &UserId) -> Result<Vec<ProjectId>> {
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
    State(app): State<App>,
    teacher: Teacher,
    Path((class, username)): Path<(ClassId, String)>,
) -> Result<StatusCode> {
    let student = Enrolment::named(&app.store, &teacher, &username).await?;
    student.require_managed()?;
    let user = student.person.id;
    let mut transaction = app.store.begin().await?;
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
    let erased = erase(&mut transaction, &user).await?;
    transaction.commit().await?;
    app.connections.close_all(|connection| connection.person.id == user, Close::LoggedOut);
    projects::erased(&app, &erased);
    Ok(StatusCode::NO_CONTENT)
}

/// Returns the projects that went with the account.
async fn erase(connection: &mut AnyConnection, user: &UserId) -> Result<Vec<ProjectId>> {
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
    let mut erased: Vec<ProjectId> = query.bind(user).fetch_all(&mut *connection).await?;
    erased.extend(owned_alone(connection, user).await?);
    projects::erase(connection, &erased).await?;
    let query = sqlx::query(with_own_works!("DELETE FROM works WHERE id IN (SELECT work_id FROM own)"));
    query.bind(user).execute(&mut *connection).await?;

    let query = sqlx::query_scalar(
        "SELECT project_id FROM members WHERE user_id = $1
         UNION SELECT project_id FROM class_projects JOIN work_members USING (work_id) WHERE user_id = $1",
    );
    let shared: Vec<ProjectId> = query.bind(user).fetch_all(&mut *connection).await?;
    for project in &shared {
        sync::log::forget_author(connection, project, user).await?;
        let query =
            sqlx::query("UPDATE class_projects SET report_basis = NULL, report = NULL WHERE project_id = $1");
        query.bind(project).execute(&mut *connection).await?;
    }
    sqlx::query("DELETE FROM users WHERE id = $1").bind(user).execute(connection).await?;
    Ok(erased)
}

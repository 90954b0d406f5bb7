//! Handing over all that is kept of a student.

use axum::extract::State;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use prose_lang::Files;
use serde_json::json;
use utoipa_axum::routes;

use super::Routes;
use super::School;
use super::access::Teacher;
use super::assignments::Assignment;
use super::erasure::owned_alone;
use super::students::Enrolment;
use super::works::Work;
use crate::folders;
use crate::platform::blocking;
use crate::platform::error::Result;
use crate::platform::http::Path;
use crate::platform::ids::{AssignmentId, ClassId};
use crate::review::comments;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(export_student))
}

/// A zip of a student's data: `student.json`, and a project folder for each piece of work in the caller's classes.
/// If their account was made in one of those, it has their own projects too.
#[utoipa::path(
    get, path = "/classes/{class}/students/{username}/export",
    responses((status = 200, body = Vec<u8>, content_type = "application/zip")),
)]
async fn export_student(
    State(school): State<School>,
    teacher: Teacher,
    Path((_, username)): Path<(ClassId, String)>,
) -> Result<Response> {
    let Enrolment { person, managed, .. } = Enrolment::named(&school.hub.store, &teacher, &username).await?;
    let query = sqlx::query_as(
        "SELECT c.name, a.id FROM class_members t JOIN classes c ON c.id = t.class_id
              JOIN class_members m ON m.class_id = c.id AND m.user_id = $2
              LEFT JOIN assignments a ON a.class_id = c.id
         WHERE t.user_id = $1 AND t.role = 'teacher' ORDER BY c.created_at, a.created_at",
    );
    let set: Vec<(String, Option<AssignmentId>)> =
        query.bind(teacher.id()).bind(&person.id).fetch_all(&school.hub.store.read).await?;
    let (mut classes, mut works, mut projects) = (Vec::new(), Vec::new(), Vec::new());
    for (class, assignment) in set {
        if let Some(assignment) = assignment {
            let assignment = Assignment::read(&school.hub.store.read, &assignment).await?;
            let mut work = Work::of(&school.hub.store, &assignment, &person).await?;
            projects.extend(work.project.iter().chain(work.hand_ins.iter().map(|it| &it.project)).cloned());
            // The rest of their group are other people's data.
            work.members = vec![person.clone()];
            works.push(json!({ "class": class, "assignment": assignment.name, "work": work }));
        }
        classes.push(class);
    }
    classes.dedup();
    let own = match managed {
        true => owned_alone(&mut *school.hub.store.read.acquire().await?, &person.id).await?,
        false => Vec::new(),
    };
    projects.extend(own.iter().cloned());

    let (mut files, mut said) = (Files::new(), Vec::new());
    for project in projects {
        said.extend(comments::texts_by(&school.hub.store, &project, &person.id).await?);
        let build = school.builds.current(&project).await?;
        let folder = folders::files(&folders::read(&build.snapshot, Some(&build)).await?)?;
        files.extend(folder.into_iter().map(|(path, bytes)| (format!("projects/{project}/{path}"), bytes)));
    }
    let summary = json!({ "account": person, "classes": classes, "assignments": works, "own_projects": own, "comments": said });
    files.insert("student.json".to_owned(), serde_json::to_vec_pretty(&summary)?);
    let headers = [
        (header::CONTENT_TYPE, "application/zip"),
        (header::CONTENT_DISPOSITION, "attachment; filename=\"student.zip\""),
    ];
    Ok((headers, blocking(|| folders::archive::pack(&files, || {}))?).into_response())
}

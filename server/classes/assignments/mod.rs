//! Assignments: setting, changing and listing them.

mod form;
mod stored;

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use serde::Serialize;
use sqlx::{AnyConnection, FromRow};
use utoipa::ToSchema;
use utoipa_axum::routes;

use form::{AssignmentChange, NewAssignment};
pub use stored::Assignment;

use super::access::{Attendee, Teacher};
use super::copies::{self, Purpose, Repainting};
use super::grants::{Audience, Scope};
use super::{checks, grants, lessons, lock};
use crate::classes::Routes;
use crate::classes::School;
use crate::folders;
use crate::platform::error::{Error, Result};
use crate::platform::http::{Input, Path};
use crate::platform::ids::{AssignmentId, ProjectId};
use crate::platform::store::Flag;
use crate::versions::{self, NewProject};

pub fn routes() -> Routes {
    Routes::new().routes(routes!(list_assignments, create_assignment)).routes(routes!(
        get_assignment,
        change_assignment,
        delete_assignment
    ))
}

/// The counts are of students. A student counts only themselves.
#[derive(Serialize, FromRow, ToSchema)]
struct AssignmentEntry {
    id: AssignmentId,
    name: String,
    #[schema(required)]
    due_at: Option<i64>,
    #[sqlx(try_from = "Flag")]
    gallery: bool,
    #[sqlx(try_from = "Flag")]
    hidden: bool,
    started: i64,
    handed_in: i64,
    returned: i64,
}

/// The class's assignments, newest first.
#[utoipa::path(get, path = "/classes/{class}/assignments", responses((status = 200, body = Vec<AssignmentEntry>)))]
async fn list_assignments(
    State(school): State<School>,
    attendee: Attendee,
) -> Result<Json<Vec<AssignmentEntry>>> {
    let query = sqlx::query_as(
        "SELECT a.id, a.name, a.due_at, a.gallery, a.hidden,
                COUNT(s.first_project) AS started, COUNT(s.last_hand_in) AS handed_in,
                COUNT(CASE WHEN s.returned_after >= COALESCE(s.last_hand_in, 0) THEN 1 END) AS returned
         FROM assignments a LEFT JOIN (
             SELECT w.assignment_id, w.returned_after,
                    (SELECT MIN(sequence) FROM class_projects WHERE work_id = w.id) AS first_project,
                    (SELECT MAX(sequence) FROM class_projects WHERE work_id = w.id AND kind = 'hand_in') AS last_hand_in
             FROM assignments a JOIN work_members g ON g.assignment_id = a.id JOIN works w ON w.id = g.work_id
                  JOIN class_members m ON m.class_id = a.class_id AND m.user_id = g.user_id AND m.role = 'student'
             WHERE a.class_id = $1 AND g.user_id = COALESCE($2, g.user_id)
         ) AS s ON s.assignment_id = a.id
         WHERE a.class_id = $1 AND (a.hidden = 0 OR $2 IS NULL)
         GROUP BY a.id, a.name, a.due_at, a.gallery, a.hidden, a.sequence ORDER BY a.sequence DESC, a.id",
    );
    let only = Some(attendee.id()).filter(|_| !attendee.teaches());
    Ok(Json(query.bind(&attendee.class).bind(only).fetch_all(&school.hub.store.read).await?))
}

/// Sets an assignment. It takes its own copy of the starter project, which the class's teachers can go on editing.
#[utoipa::path(
    post, path = "/classes/{class}/assignments", request_body = NewAssignment,
    responses((status = 201, body = Assignment)),
)]
async fn create_assignment(
    State(school): State<School>,
    teacher: Teacher,
    Input(form): Input<NewAssignment>,
) -> Result<(StatusCode, Json<Assignment>)> {
    teacher.require_active()?;
    let copy = async |assignment, project: &ProjectId| {
        let original = school.versions.current(project).await?;
        Ok::<_, Error>(((assignment, folders::read_sources(&original).await?), Some(original)))
    };
    let ((mut assignment, mut starter), original) = match (&form.starter, &form.lesson, &form.copy_of) {
        (Some(project), None, None) => {
            require_member(&school, &teacher, project).await?;
            copy(Assignment::blank(), project).await?
        }
        (None, Some(lesson), None) => (lessons::find(lesson)?, None),
        (None, None, Some(original)) => {
            let original = taught_by(&school, &teacher, original).await?;
            copy(original.clone().set_again(), original.starter()).await?
        }
        _ => {
            return Err(Error::Invalid(
                "Give one of a starter project, a ready lesson, and an assignment to copy.".to_owned(),
            ));
        }
    };
    checks::make_room(&mut starter)?;
    form.details.apply(&mut assignment, &starter)?;
    let starter = original
        .as_deref()
        .into_iter()
        .fold(NewProject::of(&school.versions, starter)?, NewProject::with_uploads_of);
    let _ahead = starter.write_ahead(&school.hub.store).await?;

    let mut transaction = school.hub.begin().await?;
    lock(&mut transaction, &teacher.class).await?;
    assignment.class = teacher.class.clone();
    assignment.save(&mut transaction).await?;
    let project =
        copies::create(&school, &mut transaction, &teacher, &assignment, Purpose::Starter, &starter).await?;
    grants::commit(transaction, &teacher.class, Scope::Project(&project)).await?;
    Ok((StatusCode::CREATED, Json(Assignment::read(&school.hub.store.read, &assignment.id).await?)))
}

async fn require_member(school: &School, teacher: &Teacher, project: &ProjectId) -> Result<()> {
    let query = sqlx::query(
        "SELECT 1 FROM members m JOIN projects p ON p.id = m.project_id
         WHERE p.id = $1 AND m.user_id = $2 AND p.deleted_at IS NULL",
    );
    let found = query.bind(project).bind(teacher.id()).fetch_optional(&school.hub.store.read).await?;
    found.map(drop).ok_or_else(|| Error::NotFound("such starter project".to_owned()))
}

async fn taught_by(school: &School, teacher: &Teacher, id: &AssignmentId) -> Result<Assignment> {
    let query = sqlx::query(
        "SELECT 1 FROM assignments a JOIN class_members m ON m.class_id = a.class_id
         WHERE a.id = $1 AND m.user_id = $2 AND m.role = 'teacher'",
    );
    match query.bind(id).bind(teacher.id()).fetch_optional(&school.hub.store.read).await? {
        Some(_) => Assignment::read(&school.hub.store.read, id).await,
        None => Err(Error::NotFound("such assignment to copy".to_owned())),
    }
}

/// Refuses what would take their work from students. The class is locked.
async fn require_unstarted(connection: &mut AnyConnection, id: &AssignmentId, deed: &str) -> Result<()> {
    let query =
        sqlx::query("SELECT 1 FROM class_projects WHERE assignment_id = $1 AND kind = 'copy' LIMIT 1");
    match query.bind(id).fetch_optional(connection).await? {
        Some(_) => Err(Error::Conflict(format!("Students have started this, so it cannot be {deed}."))),
        None => Ok(()),
    }
}

/// An assignment. A student gets it without its starter and the text of its checks.
#[utoipa::path(get, path = "/assignments/{assignment}", responses((status = 200, body = Assignment)))]
async fn get_assignment(
    State(school): State<School>,
    attendee: Attendee,
    Path(id): Path<AssignmentId>,
) -> Result<Json<Assignment>> {
    Ok(Json(Assignment::read(&school.hub.store.read, &id).await?.shown_to(attendee.role)))
}

/// Changes an assignment. A new palette also reaches the copies that students have already started.
#[utoipa::path(
    patch, path = "/assignments/{assignment}", request_body = AssignmentChange,
    responses((status = 200, body = Assignment)),
)]
async fn change_assignment(
    State(school): State<School>,
    teacher: Teacher,
    Path(id): Path<AssignmentId>,
    Input(change): Input<AssignmentChange>,
) -> Result<Json<Assignment>> {
    teacher.require_active()?;
    loop {
        let mut planned = Assignment::read(&school.hub.store.read, &id).await?;
        let starter = folders::read_sources(&*school.versions.current(planned.starter()).await?).await?;
        let old_palette = planned.palette.clone();
        change.clone().apply(&mut planned, &starter)?;
        let repainting = match planned.palette == old_palette {
            true => None,
            false => Some(Repainting::plan(&school, &teacher, &planned, starter.clone()).await?),
        };

        let mut transaction = school.hub.begin().await?;
        lock(&mut transaction, &teacher.class).await?;
        let mut assignment = Assignment::read(&mut *transaction, &id).await?;
        if assignment.palette != old_palette {
            continue;
        }
        change.clone().apply(&mut assignment, &starter)?;
        if assignment.hidden {
            require_unstarted(&mut transaction, &id, "hidden").await?;
        }
        if let Some(repainting) = repainting
            && !repainting.write(&mut transaction, &assignment).await?
        {
            continue;
        }
        assignment.save(&mut transaction).await?;
        grants::announce(&mut transaction, Audience::Assignment(&id)).await?;
        transaction.commit().await?;
        return Ok(Json(assignment));
    }
}

/// Deletes an assignment with its starter, unless a student has started it.
#[utoipa::path(delete, path = "/assignments/{assignment}", responses((status = 204)))]
async fn delete_assignment(
    State(school): State<School>,
    teacher: Teacher,
    Path(id): Path<AssignmentId>,
) -> Result<StatusCode> {
    teacher.require_active()?;
    let mut transaction = school.hub.begin().await?;
    lock(&mut transaction, &teacher.class).await?;
    require_unstarted(&mut transaction, &id, "deleted").await?;
    let held = [Assignment::read(&mut *transaction, &id).await?.starter().clone()];
    versions::erase(&mut transaction, &held).await?;
    sqlx::query("DELETE FROM assignments WHERE id = $1").bind(&id).execute(&mut *transaction).await?;
    transaction.commit().await?;
    Ok(StatusCode::NO_CONTENT)
}

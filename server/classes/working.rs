//! What a student does: start, see how the checks go, ask for help, and hand in.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::Routes;
use super::School;
use super::access::Student;
use super::assignments::Assignment;
use super::checks::Outcome;
use super::copies::{self, Purpose};
use super::grants::{Audience, Scope};
use super::manage::Class;
use super::works::{self, Whose, Work};
use super::{grants, lock, reports};
use crate::accounts::Viewer;
use crate::folders;
use crate::platform::error::{Error, Result};
use crate::platform::http::{Input, Path};
use crate::platform::ids::{AssignmentId, ProjectId, ScriptId, WorkId};
use crate::platform::limits::MAX_HAND_INS;
use crate::platform::store::now;
use crate::versions::NewProject;

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(start_assignment))
        .routes(routes!(get_own_work))
        .routes(routes!(raise_hand))
        .routes(routes!(hand_in))
        .routes(routes!(get_task))
        .routes(routes!(get_check_results))
}

#[derive(Serialize, ToSchema)]
struct Started {
    project: ProjectId,
    /// Its first script, if it has any.
    #[schema(required)]
    script: Option<ScriptId>,
}

#[derive(Deserialize, ToSchema)]
struct Hand {
    raised: bool,
}

/// What stands beside the editor in one of a class's projects.
#[derive(Serialize, ToSchema)]
struct Task {
    class: Class,
    assignment: Assignment,
    /// `null` in the starter.
    #[schema(required)]
    work: Option<Work>,
}

/// The caller's own copy of the starter, or their group's. It is made on the first call.
#[utoipa::path(
    post, path = "/assignments/{assignment}/start",
    responses((status = 201, body = Started), (status = 200, body = Started)),
)]
async fn start_assignment(
    State(school): State<School>,
    student: Student,
    Path(id): Path<AssignmentId>,
) -> Result<(StatusCode, Json<Started>)> {
    let assignment = Assignment::read(&school.hub.store.read, &id).await?;
    let (status, project) =
        match Work::of(&school.hub.store, &assignment, &student.login.user.person).await?.project {
            Some(project) => (StatusCode::OK, project),
            None => (StatusCode::CREATED, make_copy(&school, &student, assignment).await?),
        };
    let script =
        school.versions.current(&project).await?.catalog.scripts().first().map(|(id, _)| (*id).clone());
    Ok((status, Json(Started { project, script })))
}

async fn make_copy(school: &School, student: &Student, mut assignment: Assignment) -> Result<ProjectId> {
    student.require_active()?;
    loop {
        let starter = school.versions.current(assignment.starter()).await?;
        let content = copies::for_students(folders::read_sources(&starter).await?, &assignment)?;
        let content = NewProject::of(&school.versions, content)?.with_uploads_of(&starter);
        let _ahead = content.write_ahead(&school.hub.store).await?;
        let mut transaction = school.hub.begin().await?;
        lock(&mut transaction, &student.class).await?;
        let prepared_for = assignment.palette;
        assignment = Assignment::read(&mut *transaction, &assignment.id).await?;
        if assignment.hidden {
            return Err(Error::NotFound("such assignment".to_owned()));
        }
        if assignment.palette != prepared_for {
            continue;
        }
        let work = works::find_or_create(&mut transaction, &assignment.id, student.id()).await?;
        // Another of their group, or another tab, may have been quicker.
        if let Some(project) = works::copy_of(&mut transaction, &work).await? {
            return Ok(project);
        }
        let project =
            copies::create(school, &mut transaction, student, &assignment, Purpose::Copy(&work), &content)
                .await?;
        grants::commit(transaction, &student.class, Scope::Project(&project)).await?;
        return Ok(project);
    }
}

/// The caller's own work, with its mark and feedback once it has been returned.
#[utoipa::path(get, path = "/assignments/{assignment}/work", responses((status = 200, body = Work)))]
async fn get_own_work(
    State(school): State<School>,
    student: Student,
    Path(id): Path<AssignmentId>,
) -> Result<Json<Work>> {
    let assignment = Assignment::read(&school.hub.store.read, &id).await?;
    Work::of(&school.hub.store, &assignment, &student.login.user.person).await.map(Json)
}

/// Raises or lowers the caller's hand on the class wall.
#[utoipa::path(put, path = "/assignments/{assignment}/hand", request_body = Hand, responses((status = 204)))]
async fn raise_hand(
    State(school): State<School>,
    student: Student,
    Path(id): Path<AssignmentId>,
    Input(Hand { raised }): Input<Hand>,
) -> Result<StatusCode> {
    student.require_active()?;
    let mut transaction = school.hub.begin().await?;
    lock(&mut transaction, &student.class).await?;
    let work = works::find_or_create(&mut transaction, &id, student.id()).await?;
    // Raising it again does not lose their place in the queue.
    let query = sqlx::query(
        "UPDATE works SET hand_raised_at = CASE WHEN $2 = 1 THEN COALESCE(hand_raised_at, $3) END,
             hand_sequence = CASE WHEN $2 = 1 THEN COALESCE(hand_sequence, (
                 SELECT COALESCE(MAX(hand_sequence), 0) + 1 FROM works WHERE assignment_id = $4)) END
         WHERE id = $1",
    );
    query.bind(&work).bind(i64::from(raised)).bind(now()).bind(&id).execute(&mut *transaction).await?;
    grants::announce(&mut transaction, Audience::Work(&work)).await?;
    transaction.commit().await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Freezes the work as it has been saved so far. The student can go on in their copy, and hand in again.
#[utoipa::path(post, path = "/assignments/{assignment}/hand-in", responses((status = 201, body = Work)))]
async fn hand_in(
    State(school): State<School>,
    student: Student,
    Path(id): Path<AssignmentId>,
) -> Result<(StatusCode, Json<Work>)> {
    student.require_active()?;
    let (assignment, person) =
        (Assignment::read(&school.hub.store.read, &id).await?, &student.login.user.person);
    let before = Work::of(&school.hub.store, &assignment, person).await?;
    let copy = before.project.ok_or_else(|| Error::Conflict("Start the assignment first.".to_owned()))?;
    // The count that decides comes later. This one spares the work of a copy.
    require_room_for_hand_in(before.hand_ins.len())?;
    let copy = school.versions.current(&copy).await?;
    let content =
        NewProject::of(&school.versions, folders::read_sources(&copy).await?)?.with_uploads_of(&copy);
    let _ahead = content.write_ahead(&school.hub.store).await?;
    let mut transaction = school.hub.begin().await?;
    lock(&mut transaction, &student.class).await?;
    let work = works::find_or_create(&mut transaction, &id, student.id()).await?;
    let query =
        sqlx::query_scalar("SELECT COUNT(*) FROM class_projects WHERE work_id = $1 AND kind = 'hand_in'");
    let count: i64 = query.bind(&work).fetch_one(&mut *transaction).await?;
    require_room_for_hand_in(count as usize)?;
    let frozen =
        copies::create(&school, &mut transaction, &student, &assignment, Purpose::HandIn(&work), &content)
            .await?;
    grants::announce(&mut transaction, Audience::Work(&work)).await?;
    grants::commit(transaction, &student.class, Scope::Project(&frozen)).await?;
    Ok((StatusCode::CREATED, Json(Work::of(&school.hub.store, &assignment, person).await?)))
}

fn require_room_for_hand_in(so_far: usize) -> Result<()> {
    match so_far < MAX_HAND_INS {
        true => Ok(()),
        false => Err(Error::OverLimit(format!("Work can be handed in {MAX_HAND_INS} times at most."))),
    }
}

async fn held_by(school: &School, project: &ProjectId) -> Result<(Assignment, Option<WorkId>)> {
    let query = sqlx::query_as("SELECT assignment_id, work_id FROM class_projects WHERE project_id = $1");
    let held: Option<(AssignmentId, Option<WorkId>)> =
        query.bind(project).fetch_optional(&school.hub.store.read).await?;
    let (assignment, work) = held.ok_or_else(|| Error::NotFound("assignment for this project".to_owned()))?;
    Ok((Assignment::read(&school.hub.store.read, &assignment).await?, work))
}

/// The assignment that this project belongs to, and whose work it is.
#[utoipa::path(get, path = "/projects/{project}/task", responses((status = 200, body = Task)))]
async fn get_task(State(school): State<School>, member: Viewer) -> Result<Json<Task>> {
    let (assignment, work) = held_by(&school, &member.project).await?;
    let class = Class::read(&school.hub.store, &assignment.class, &member.login.user.person).await?;
    let work = match work {
        Some(work) => Work::read(&school.hub.store, &assignment, Whose::One(&work)).await?.pop(),
        None => None,
    };
    Ok(Json(Task { assignment: assignment.shown_to(class.role), class, work }))
}

/// How this project does on its assignment's checks, with every edit that was saved before the call.
#[utoipa::path(get, path = "/projects/{project}/checks", responses((status = 200, body = Vec<Outcome>)))]
async fn get_check_results(State(school): State<School>, member: Viewer) -> Result<Json<Vec<Outcome>>> {
    let (assignment, _) = held_by(&school, &member.project).await?;
    Ok(Json(reports::fresh(&school, &assignment, &member.project).await?.outcomes))
}

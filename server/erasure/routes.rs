//! An admin's erasing of any account, and a teacher's of a student or a class.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::preview::{Asker, Preview, Request};
use super::{account, class};
use crate::accounts::{Admin, Login, users};
use crate::classes::{self, Enrolment, School, Teacher};
use crate::platform::error::{Error, Result};
use crate::platform::http::{Input, Path, Query};
use crate::platform::ids::{ClassId, UserId};
use crate::realtime::Hub;
use crate::versions;

pub fn routes() -> OpenApiRouter<School> {
    OpenApiRouter::new()
        .routes(routes!(preview_user_erasure, erase_user))
        .routes(routes!(preview_student_erasure, erase_student))
        .routes(routes!(erase_class))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Succession {
    /// The username of a teacher who takes over the classes that would have none.
    successor: Option<String>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct UserErasure {
    /// That of the preview.
    tag: String,
    /// As in the preview.
    successor: Option<String>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct StudentErasure {
    /// That of the preview, if there was one.
    tag: Option<String>,
}

async fn preview(hub: &Hub, request: Request<'_>) -> Result<Json<Preview>> {
    Preview::read(&mut *hub.store.begin_reading().await?, request).await.map(Json)
}

/// What erasing an account would delete, and what would pass to whom.
#[utoipa::path(get, path = "/users/{username}/erase", params(Succession), responses((status = 200, body = Preview)))]
async fn preview_user_erasure(
    State(hub): State<Hub>,
    _: Admin,
    login: Login,
    Path(username): Path<String>,
    Query(Succession { successor }): Query<Succession>,
) -> Result<Json<Preview>> {
    let (user, asker) = (&users::named(&hub.store, &username).await?.id, Asker::Admin(&login.user.person.id));
    preview(&hub, Request { user, asker, successor: successor.as_deref() }).await
}

/// Erases an account for good, as its preview showed. 409 if that has an obstacle, or no longer holds.
#[utoipa::path(
    post, path = "/users/{username}/erase", request_body = UserErasure,
    responses((status = 204), (status = 202, description = "It is out of reach, and still being deleted.")),
)]
async fn erase_user(
    State(hub): State<Hub>,
    _: Admin,
    login: Login,
    Path(username): Path<String>,
    Input(UserErasure { tag, successor }): Input<UserErasure>,
) -> Result<StatusCode> {
    let (user, asker) = (&users::named(&hub.store, &username).await?.id, Asker::Admin(&login.user.person.id));
    account::erase(&hub, Request { user, asker, successor: successor.as_deref() }, Some(&tag)).await?;
    Ok(versions::erased(&hub).await)
}

async fn managed_student(hub: &Hub, teacher: &Teacher, username: &str) -> Result<UserId> {
    let student = Enrolment::named(&hub.store, teacher, username).await?;
    student.require_managed().map(|()| student.person.id)
}

/// What erasing a student would delete, and what would pass to whom.
#[utoipa::path(get, path = "/classes/{class}/students/{username}/erase", responses((status = 200, body = Preview)))]
async fn preview_student_erasure(
    State(hub): State<Hub>,
    teacher: Teacher,
    Path((_, username)): Path<(ClassId, String)>,
) -> Result<Json<Preview>> {
    let user = &managed_student(&hub, &teacher, &username).await?;
    preview(&hub, Request { user, asker: Asker::Teacher(teacher.id()), successor: None }).await
}

/// Erases a student for good: their account, marks and comments, and the work that is theirs alone. What they share
/// stays with the others, without saying which edits were theirs. Only for an account that was made in one of the
/// caller's classes, and is in no other teacher's.
#[utoipa::path(
    post, path = "/classes/{class}/students/{username}/erase", request_body = Option<StudentErasure>,
    responses((status = 204), (status = 202, description = "It is out of reach, and still being deleted.")),
)]
async fn erase_student(
    State(hub): State<Hub>,
    teacher: Teacher,
    Path((_, username)): Path<(ClassId, String)>,
    Input(StudentErasure { tag }): Input<StudentErasure>,
) -> Result<StatusCode> {
    let user = &managed_student(&hub, &teacher, &username).await?;
    let request = Request { user, asker: Asker::Teacher(teacher.id()), successor: None };
    account::erase(&hub, request, tag.as_deref()).await?;
    Ok(versions::erased(&hub).await)
}

/// Erases an archived class for good, with all its work and marks. The students whose accounts were made for it are
/// erased too, unless another class has them.
#[utoipa::path(
    delete, path = "/classes/{class}",
    responses((status = 204), (status = 202, description = "It is still being deleted.")),
)]
async fn erase_class(State(hub): State<Hub>, teacher: Teacher) -> Result<StatusCode> {
    let (id, mut transaction) = (&teacher.class, users::begin_changing(&hub, None).await?);
    classes::lock(&mut transaction, id).await?;
    let archived = sqlx::query("SELECT 1 FROM classes WHERE id = $1 AND archived_at IS NOT NULL").bind(id);
    if archived.fetch_optional(&mut *transaction).await?.is_none() {
        return Err(Error::Conflict("Archive the class first.".to_owned()));
    }
    // A teacher who looked after an account goes on doing so, through another of their classes.
    let query = sqlx::query(
        "UPDATE class_members SET made_here = 1
         WHERE user_id IN (SELECT user_id FROM class_members WHERE class_id = $1 AND made_here = 1) AND class_id <> $1
           AND class_id IN (SELECT class_id FROM class_members WHERE user_id = $2 AND role = 'teacher')",
    );
    query.bind(id).bind(teacher.id()).execute(&mut *transaction).await?;
    class::begin(&mut transaction, id).await?;
    transaction.commit().await?;
    tracing::info!(by = %teacher.id(), class = %id, "class erased");
    Ok(versions::erased(&hub).await)
}

//! Sharing a project.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};
use sqlx::FromRow;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::{Routes, storage};
use crate::accounts::users::{self, Account, Kind, User};
use crate::accounts::{Owner, Viewer};
use crate::platform::error::{Error, Result};
use crate::platform::http::{Input, Path};
use crate::platform::ids::ProjectId;
use crate::platform::people::{Person, Role};
use crate::realtime::{Hub, Topic};

pub fn routes() -> Routes {
    Routes::new().routes(routes!(list_members, add_member)).routes(routes!(
        put_member,
        change_member,
        remove_member
    ))
}

#[derive(Serialize, FromRow, ToSchema)]
struct Membership {
    #[serde(flatten)]
    #[sqlx(flatten)]
    person: Person,
    #[sqlx(try_from = "String")]
    role: Role,
}

#[derive(Deserialize, ToSchema)]
struct RoleChoice {
    role: Role,
}

#[derive(Deserialize, ToSchema)]
struct NewMember {
    username: String,
    role: Role,
}

/// What the caller takes the person to be, which a page that is out of date may have wrong.
#[derive(Clone, Copy)]
enum Expected {
    Newcomer,
    Member,
    Either,
}

/// Who the project is shared with.
#[utoipa::path(get, path = "/projects/{project}/members", responses((status = 200, body = Vec<Membership>)))]
async fn list_members(State(hub): State<Hub>, member: Viewer) -> Result<Json<Vec<Membership>>> {
    let query = sqlx::query_as(
        "SELECT u.id, u.username, u.name, m.role FROM members m JOIN users u ON u.id = m.user_id
         WHERE m.project_id = $1 ORDER BY u.username_key",
    );
    Ok(Json(query.bind(&member.project).fetch_all(&hub.store.read).await?))
}

/// Adds a member. 409 if they are one already.
#[utoipa::path(
    post, path = "/projects/{project}/members", request_body = NewMember, responses((status = 201, body = Membership)),
)]
async fn add_member(
    State(hub): State<Hub>,
    owner: Owner,
    Input(NewMember { username, role }): Input<NewMember>,
) -> Result<(StatusCode, Json<Membership>)> {
    Ok((StatusCode::CREATED, share(&hub, &owner, &username, role, Expected::Newcomer).await?))
}

/// Changes a member's role. 409 if they are not a member.
#[utoipa::path(
    patch, path = "/projects/{project}/members/{username}",
    request_body = RoleChoice, responses((status = 200, body = Membership)),
)]
async fn change_member(
    State(hub): State<Hub>,
    owner: Owner,
    Path((_, username)): Path<(ProjectId, String)>,
    Input(RoleChoice { role }): Input<RoleChoice>,
) -> Result<Json<Membership>> {
    share(&hub, &owner, &username, role, Expected::Member).await
}

/// Adds a member or changes their role. Their open sockets follow at once.
#[utoipa::path(
    put, path = "/projects/{project}/members/{username}",
    request_body = RoleChoice, responses((status = 200, body = Membership)),
)]
async fn put_member(
    State(hub): State<Hub>,
    owner: Owner,
    Path((_, username)): Path<(ProjectId, String)>,
    Input(RoleChoice { role }): Input<RoleChoice>,
) -> Result<Json<Membership>> {
    share(&hub, &owner, &username, role, Expected::Either).await
}

async fn share(
    hub: &Hub,
    Owner { project, login, .. }: &Owner,
    username: &str,
    role: Role,
    expected: Expected,
) -> Result<Json<Membership>> {
    let person = users::named(&hub.store, username).await?;
    if login.user.kind == Kind::Student && person != login.user.person {
        // Otherwise a copy of their work, made by hand, would be a way round.
        let other = Account::find(&hub.store, username).await?;
        if !other.is_some_and(|other| other.user.may_teach()) {
            return Err(Error::Forbidden("A student can share a project only with a teacher.".to_owned()));
        }
    }
    change(hub, &login.user, project, &person, Some(role), expected).await?;
    Ok(Json(Membership { person, role }))
}

/// Removes a member. Anyone may remove themselves.
#[utoipa::path(delete, path = "/projects/{project}/members/{username}", responses((status = 204)))]
async fn remove_member(
    State(hub): State<Hub>,
    member: Viewer,
    Path((_, username)): Path<(ProjectId, String)>,
) -> Result<StatusCode> {
    if users::username_key(&username) != users::username_key(&member.login.user.person.username) {
        member.require(Role::Owner)?;
    }
    let person = users::named(&hub.store, &username).await?;
    change(&hub, &member.login.user, &member.project, &person, None, Expected::Either).await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn change(
    hub: &Hub,
    caller: &User,
    project: &ProjectId,
    person: &Person,
    role: Option<Role>,
    expected: Expected,
) -> Result<()> {
    let mut transaction = hub.begin().await?;
    transaction.lock(project, Topic::Members).await?;
    let query = sqlx::query("SELECT 1 FROM members WHERE project_id = $1 AND user_id = $2");
    let is_member = query.bind(project).bind(&person.id).fetch_optional(&mut *transaction).await?.is_some();
    let name = &person.name;
    match (expected, is_member) {
        (Expected::Newcomer, true) => {
            return Err(Error::Conflict(format!("{name} is already a member. Their role has not changed.")));
        }
        (Expected::Member, false) => return Err(Error::Conflict(format!("{name} is no longer a member."))),
        _ => {}
    }
    transaction.set_role(project, &person.id, role).await?;
    let owners = sqlx::query("SELECT 1 FROM members WHERE project_id = $1 AND role = 'owner' LIMIT 1");
    if owners.bind(project).fetch_optional(&mut *transaction).await?.is_none() {
        return Err(Error::Conflict(
            "A project needs an owner. Make someone else an owner first.".to_owned(),
        ));
    }
    storage::pass_on(hub, &mut transaction, project, caller).await?;
    transaction.commit().await
}

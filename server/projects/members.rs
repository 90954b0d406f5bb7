//! Sharing a project.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};
use sqlx::FromRow;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::Routes;
use crate::accounts::users::{self, Account, Kind};
use crate::accounts::{Owner, Viewer};
use crate::platform::error::{Error, Result};
use crate::platform::http::{Input, Path};
use crate::platform::ids::{ProjectId, UserId};
use crate::platform::people::{Person, Role};
use crate::realtime::{Hub, Topic};

pub fn routes() -> Routes {
    Routes::new().routes(routes!(list_members)).routes(routes!(put_member, remove_member))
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

/// Who the project is shared with.
#[utoipa::path(get, path = "/projects/{project}/members", responses((status = 200, body = Vec<Membership>)))]
async fn list_members(State(hub): State<Hub>, member: Viewer) -> Result<Json<Vec<Membership>>> {
    let query = sqlx::query_as(
        "SELECT u.id, u.username, u.name, m.role FROM members m JOIN users u ON u.id = m.user_id
         WHERE m.project_id = $1 ORDER BY u.username_key",
    );
    Ok(Json(query.bind(&member.project).fetch_all(&hub.store.read).await?))
}

/// Adds a member or changes their role. Their open sockets follow at once.
#[utoipa::path(
    put, path = "/projects/{project}/members/{username}",
    request_body = RoleChoice, responses((status = 200, body = Membership)),
)]
async fn put_member(
    State(hub): State<Hub>,
    Owner { project, login, .. }: Owner,
    Path((_, username)): Path<(ProjectId, String)>,
    Input(RoleChoice { role }): Input<RoleChoice>,
) -> Result<Json<Membership>> {
    let person = users::named(&hub.store, &username).await?;
    if login.user.kind == Kind::Student && person != login.user.person {
        // Otherwise a copy of their work, made by hand, would be a way round.
        let other = Account::find(&hub.store, &username).await?;
        if !other.is_some_and(|other| other.user.may_teach()) {
            return Err(Error::Forbidden("A student can share a project only with a teacher.".to_owned()));
        }
    }
    change(&hub, &project, &person.id, Some(role)).await?;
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
    change(&hub, &member.project, &users::named(&hub.store, &username).await?.id, None).await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn change(hub: &Hub, project: &ProjectId, user: &UserId, role: Option<Role>) -> Result<()> {
    let mut transaction = hub.begin().await?;
    transaction.lock(project, Topic::Members).await?;
    transaction.set_role(project, user, role).await?;
    let owners = sqlx::query("SELECT 1 FROM members WHERE project_id = $1 AND role = 'owner' LIMIT 1");
    if owners.bind(project).fetch_optional(&mut *transaction).await?.is_none() {
        return Err(Error::Conflict(
            "A project needs an owner. Make someone else an owner first.".to_owned(),
        ));
    }
    transaction.commit().await
}

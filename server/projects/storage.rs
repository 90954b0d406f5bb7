//! What people see of their storage, and which owner a project is charged to.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use serde::Serialize;
use sqlx::{AssertSqlSafe, FromRow};
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::Routes;
use crate::accounts::users::{Kind, User};
use crate::accounts::{Login, Owner, Viewer};
use crate::platform::error::{Error, Result};
use crate::platform::ids::{ProjectId, UserId};
use crate::platform::quota::{Check, Totals, Usage};
use crate::platform::store::Flag;
use crate::realtime::{Hub, Topic, Transaction};

pub fn routes() -> Routes {
    Routes::new().routes(routes!(get_storage)).routes(routes!(get_project_storage, take_over_project))
}

#[derive(Serialize, ToSchema)]
struct Storage {
    #[serde(flatten)]
    totals: Totals,
    /// All that the caller owns, the biggest first.
    projects: Vec<OwnedProject>,
}

#[derive(Serialize, FromRow, ToSchema)]
struct OwnedProject {
    id: ProjectId,
    name: String,
    bytes: i64,
    #[schema(required)]
    deleted_at: Option<i64>,
    /// The name of the owner that it is charged to, unless that is the caller.
    #[schema(required)]
    payer: Option<String>,
    /// An owner left it to the one that it is charged to. Until they take it over, it can fill only half their quota.
    #[sqlx(try_from = "Flag")]
    inherited: bool,
}

#[derive(Serialize, ToSchema)]
struct ProjectStorage {
    bytes: i64,
    /// While edits cannot be saved for want of storage: why, and what to do.
    #[schema(required)]
    full: Option<String>,
}

/// How much the caller stores, and in which projects.
#[utoipa::path(get, path = "/storage", responses((status = 200, body = Storage)))]
async fn get_storage(State(hub): State<Hub>, login: Login) -> Result<Json<Storage>> {
    let (user, mut reading) = (&login.user.person.id, hub.store.begin_reading().await?);
    let query = sqlx::query_as(AssertSqlSafe(format!("SELECT {} FROM users WHERE id = $2", Totals::COLUMNS)));
    let totals = query.bind(hub.quota.0).bind(user).fetch_one(&mut *reading).await?;
    let query = sqlx::query_as(
        "SELECT p.id, p.name, s.bytes, p.deleted_at, u.name AS payer, s.is_inherited AS inherited
         FROM members m JOIN projects p ON p.id = m.project_id JOIN project_storage s ON s.project_id = p.id
              LEFT JOIN users u ON u.id = s.account_id AND u.id <> $1
         WHERE m.user_id = $1 AND m.role = 'owner' ORDER BY s.bytes DESC, p.sequence",
    );
    Ok(Json(Storage { projects: query.bind(user).fetch_all(&mut *reading).await?, totals }))
}

/// How much the project stores, with its history, and whether there is room for more.
#[utoipa::path(get, path = "/projects/{project}/storage", responses((status = 200, body = ProjectStorage)))]
async fn get_project_storage(State(hub): State<Hub>, member: Viewer) -> Result<Json<ProjectStorage>> {
    let mut connection = hub.store.read.acquire().await?;
    let usage = Usage::of(&mut connection, &member.project).await?;
    let has_room = usage.fits(&mut connection, hub.quota, 1, Check::Strict).await?;
    Ok(Json(ProjectStorage { bytes: usage.project_bytes, full: (!has_room).then(|| usage.explanation()) }))
}

/// Charges the project to the caller from now on. 413 if it does not fit their quota.
#[utoipa::path(put, path = "/projects/{project}/storage", responses((status = 204)))]
async fn take_over_project(State(hub): State<Hub>, owner: Owner) -> Result<StatusCode> {
    let mut transaction = hub.begin().await?;
    transaction.lock(&owner.project, Topic::Members).await?;
    if !is_owner(&mut transaction, &owner.project, owner.id()).await? {
        return Err(Error::Conflict("You are no longer an owner of this project.".to_owned()));
    }
    transaction.charges.transfer(&owner.project, owner.id(), false);
    transaction.commit().await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn is_owner(transaction: &mut Transaction, project: &ProjectId, user: &UserId) -> Result<bool> {
    let query =
        sqlx::query("SELECT 1 FROM members WHERE project_id = $1 AND user_id = $2 AND role = 'owner'");
    Ok(query.bind(project).bind(user).fetch_optional(&mut **transaction).await?.is_some())
}

/// Follows the caller's change to the members of a locked project, which may have left its payer no longer an owner.
pub async fn pass_on(
    hub: &Hub,
    transaction: &mut Transaction,
    project: &ProjectId,
    caller: &User,
) -> Result<()> {
    let usage = Usage::of(transaction, project).await?;
    let Some(payer) = &usage.payer_id else { return Ok(()) };
    if is_owner(transaction, project, payer).await? {
        return Ok(());
    }
    if *payer != caller.person.id && is_owner(transaction, project, &caller.person.id).await? {
        // Being full must not keep an owner from putting someone out.
        transaction.charges.check = Check::Grace;
        transaction.charges.transfer(project, &caller.person.id, false);
        return Ok(());
    }
    let query = sqlx::query_as(
        "SELECT u.id, COALESCE(u.quota, $2) / 2 - COALESCE(a.bytes, 0) AS room
         FROM members m JOIN users u ON u.id = m.user_id LEFT JOIN storage_accounts a ON a.id = u.id
         WHERE m.project_id = $1 AND m.role = 'owner' ORDER BY room DESC, u.id LIMIT 1",
    );
    let (heir, room): (UserId, i64) =
        query.bind(project).bind(hub.quota.0).fetch_one(&mut **transaction).await?;
    // A student could otherwise store more by leaving projects to one teacher after another.
    if room < usage.project_bytes || caller.kind == Kind::Student {
        return Err(Error::Conflict(
            "This project counts towards your storage. Another owner must take it over first, under Storage on their \
             account page."
                .to_owned(),
        ));
    }
    transaction.charges.transfer(project, &heir, true);
    Ok(())
}

//! One-time links that create an account: the first admin's, and those that admins hand out.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use axum_extra::extract::CookieJar;
use serde::{Deserialize, Serialize};
use sqlx::AnyExecutor;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::{Routes, Signup};
use crate::accounts::tokens::{self, Grant};
use crate::accounts::users::{Account, Kind};
use crate::accounts::{Admin, User, sessions};
use crate::folders::examples;
use crate::platform::error::{Error, Result};
use crate::platform::http::Input;
use crate::platform::ids::{ProjectId, hash};
use crate::platform::store::{Store, now};

pub fn routes() -> Routes {
    Routes::new().routes(routes!(create_invite)).routes(routes!(accept_invite))
}

#[derive(Deserialize, ToSchema)]
struct Invitee {
    /// Whether they may create classes.
    teacher: Option<bool>,
}

#[derive(Serialize, ToSchema)]
struct Invite {
    /// The link, without the server's address.
    path: String,
}

#[derive(Deserialize, ToSchema)]
struct Acceptance {
    /// What follows `#` in the link.
    token: String,
    username: String,
    password: String,
    /// The name that others see; the username by default.
    name: Option<String>,
}

#[derive(Serialize, ToSchema)]
struct Welcome {
    user: User,
    /// The new user's starter project.
    project: ProjectId,
}

/// The secret is in the fragment, which browsers do not send, so it stays out of every log.
async fn link(store: &Store, grant: Grant<'_>, page: &str) -> Result<String> {
    tokens::forget_expired(&store.write, None).await?;
    Ok(format!("/{page}#{}", grant.issue(&store.write, "").await?.token))
}

async fn has_admin(database: impl AnyExecutor<'_>) -> Result<bool> {
    Ok(sqlx::query("SELECT 1 FROM users WHERE admin = 1 LIMIT 1").fetch_optional(database).await?.is_some())
}

/// A fresh link for the first admin, if there is none yet. All of them stop working once there is.
pub async fn setup_path(store: &Store) -> Result<Option<String>> {
    match has_admin(&store.read).await? {
        true => Ok(None),
        false => link(store, Grant::Setup, "setup").await.map(Some),
    }
}

/// Creates a link with which one person can make an account within a week.
#[utoipa::path(post, path = "/invites", request_body = Option<Invitee>, responses((status = 201, body = Invite)))]
async fn create_invite(
    State(signup): State<Signup>,
    _: Admin,
    Input(invitee): Input<Invitee>,
) -> Result<(StatusCode, Json<Invite>)> {
    let grant = if invitee.teacher == Some(true) { Grant::TeacherInvite } else { Grant::Invite };
    Ok((StatusCode::CREATED, Json(Invite { path: link(&signup.hub.store, grant, "join").await? })))
}

/// Creates an account and its starter project from a set-up or invitation link, and logs in.
#[utoipa::path(post, path = "/users", request_body = Acceptance, security(), responses((status = 201, body = Welcome)))]
async fn accept_invite(
    State(signup): State<Signup>,
    Input(form): Input<Acceptance>,
) -> Result<(StatusCode, CookieJar, Json<Welcome>)> {
    let spent = || Error::Forbidden("This link has been used, or is too old. Ask for a new one.".to_owned());
    let kind: String = sqlx::query_scalar("SELECT kind FROM tokens WHERE hash = $1 AND expires_at > $2")
        .bind(hash(&form.token))
        .bind(now())
        .fetch_optional(&signup.hub.store.read)
        .await?
        .ok_or_else(spent)?;
    let is_setup = kind == "setup";
    let (grant, kind) = match kind.as_str() {
        "setup" => (Grant::Setup, Kind::Member),
        "teacher_invite" => (Grant::TeacherInvite, Kind::Teacher),
        _ => (Grant::Invite, Kind::Member),
    };
    let account = Account::new(&form.username, form.name.as_deref(), &form.password, is_setup).await?;

    let mut transaction = signup.hub.begin().await?;
    if !grant.spend(&mut *transaction, &form.token).await?
        || (is_setup && has_admin(&mut *transaction).await?)
    {
        return Err(spent());
    }
    let user = account.of_kind(kind).insert(&mut transaction).await?;
    let project = examples::create_starter(&signup.versions, &mut transaction, &user.person.id).await?;
    transaction.commit().await?;
    Ok((
        StatusCode::CREATED,
        sessions::start(&signup.accounts, &user).await?,
        Json(Welcome { user, project }),
    ))
}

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
use crate::accounts::users::{self, Account, Kind};
use crate::accounts::{Admin, User, sessions};
use crate::folders::examples;
use crate::platform::error::{Error, Result};
use crate::platform::http::Input;
use crate::platform::ids::{ProjectId, hash};
use crate::platform::store::{Store, now};

pub fn routes() -> Routes {
    Routes::new().routes(routes!(create_invite)).routes(routes!(check_invite)).routes(routes!(accept_invite))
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
struct InviteToken {
    /// What follows `#` in the link.
    token: String,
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

fn spent() -> Error {
    Error::Forbidden("This link has been used, or is too old. Ask for a new one.".to_owned())
}

/// What a link still grants.
async fn grant_of(store: &Store, token: &str) -> Result<Grant<'static>> {
    let query = sqlx::query_scalar("SELECT kind FROM tokens WHERE hash = $1 AND expires_at > $2");
    let kind: Option<String> = query.bind(hash(token)).bind(now()).fetch_optional(&store.read).await?;
    match kind.as_deref() {
        Some("invite") => Ok(Grant::Invite),
        Some("teacher_invite") => Ok(Grant::TeacherInvite),
        Some("setup") if !has_admin(&store.read).await? => Ok(Grant::Setup),
        _ => Err(spent()),
    }
}

/// Says whether a set-up or invitation link still works, without using it up. 403 if it does not.
#[utoipa::path(post, path = "/invites/check", request_body = InviteToken, security(), responses((status = 204)))]
async fn check_invite(State(signup): State<Signup>, Input(link): Input<InviteToken>) -> Result<StatusCode> {
    grant_of(&signup.hub.store, &link.token).await.map(|_| StatusCode::NO_CONTENT)
}

/// Creates an account and its starter project from a set-up or invitation link, and logs in.
#[utoipa::path(post, path = "/users", request_body = Acceptance, security(), responses((status = 201, body = Welcome)))]
async fn accept_invite(
    State(signup): State<Signup>,
    Input(form): Input<Acceptance>,
) -> Result<(StatusCode, CookieJar, Json<Welcome>)> {
    let grant = grant_of(&signup.hub.store, &form.token).await?;
    let is_setup = matches!(grant, Grant::Setup);
    let kind = if matches!(grant, Grant::TeacherInvite) { Kind::Teacher } else { Kind::Member };
    let account = Account::new(&form.username, form.name.as_deref(), &form.password, is_setup).await?;

    let mut transaction = signup.hub.begin().await?;
    if is_setup {
        users::lock_admins(&mut transaction).await?;
    }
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

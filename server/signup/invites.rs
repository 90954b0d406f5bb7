//! One-time links that create an account: the first admin's, and those that admins hand out.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use axum_extra::extract::CookieJar;
use serde::{Deserialize, Serialize};
use sqlx::{AnyExecutor, FromRow};
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::{Routes, Signup};
use crate::accounts::tokens::{self, Grant, MadeToken};
use crate::accounts::users::{self, Account, Kind};
use crate::accounts::{Admin, Login, User, sessions};
use crate::folders::examples;
use crate::platform::error::{Error, Result};
use crate::platform::http::{Input, Path, clean_name};
use crate::platform::ids::{ProjectId, TokenId, UserId, hash};
use crate::platform::store::{Flag, Store, now};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_invites, create_invite))
        .routes(routes!(revoke_invite))
        .routes(routes!(check_invite))
        .routes(routes!(accept_invite))
}

#[derive(Deserialize, ToSchema)]
struct Invitee {
    /// Whether they may create classes.
    teacher: Option<bool>,
    /// Whom it is for, as the list of invitations shows it.
    name: Option<String>,
}

#[derive(Serialize, FromRow, ToSchema)]
pub struct OpenInvite {
    #[serde(flatten)]
    #[sqlx(flatten)]
    pub token: MadeToken,
    #[sqlx(try_from = "Flag")]
    pub teacher: bool,
    expires_at: i64,
}

impl OpenInvite {
    pub async fn all(store: &Store) -> Result<Vec<Self>> {
        let query = MadeToken::query(
            ", CASE WHEN t.kind = 'teacher_invite' THEN 1 ELSE 0 END AS teacher, t.expires_at",
            "WHERE t.user_id IS NULL AND t.kind IN ('invite', 'teacher_invite') AND t.expires_at > $1
             ORDER BY t.sequence, t.id",
        );
        Ok(sqlx::query_as(query).bind(now()).fetch_all(&store.read).await?)
    }
}

#[derive(Serialize, ToSchema)]
struct Invite {
    id: TokenId,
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
async fn link(store: &Store, grant: Grant<'_>, name: &str, maker: Option<&UserId>) -> Result<Invite> {
    tokens::forget_expired(&store.write, None).await?;
    let page = if matches!(grant, Grant::Setup) { "setup" } else { "join" };
    let issued = grant.issue_by(&store.write, name, maker).await?;
    Ok(Invite { id: issued.details.id, path: format!("/{page}#{}", issued.token) })
}

async fn has_admin(database: impl AnyExecutor<'_>) -> Result<bool> {
    Ok(sqlx::query("SELECT 1 FROM users WHERE admin = 1 LIMIT 1").fetch_optional(database).await?.is_some())
}

/// A fresh link for the first admin, if there is none yet. All of them stop working once there is.
pub async fn setup_path(store: &Store) -> Result<Option<String>> {
    match has_admin(&store.read).await? {
        true => Ok(None),
        false => Ok(Some(link(store, Grant::Setup, "", None).await?.path)),
    }
}

/// Creates a link with which one person can make an account within a week.
#[utoipa::path(post, path = "/invites", request_body = Option<Invitee>, responses((status = 201, body = Invite)))]
async fn create_invite(
    State(signup): State<Signup>,
    _: Admin,
    login: Login,
    Input(invitee): Input<Invitee>,
) -> Result<(StatusCode, Json<Invite>)> {
    let grant = if invitee.teacher == Some(true) { Grant::TeacherInvite } else { Grant::Invite };
    let name = invitee.name.as_deref().filter(|name| !name.trim().is_empty()).map_or(Ok(""), clean_name)?;
    Ok((StatusCode::CREATED, Json(link(&signup.hub.store, grant, name, Some(&login.user.person.id)).await?)))
}

/// The invitations that still work, with the one that ends soonest first. Their links are not kept.
#[utoipa::path(get, path = "/invites", responses((status = 200, body = Vec<OpenInvite>)))]
async fn list_invites(State(signup): State<Signup>, _: Admin) -> Result<Json<Vec<OpenInvite>>> {
    OpenInvite::all(&signup.hub.store).await.map(Json)
}

/// Revokes an invitation. 404 if it has been used meanwhile.
#[utoipa::path(delete, path = "/invites/{invite}", responses((status = 204)))]
async fn revoke_invite(
    State(signup): State<Signup>,
    _: Admin,
    Path(invite): Path<TokenId>,
) -> Result<StatusCode> {
    let query = sqlx::query("DELETE FROM tokens WHERE id = $1 AND kind IN ('invite', 'teacher_invite')");
    match query.bind(invite).execute(&signup.hub.store.write).await?.rows_affected() {
        0 => Err(Error::NotFound("such invitation any more. Someone may have used it".to_owned())),
        _ => Ok(StatusCode::NO_CONTENT),
    }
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
        users::lock_accounts(&mut transaction).await?;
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

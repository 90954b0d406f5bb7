//! Turns a request's cookie or token into who is calling.

use axum::extract::{FromRef, FromRequestParts};
use axum::http::HeaderMap;
use axum::http::header::AUTHORIZATION;
use axum::http::request::Parts;
use axum_extra::extract::CookieJar;
use axum_extra::headers::authorization::Bearer;
use axum_extra::headers::{Authorization, HeaderMapExt};
use sqlx::pool::PoolConnection;
use sqlx::{Any, AnyExecutor, FromRow, Row};

use super::User;
use crate::platform::budget::{self, Party};
use crate::platform::error::{Error, Result};
use crate::platform::http::Edge;
use crate::platform::ids::{ProjectId, TokenId, hash};
use crate::platform::store::now;
use crate::realtime::Hub;

pub const SESSION_COOKIE: &str = "prose_session";
/// Names the user whom a page shows. A browser's windows share one cookie, which may be someone else's by now.
pub(super) const EXPECTED_USER: &str = "prose-user";

const NO_SECRET: Error = Error::Unauthorized("Log in first, or send a token.");

pub enum Caller {
    User(Login),
    /// A game build, which may only fetch this project's compiled output.
    Build {
        project: ProjectId,
        token: TokenId,
    },
}

/// A user, with the session or personal token that they came with.
#[derive(Clone)]
pub struct Login {
    pub user: User,
    pub token: TokenId,
}

pub struct Admin;

impl Caller {
    pub fn into_login(self) -> Result<Login> {
        match self {
            Self::User(login) => Ok(login),
            Self::Build { .. } => Err(Error::BuildToken),
        }
    }
}

pub(super) fn secret(headers: &HeaderMap) -> Option<String> {
    match headers.contains_key(AUTHORIZATION) {
        true => headers.typed_get::<Authorization<Bearer>>().map(|bearer| bearer.token().to_owned()),
        false => CookieJar::from_headers(headers).get(SESSION_COOKIE).map(|cookie| cookie.value().to_owned()),
    }
}

impl Caller {
    /// The connection to `find` them with, once it is their turn.
    pub(super) async fn connect(hub: &Hub, request: &Parts) -> Result<PoolConnection<Any>> {
        let secret = secret(&request.headers).ok_or(NO_SECRET)?;
        Edge::admit(&request.extensions, secret, hub.store.read.acquire()).await
    }

    pub(super) async fn find(database: impl AnyExecutor<'_>, headers: &HeaderMap) -> Result<Self> {
        let secret = secret(headers).ok_or(NO_SECRET)?;
        let row = sqlx::query(
            "SELECT t.id AS token_id, t.project_id, u.id, u.username, u.name, u.admin, u.kind
             FROM tokens t LEFT JOIN users u ON u.id = t.user_id
             WHERE t.hash = $1 AND t.kind IN ('session', 'personal', 'build')
               AND (t.expires_at IS NULL OR t.expires_at > $2) AND COALESCE(u.disabled, 0) = 0",
        )
        .bind(hash(secret))
        .bind(now())
        .fetch_optional(database)
        .await?
        .ok_or(Error::Unauthorized("This login or token is not valid any more. Log in again."))?;
        let token = row.try_get("token_id")?;
        if let Some(project) = row.try_get::<Option<ProjectId>, _>("project_id")? {
            budget::identify(Party::Project(project.clone()));
            return Ok(Self::Build { project, token });
        }
        let user = User::from_row(&row)?;
        budget::identify(Party::User(user.person.id.clone()));
        match headers.get(EXPECTED_USER).is_none_or(|expected| expected == user.person.id.as_ref()) {
            true => Ok(Self::User(Login { user, token })),
            false => Err(Error::Unauthorized("Someone else has logged in here since. Log in again.")),
        }
    }
}

impl<S: Sync> FromRequestParts<S> for Login
where
    Hub: FromRef<S>,
{
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self> {
        let mut connection = Caller::connect(&Hub::from_ref(state), parts).await?;
        Caller::find(&mut *connection, &parts.headers).await?.into_login()
    }
}

impl<S: Sync> FromRequestParts<S> for Admin
where
    Hub: FromRef<S>,
{
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self> {
        match Login::from_request_parts(parts, state).await?.user.admin {
            true => Ok(Self),
            false => Err(Error::Forbidden("Only an admin can do this.".to_owned())),
        }
    }
}

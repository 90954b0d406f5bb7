//! Logging in and out, and changing one's name or password.

use std::net::SocketAddr;
use std::time::Instant;

use axum::Json;
use axum::extract::{ConnectInfo, State};
use axum::http::StatusCode;
use axum_extra::extract::CookieJar;
use axum_extra::extract::cookie::{Cookie, SameSite};
use serde::Deserialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::throttle::Guesser;
use super::tokens::{self, Grant};
use super::users::{self, Account, Kind};
use super::{Accounts, Login, Routes, SESSION_COOKIE, User, passwords};
use crate::platform::error::{Error, Result};
use crate::platform::http::{Input, Name};
use crate::realtime::{Close, Sockets};

const WRONG_CREDENTIALS: Error = Error::Unauthorized("The username or the password is wrong.");

pub fn routes() -> Routes {
    Routes::new().routes(routes!(get_session, change_name, log_in, log_out)).routes(routes!(change_password))
}

#[derive(Deserialize, ToSchema)]
struct Credentials {
    username: String,
    password: String,
}

#[derive(Deserialize, ToSchema)]
struct PasswordChange {
    current: String,
    new: String,
}

/// Who is logged in.
#[utoipa::path(get, path = "/session", responses((status = 200, body = User)))]
async fn get_session(login: Login) -> Json<User> {
    Json(login.user)
}

/// Changes the name that others see. A student's is changed by their teacher.
#[utoipa::path(patch, path = "/session", request_body = Name, responses((status = 200, body = User)))]
async fn change_name(
    State(accounts): State<Accounts>,
    Login { mut user, .. }: Login,
    Input(Name { name }): Input<Name>,
) -> Result<Json<User>> {
    // Marks and the wall go by name, so a student must not be able to pass for a classmate.
    if user.kind == Kind::Student {
        return Err(Error::Forbidden("Ask your teacher to change your name.".to_owned()));
    }
    let mut transaction = accounts.hub.begin().await?;
    users::rename(&mut transaction, &user.person.id, &name).await?;
    transaction.commit().await?;
    user.person.name = name.trim().to_owned();
    Ok(Json(user))
}

/// Logs in, and sets the session cookie.
#[utoipa::path(post, path = "/session", request_body = Credentials, security(), responses((status = 200, body = User)))]
async fn log_in(
    State(accounts): State<Accounts>,
    ConnectInfo(address): ConnectInfo<SocketAddr>,
    Input(credentials): Input<Credentials>,
) -> Result<(CookieJar, Json<User>)> {
    let account = authenticate(&accounts, address, &credentials.username, &credentials.password).await?;
    let Account { user, password_hash } = account.ok_or(WRONG_CREDENTIALS)?;
    Ok((start_with(&accounts, &user, Some(&password_hash)).await?, Json(user)))
}

/// Logs out, and closes the session's sockets.
#[utoipa::path(delete, path = "/session", responses((status = 204)))]
async fn log_out(
    State(accounts): State<Accounts>,
    login: Login,
    cookies: CookieJar,
) -> Result<(StatusCode, CookieJar)> {
    tokens::revoke(&accounts.hub, &login.token).await?;
    Ok((StatusCode::NO_CONTENT, cookies.remove(Cookie::build(SESSION_COOKIE).path("/"))))
}

/// Changes the caller's password, and ends their other sessions.
#[utoipa::path(put, path = "/password", request_body = PasswordChange, responses((status = 204)))]
async fn change_password(
    State(accounts): State<Accounts>,
    ConnectInfo(address): ConnectInfo<SocketAddr>,
    login: Login,
    Input(change): Input<PasswordChange>,
) -> Result<StatusCode> {
    let person = &login.user.person;
    let wrong = || Error::Invalid("The current password is wrong.".to_owned());
    let account =
        authenticate(&accounts, address, &person.username, &change.current).await?.ok_or_else(wrong)?;
    let password_hash = passwords::hash(&change.new).await?;
    let mut transaction = accounts.hub.begin().await?;
    if users::lock(&mut transaction, &person.id).await? != account.password_hash {
        return Err(wrong());
    }
    let query = sqlx::query("UPDATE users SET password_hash = $1 WHERE id = $2");
    query.bind(password_hash).bind(&person.id).execute(&mut *transaction).await?;
    let query = sqlx::query_scalar(
        "DELETE FROM tokens WHERE user_id = $1 AND kind = 'session' AND id <> $2 RETURNING id",
    );
    for session in query.bind(&person.id).bind(&login.token).fetch_all(&mut *transaction).await? {
        transaction.close(Sockets::OfToken(session), Close::LoggedOut);
    }
    transaction.commit().await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn authenticate(
    accounts: &Accounts,
    address: SocketAddr,
    username: &str,
    password: &str,
) -> Result<Option<Account>> {
    let account = Account::find(&accounts.hub.store, username).await?;
    let guesser = Guesser::new(address.ip(), username);
    // Checked after the wait, so that guesses sent all at once are still counted one by one.
    let hasher = passwords::acquire_hasher().await;
    accounts.throttle.check(&guesser, Instant::now())?;
    let is_right = hasher.verify(password, account.as_ref().map(|account| account.password_hash.as_str()));
    if !is_right {
        tracing::info!(address = %address.ip(), "wrong username or password");
    }
    accounts.throttle.record(guesser, is_right, Instant::now());
    Ok(account.filter(|_| is_right))
}

/// The cookie has no expiry date, so closing the browser of a shared computer logs the user out.
pub async fn start(accounts: &Accounts, user: &User) -> Result<CookieJar> {
    start_with(accounts, user, None).await
}

/// `verified` is the hash of the password that they logged in with, which may have been replaced since.
async fn start_with(accounts: &Accounts, user: &User, verified: Option<&str>) -> Result<CookieJar> {
    let mut transaction = accounts.hub.begin().await?;
    let password_hash = users::lock(&mut transaction, &user.person.id).await?;
    if verified.is_some_and(|verified| verified != password_hash) {
        return Err(WRONG_CREDENTIALS);
    }
    tokens::forget_expired(&mut *transaction, Some(&user.person.id)).await?;
    tokens::end_oldest_sessions(&mut transaction, &user.person.id).await?;
    let session = Grant::Session(&user.person.id).issue(&mut *transaction, "").await?;
    transaction.commit().await?;
    Ok(CookieJar::new().add(cookie(accounts, SESSION_COOKIE, session.token)))
}

pub fn cookie(accounts: &Accounts, name: &'static str, value: String) -> Cookie<'static> {
    let cookie = Cookie::build((name, value)).path("/").http_only(true).same_site(SameSite::Lax);
    cookie.secure(accounts.site.is_secure()).build()
}

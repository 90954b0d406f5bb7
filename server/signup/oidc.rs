//! Signing in through the provider. An identity is tied to an account by its subject alone, never by a matching
//! name or email address, which someone else could choose.

use anyhow::Context;
use axum::extract::State;
use axum::response::Redirect;
use axum_extra::extract::CookieJar;
use axum_extra::extract::cookie::Cookie;
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use serde::{Deserialize, Serialize};
use sqlx::AnyConnection;
use utoipa::IntoParams;
use utoipa_axum::routes;

use super::admission::NotAdmitted;
use super::provider::{Callback, Challenge, Identity, Provider, ProviderRefusal};
use super::{Routes, Signup};
use crate::accounts::users::{Account, clean_username};
use crate::accounts::{Login, User, sessions};
use crate::folders::examples;
use crate::platform::blocking;
use crate::platform::error::{Error, Result};
use crate::platform::http::{Query, clean_name};
use crate::platform::ids::{UserId, random_text};

const COOKIE: &str = "prose_sign_in";
const REFUSAL_COOKIE: &str = "prose_sign_in_refusal";

pub fn routes() -> Routes {
    Routes::new().routes(routes!(start_sign_in)).routes(routes!(finish_sign_in))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Start {
    /// The page of this server to land on.
    next: Option<String>,
    /// Tie the identity to the account that is logged in.
    connect: Option<bool>,
}

#[derive(Serialize, Deserialize)]
struct Attempt {
    challenge: Challenge,
    next: String,
    connect: Option<UserId>,
}

fn provider(signup: &Signup) -> Result<&Provider> {
    signup.provider.as_deref().ok_or_else(|| Error::NotFound("sign-in provider on this server".to_owned()))
}

fn callback_url(signup: &Signup) -> String {
    format!("{}/api/v1/oidc/callback", signup.accounts.site.url())
}

/// The page says each code in its own words. The provider's words go in a cookie, where a link cannot put any.
fn refusal(signup: &Signup, error: Error) -> (CookieJar, Redirect) {
    let (code, words) = match &error {
        Error::Forbidden(_) => ("unknown", None),
        Error::Unauthorized(_) => ("disabled", None),
        Error::Conflict(_) => ("taken", None),
        Error::Internal(cause) => match cause.downcast_ref() {
            Some(ProviderRefusal(words)) => ("refused", Some(words.clone())),
            None => ("failed", None),
        },
        _ => ("failed", None),
    };
    tracing::warn!("a sign-in failed: {error:#}");
    let cookies = words.into_iter().fold(CookieJar::new(), |cookies, words| {
        let cookie = Cookie::build(sessions::cookie(&signup.accounts, REFUSAL_COOKIE, words));
        cookies.add(cookie.http_only(false).max_age(time::Duration::minutes(1)))
    });
    (cookies, Redirect::to(&format!("/?sign_in_error={code}")))
}

/// Sends the browser to the provider.
#[utoipa::path(get, path = "/oidc/start", params(Start), security(), responses((status = 303)))]
async fn start_sign_in(
    State(signup): State<Signup>,
    login: Result<Login>,
    Query(start): Query<Start>,
) -> Result<(CookieJar, Redirect)> {
    let provider = provider(&signup)?;
    let connect = if start.connect == Some(true) { Some(login?.user.person.id) } else { None };
    let (url, challenge) = match blocking(|| provider.start(callback_url(&signup))) {
        Ok(started) => started,
        Err(error) => return Ok(refusal(&signup, error.into())),
    };
    let attempt = Attempt { challenge, next: start.next.unwrap_or_default(), connect };
    let cookie = sessions::cookie(
        &signup.accounts,
        COOKIE,
        BASE64_URL_SAFE_NO_PAD.encode(serde_json::to_vec(&attempt)?),
    );
    Ok((CookieJar::new().add(cookie), Redirect::to(&url)))
}

/// Where the provider sends the browser back to.
#[utoipa::path(get, path = "/oidc/callback", params(Callback), security(), responses((status = 303)))]
async fn finish_sign_in(
    State(signup): State<Signup>,
    login: Result<Login>,
    cookies: CookieJar,
    Query(callback): Query<Callback>,
) -> Result<(CookieJar, CookieJar, Redirect)> {
    let provider = provider(&signup)?;
    let finish = async {
        let cookie = cookies.get(COOKIE).context("the browser has no sign-in under way")?;
        let attempt =
            BASE64_URL_SAFE_NO_PAD.decode(cookie.value()).context("the sign-in cookie is damaged")?;
        let Attempt { challenge, next, connect } = serde_json::from_slice(&attempt)?;
        let identity = blocking(|| provider.finish(callback_url(&signup), challenge, callback))?;
        let session = match connect {
            Some(user) => {
                login
                    .ok()
                    .filter(|login| login.user.person.id == user)
                    .context("someone else is logged in now")?;
                tie(&mut *signup.hub.store.write.acquire().await?, provider, &identity, &user, true).await?;
                CookieJar::new()
            }
            None => {
                sessions::start(&signup.accounts, &find_or_create(&signup, provider, &identity).await?)
                    .await?
            }
        };
        let is_own_page = next.starts_with('/') && next.bytes().all(|byte| byte.is_ascii_graphic());
        // With the origin before it, `//elsewhere` is a path too.
        Ok((
            session,
            Redirect::to(&format!("{}{}", signup.accounts.site.url(), if is_own_page { &next } else { "/" })),
        ))
    };
    let (session, redirect) = finish.await.unwrap_or_else(|error| refusal(&signup, error));
    Ok((cookies.remove(Cookie::build(COOKIE).path("/")), session, redirect))
}

async fn find_or_create(signup: &Signup, provider: &Provider, identity: &Identity) -> Result<User> {
    let query = sqlx::query_as(
        "SELECT u.id, u.username, u.name, u.admin, u.kind FROM identities i JOIN users u ON u.id = i.user_id
         WHERE i.issuer = $1 AND i.subject = $2",
    );
    let query = query.bind(&provider.issuer).bind(&identity.subject);
    let known: Option<User> = query.fetch_optional(&signup.hub.store.read).await?;
    if let Some(user) = known {
        if let Err(why @ NotAdmitted::Personal(_)) = &identity.admission {
            tracing::info!(username = user.person.username, "an existing account signs in, although {why}");
        }
        return Ok(user);
    }
    if let Err(why) = &identity.admission {
        return Err(Error::Forbidden(format!("{:?} is not admitted: {why}", identity.subject)));
    }
    let wanted = identity.username.as_deref().and_then(|name| clean_username(name.split('@').next()?).ok());
    let mut username = wanted.unwrap_or("user").to_owned();
    while Account::find(&signup.hub.store, &username).await?.is_some() {
        username = format!("{:.30}{}", wanted.unwrap_or("user"), rand::random_range(100..100_000));
    }
    let name = identity.name.as_deref().and_then(|name| clean_name(name).ok());
    let account = Account::new(&username, name, &random_text(40), false).await?;
    let mut transaction = signup.hub.begin().await?;
    let user = account.insert(&mut transaction).await?;
    tie(&mut transaction, provider, identity, &user.person.id, false).await?;
    examples::create_starter(&signup.versions, &mut transaction, &user.person.id).await?;
    transaction.commit().await?;
    Ok(user)
}

async fn tie(
    connection: &mut AnyConnection,
    provider: &Provider,
    identity: &Identity,
    user: &UserId,
    is_connected_later: bool,
) -> Result<()> {
    let query = sqlx::query(
        "INSERT INTO identities (issuer, subject, user_id, connected) VALUES ($1, $2, $3, $4)
         ON CONFLICT (issuer, subject) DO UPDATE SET user_id = $3 WHERE identities.user_id = $3",
    );
    match query
        .bind(&provider.issuer)
        .bind(&identity.subject)
        .bind(user)
        .bind(i64::from(is_connected_later))
        .execute(connection)
        .await?
        .rows_affected()
    {
        0 => Err(Error::Conflict("This identity belongs to another account.".to_owned())),
        _ => Ok(()),
    }
}

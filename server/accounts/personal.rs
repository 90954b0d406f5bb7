//! Personal tokens, with which programs act as their user.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use utoipa_axum::routes;

use super::tokens::{Grant, NewToken, Token};
use super::{Login, Routes, users};
use crate::platform::error::{Error, Result};
use crate::platform::http::{Input, Name, Path, clean_name};
use crate::platform::ids::TokenId;
use crate::realtime::Hub;

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_personal_tokens, create_personal_token))
        .routes(routes!(revoke_personal_token))
}

/// The caller's personal tokens.
#[utoipa::path(get, path = "/tokens", responses((status = 200, body = Vec<Token>)))]
async fn list_personal_tokens(State(hub): State<Hub>, login: Login) -> Result<Json<Vec<Token>>> {
    Ok(Json(Grant::Personal(&login.user.person.id).list(&hub.store.read).await?))
}

/// Creates a personal token.
#[utoipa::path(post, path = "/tokens", request_body = Name, responses((status = 201, body = NewToken)))]
async fn create_personal_token(
    State(hub): State<Hub>,
    login: Login,
    Input(Name { name }): Input<Name>,
) -> Result<(StatusCode, Json<NewToken>)> {
    let (grant, mut transaction) = (Grant::Personal(&login.user.person.id), hub.begin().await?);
    users::lock(&mut transaction, &login.user.person.id).await?;
    let own = sqlx::query("SELECT 1 FROM tokens WHERE id = $1").bind(&login.token);
    own.fetch_optional(&mut *transaction).await?.ok_or(Error::Unauthorized("This login has just ended."))?;
    grant.require_room(&mut *transaction).await?;
    let token = grant.issue(&mut *transaction, clean_name(&name)?).await?;
    transaction.commit().await?;
    Ok((StatusCode::CREATED, Json(token)))
}

/// Revokes a personal token.
#[utoipa::path(delete, path = "/tokens/{token}", responses((status = 204)))]
async fn revoke_personal_token(
    State(hub): State<Hub>,
    login: Login,
    Path(id): Path<TokenId>,
) -> Result<StatusCode> {
    Grant::Personal(&login.user.person.id).revoke(&hub, &id).await?;
    Ok(StatusCode::NO_CONTENT)
}

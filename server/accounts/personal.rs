//! Personal tokens, with which programs act as their user.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use utoipa_axum::routes;

use super::tokens::{Grant, NewToken, Token};
use super::{Login, Routes};
use crate::platform::error::Result;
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
    let token = Grant::Personal(&login.user.person.id).issue(&hub.store.write, clean_name(&name)?).await?;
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

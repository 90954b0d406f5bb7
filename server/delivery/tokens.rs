//! Build tokens, which can only fetch one project's compiled output.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use utoipa_axum::routes;

use super::Routes;
use crate::accounts::Editor;
use crate::accounts::tokens::{Grant, NewToken, Token};
use crate::platform::error::{Error, Result};
use crate::platform::http::{Input, Name, Path, clean_name};
use crate::platform::ids::{ProjectId, TokenId};
use crate::projects;
use crate::realtime::{Hub, Topic};

pub fn routes() -> Routes {
    Routes::new().routes(routes!(list_build_tokens, create_build_token)).routes(routes!(revoke_build_token))
}

/// The project's build tokens.
#[utoipa::path(get, path = "/projects/{project}/tokens", responses((status = 200, body = Vec<Token>)))]
async fn list_build_tokens(State(hub): State<Hub>, editor: Editor) -> Result<Json<Vec<Token>>> {
    Ok(Json(Grant::Build(&editor.project).list(&hub.store.read).await?))
}

/// Creates a build token.
#[utoipa::path(post, path = "/projects/{project}/tokens", request_body = Name, responses((status = 201, body = NewToken)))]
async fn create_build_token(
    State(hub): State<Hub>,
    editor: Editor,
    Input(Name { name }): Input<Name>,
) -> Result<(StatusCode, Json<NewToken>)> {
    if projects::assignment_of(&hub.store.read, &editor.project).await?.is_some() {
        return Err(Error::Forbidden(
            "A class’s work has no build tokens, which could be passed around.".to_owned(),
        ));
    }
    let (grant, mut transaction) = (Grant::Build(&editor.project), hub.begin().await?);
    transaction.lock(&editor.project, Topic::Releases).await?;
    grant.require_room(&mut *transaction).await?;
    let token = grant.issue(&mut *transaction, clean_name(&name)?).await?;
    transaction.commit().await?;
    Ok((StatusCode::CREATED, Json(token)))
}

/// Revokes a build token.
#[utoipa::path(delete, path = "/projects/{project}/tokens/{token}", responses((status = 204)))]
async fn revoke_build_token(
    State(hub): State<Hub>,
    _: Editor,
    Path((project, token)): Path<(ProjectId, TokenId)>,
) -> Result<StatusCode> {
    Grant::Build(&project).revoke(&hub, &token).await?;
    Ok(StatusCode::NO_CONTENT)
}

//! Build tokens, which can only fetch one project's compiled output.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use serde::Serialize;
use sqlx::FromRow;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::Routes;
use crate::accounts::tokens::{self, Grant, MadeToken, NewToken};
use crate::accounts::{Admin, Editor, Login};
use crate::platform::error::{Error, Result};
use crate::platform::http::{Input, Name, Path, clean_name};
use crate::platform::ids::{ProjectId, TokenId};
use crate::platform::store::Store;
use crate::projects;
use crate::realtime::{Hub, Topic};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_build_tokens, create_build_token))
        .routes(routes!(revoke_build_token))
        .routes(routes!(list_all_build_tokens))
        .routes(routes!(revoke_any_build_token))
}

#[derive(Serialize, FromRow, ToSchema)]
pub struct BuildToken {
    #[serde(flatten)]
    #[sqlx(flatten)]
    pub token: MadeToken,
    pub project_name: String,
}

impl BuildToken {
    pub async fn all(store: &Store) -> Result<Vec<Self>> {
        let query = MadeToken::query(
            ", p.name AS project_name",
            "JOIN projects p ON p.id = t.project_id
             WHERE EXISTS (SELECT 1 FROM members WHERE project_id = p.id) ORDER BY p.name, p.id, t.sequence",
        );
        Ok(sqlx::query_as(query).fetch_all(&store.read).await?)
    }
}

/// Every project's build tokens, for an admin.
#[utoipa::path(get, path = "/build-tokens", responses((status = 200, body = Vec<BuildToken>)))]
async fn list_all_build_tokens(State(hub): State<Hub>, _: Admin) -> Result<Json<Vec<BuildToken>>> {
    BuildToken::all(&hub.store).await.map(Json)
}

/// Revokes any project's build token, for an admin.
#[utoipa::path(delete, path = "/build-tokens/{token}", responses((status = 204)))]
async fn revoke_any_build_token(
    State(hub): State<Hub>,
    _: Admin,
    login: Login,
    Path(token): Path<TokenId>,
) -> Result<StatusCode> {
    let query = sqlx::query("SELECT 1 FROM tokens WHERE id = $1 AND kind = 'build'").bind(&token);
    query.fetch_optional(&hub.store.read).await?.ok_or_else(|| Error::NotFound("such token".to_owned()))?;
    tokens::revoke(&hub, &token).await?;
    tracing::info!(by = %login.user.person.id, %token, "build token revoked");
    Ok(StatusCode::NO_CONTENT)
}

/// The project's build tokens, with who made each.
#[utoipa::path(get, path = "/projects/{project}/tokens", responses((status = 200, body = Vec<MadeToken>)))]
async fn list_build_tokens(State(hub): State<Hub>, editor: Editor) -> Result<Json<Vec<MadeToken>>> {
    let query = sqlx::query_as(MadeToken::query("", "WHERE t.project_id = $1 ORDER BY t.sequence, t.id"));
    Ok(Json(query.bind(&editor.project).fetch_all(&hub.store.read).await?))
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
    let token = grant.issue_by(&mut *transaction, clean_name(&name)?, Some(editor.id())).await?;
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

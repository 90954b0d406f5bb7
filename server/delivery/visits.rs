//! What a play link gives to people with no account. Every request is authorised by the database, so a link that has
//! been revoked gives nothing more, on any node.

use std::sync::Arc;

use axum::extract::{FromRequestParts, State};
use axum::http::request::Parts;
use axum::http::{HeaderMap, HeaderName, HeaderValue, header};
use axum::response::Response;
use prose_stage::run::Playable;
use serde::Deserialize;
use sqlx::FromRow;
use tower_http::set_header::SetResponseHeaderLayer;
use utoipa_axum::routes;

use super::{Delivery, Game, GameUpload, Routes, Which};
use crate::platform::budget::{self, Party};
use crate::platform::coalescing::Coalescer;
use crate::platform::error::{Error, Result};
use crate::platform::http::{Download, Edge, JSON, Path, Query};
use crate::platform::ids::{PlayLinkId, ProjectId, Version};
use crate::projects::uploads::{self, Form};

pub fn routes() -> Routes {
    let always = |name, value| SetResponseHeaderLayer::overriding(name, HeaderValue::from_static(value));
    Routes::new().routes(routes!(get_linked_game)).routes(routes!(get_linked_upload)).layer((
        // The page has no origin when another site puts it in a sandboxed frame. No cookie counts here.
        always(header::ACCESS_CONTROL_ALLOW_ORIGIN, "*"),
        always(HeaderName::from_static("x-robots-tag"), "noindex"),
    ))
}

/// Visitors come in crowds to one link, so their checks are shared.
pub type Checks = Coalescer<PlayLinkId, Option<Destination>>;

/// Where a link that is on leads.
#[derive(Clone, FromRow)]
pub struct Destination {
    project_id: ProjectId,
    version: Version,
    channel: String,
}

/// The game behind the path's `{link}`.
struct Linked(Arc<Game>);

impl FromRequestParts<Delivery> for Linked {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, delivery: &Delivery) -> Result<Self> {
        #[derive(Deserialize)]
        struct Target {
            link: PlayLinkId,
        }

        let Path(Target { link }) = Path::from_request_parts(parts, delivery).await?;
        let check = async {
            let connecting = delivery.hub.store.read.acquire();
            let mut connection = Edge::admit(&parts.extensions, link.to_string(), connecting).await?;
            let query = sqlx::query_as(
                "SELECT l.project_id, p.version, l.channel FROM open_play_links l JOIN projects p ON p.id = l.project_id
                 WHERE l.id = $1",
            );
            Ok(query.bind(&link).fetch_optional(&mut *connection).await?)
        };
        // The same whether it is off, has been revoked or never was.
        let closed = || Error::NotFound("game at this link, or it is no longer shared".to_owned());
        let Destination { project_id, version, channel } =
            delivery.visits.ask(&link, check).await?.ok_or_else(closed)?;
        budget::identify(Party::Project(project_id.clone()));
        match Game::find(delivery, &project_id, version, &Which::channel(channel)).await {
            Ok(game) => Ok(Self(game)),
            // These name channels, scripts, errors, or whose storage is full.
            Err(Error::NotFound(_)) => Err(closed()),
            Err(Error::Conflict(_) | Error::ProjectHasErrors { .. } | Error::OverLimit(_)) => {
                Err(Error::Conflict("This game cannot be played right now. Try again later.".to_owned()))
            }
            Err(other) => Err(other),
        }
    }
}

/// The game that a play link's channel has now, without comments.
#[utoipa::path(
    get, path = "/play-links/{link}/game", security(), responses((status = 200, body = Playable), (status = 304)),
)]
async fn get_linked_game(Linked(game): Linked, request: HeaderMap) -> Response {
    game.playable.respond(&request, JSON, false)
}

/// An image or a sound of a play link's game. An image always comes as its rendition, without metadata.
#[utoipa::path(
    get, path = "/play-links/{link}/game/uploads/{shelf}/{upload}", params(Form), security(),
    responses((status = 200, body = String, content_type = "application/octet-stream"), (status = 304)),
)]
async fn get_linked_upload(
    State(delivery): State<Delivery>,
    Linked(game): Linked,
    Path((_, shelf, id)): Path<(PlayLinkId, String, String)>,
    Query(form): Query<Form>,
    download: Download,
) -> Result<Response> {
    let GameUpload { shelf, file, .. } = game.upload(&shelf, &id)?;
    uploads::respond_to_visitor(&delivery.hub.store, *shelf, file, form, &download).await
}

//! Exporting a project's game from the studio.

use anyhow::Context;
use axum::extract::State;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use sha2::{Digest, Sha256};
use utoipa::IntoParams;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::Exports;
use super::page::{Format, GameFile, Sink};
use crate::accounts::Viewer;
use crate::delivery::{Game, GameUpload, Which};
use crate::platform::blobs;
use crate::platform::budget::{self, cost};
use crate::platform::error::Result;
use crate::platform::http::{Download, Query, attachment};
use crate::platform::ids::finish_hash;
use crate::platform::spool::SpoolWriter;

pub fn routes() -> OpenApiRouter<Exports> {
    OpenApiRouter::new().routes(routes!(export_game))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
// A misspelt `release` must not give the game as it is now.
#[serde(deny_unknown_fields)]
struct Wanted {
    /// By default `html`.
    #[param(inline)]
    format: Option<Format>,
    /// By default, the project as it is now.
    release: Option<i64>,
}

/// The file is spooled whole first, so that it has an ETag and a length, and a failure has a status.
struct Spooling {
    spool: SpoolWriter,
    digest: Sha256,
}

impl Sink for Spooling {
    async fn put(&mut self, bytes: &[u8]) -> Result<()> {
        self.digest.update(bytes);
        self.spool.write(bytes).await
    }
}

/// The game as one page that plays with no server, or as a zip of that. 409 while the project has errors.
#[utoipa::path(
    get, path = "/projects/{project}/export", params(Wanted),
    responses((status = 200, body = String, content_type = "application/octet-stream"), (status = 304)),
)]
async fn export_game(
    State(Exports { hub, builds, delivery, pages }): State<Exports>,
    member: Viewer,
    Query(Wanted { format, release }): Query<Wanted>,
    download: Download,
) -> Result<Response> {
    let (build, format) = (builds.of(&member).await?, format.unwrap_or_default());
    if release.is_none() && build.broken > 0 {
        return Err(build.refusal(|name| format!("“{name}” has errors. Mend them, then export the game.")));
    }
    let game =
        Game::find(&delivery, &member.project, member.version, &Which { channel: None, release }).await?;
    let title = build.snapshot.catalog.project_name();
    let sink = Spooling { spool: download.spools().writer(0).await?, digest: Sha256::new() };
    let mut file = GameFile::begin(sink, format, &pages.player().await?, title, &game.playable.plain).await?;
    for GameUpload { shelf, id, file: stored } in &game.uploads {
        let (extension, media_type) =
            stored.upload_format().context("a stored upload has no known extension")?;
        budget::need(cost::of_copies(stored.bytes as usize)).await?;
        let bytes = blobs::read(&hub.store, stored.tag()).await?;
        file.add(&format!("{}/{id}.{extension}", shelf.as_str()), *shelf, media_type, bytes).await?;
    }
    let Spooling { spool, digest } = file.finish().await?;
    let response = download.respond(&finish_hash(digest), "application/octet-stream", spool.finish().await?);
    let inert = (header::CONTENT_SECURITY_POLICY, "sandbox; default-src 'none'".to_owned());
    Ok(([attachment(title, "game", format.extension()), inert], response).into_response())
}

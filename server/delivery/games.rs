//! A channel or a release as a game that a browser can play.

use std::sync::Arc;

use anyhow::Context;
use axum::extract::State;
use axum::http::HeaderMap;
use axum::response::Response;
use prose_lang::Bundle;
use prose_lang::layout::AssetKind;
use prose_stage::run::{Playable, UploadEntry};
use utoipa_axum::routes;

use super::bundles::{Found, Which};
use super::{Delivery, Routes};
use crate::accounts::Viewer;
use crate::analysis::references::missing_uploads;
use crate::build::Packed;
use crate::platform::blocking;
use crate::platform::budget::{self, cost};
use crate::platform::cache::SizedCache;
use crate::platform::error::{Error, Result};
use crate::platform::http::{Download, JSON, Path, Query};
use crate::platform::ids::{ProjectId, Version};
use crate::projects::uploads::{self, Form};
use crate::versions::File;

/// About what a `GameUpload` takes.
const UPLOAD_BYTES: usize = 256;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(get_game)).routes(routes!(get_released_upload))
}

/// Those that were asked for lately, by the tag of their bundle and the version of their uploads.
pub type Games = SizedCache<(ProjectId, String, Version), Arc<Game>>;

pub struct Game {
    /// A `Playable`, as JSON.
    pub playable: Packed,
    pub uploads: Vec<GameUpload>,
}

pub struct GameUpload {
    pub shelf: AssetKind,
    pub id: String,
    pub file: File,
}

impl Game {
    /// `version` is the one that the project had when the request came.
    pub async fn find(
        delivery: &Delivery,
        project: &ProjectId,
        version: Version,
        which: &Which,
    ) -> Result<Arc<Self>> {
        let Found { packed, version: made_at, release, .. } = which.find(delivery, project, version).await?;
        let made_at = made_at.ok_or_else(|| without_scenes(release))?;
        // A picture that is deleted must leave `live` at once, even while errors hold its scripts back.
        let version = if release.is_some() { made_at } else { version };
        let key = (project.clone(), packed.tag.clone(), version);
        if let Some((game, _)) = delivery.games.get(&key) {
            return Ok(game);
        }
        budget::need(2 * cost::of_copies(packed.plain.len())).await?;
        let make = async {
            let snapshot = delivery.builds.versions.at(project, version).await?;
            let bundle = blocking(|| Bundle::parse(&packed.plain)).context("a stored bundle is damaged")?;
            // A file may have outlived its entry, and is then no part of the game.
            let listed = snapshot
                .catalog
                .uploads()
                .filter(|(shelf, id, _)| bundle.data.name_of(shelf.list().0, id).is_some());
            let uploads: Vec<_> = listed
                .map(|(shelf, id, file)| GameUpload { shelf, id: id.into(), file: file.clone() })
                .collect();
            let entries = uploads.iter().map(GameUpload::entry).collect();
            let missing_uploads = missing_uploads(&snapshot).await?;
            let game =
                blocking(|| Playable::of_bundle(bundle, entries)).ok_or_else(|| without_scenes(release))?;
            let playable =
                Packed::of(blocking(|| serde_json::to_string(&Playable { missing_uploads, ..game }))?);
            let size = playable.plain.len() + playable.gzip.len() + uploads.len() * UPLOAD_BYTES;
            Ok::<_, Error>((Arc::new(Self { playable, uploads }), size))
        };
        Ok(delivery.games.get_or_insert_async(&key, make).await?.0)
    }

    pub(super) fn upload(&self, shelf: &str, id: &str) -> Result<&GameUpload> {
        let found = self.uploads.iter().find(|upload| upload.shelf.as_str() == shelf && upload.id == id);
        found.ok_or_else(uploads::missing)
    }
}

impl GameUpload {
    fn entry(&self) -> UploadEntry {
        UploadEntry { shelf: self.shelf, id: self.id.clone(), tag: self.file.tag().to_owned() }
    }
}

fn without_scenes(release: Option<i64>) -> Error {
    Error::Conflict(match release {
        Some(number) => format!(
            "Release {number} cannot be played, because it was made before releases kept their scenes. Make a new release."
        ),
        None => {
            "The last version without errors is from before scenes were kept with it. Mend the errors first."
                .to_owned()
        }
    })
}

/// A channel or a release, for the pages to play. 409 for a release of 0.1.0, which has no scenes.
#[utoipa::path(
    get, path = "/projects/{project}/game", params(Which), responses((status = 200, body = Playable), (status = 304)),
)]
async fn get_game(
    State(delivery): State<Delivery>,
    member: Viewer,
    Query(which): Query<Which>,
    request: HeaderMap,
) -> Result<Response> {
    let game = Game::find(&delivery, &member.project, member.version, &which).await?;
    Ok(game.playable.respond(&request, JSON, false))
}

/// An uploaded file as a release has it, whatever has become of it since.
#[utoipa::path(
    get, path = "/projects/{project}/releases/{release}/uploads/{shelf}/{upload}", params(Form),
    responses((status = 200, body = String, content_type = "application/octet-stream"), (status = 304)),
)]
async fn get_released_upload(
    State(delivery): State<Delivery>,
    member: Viewer,
    Path((_, release, shelf, id)): Path<(ProjectId, i64, String, String)>,
    Query(form): Query<Form>,
    download: Download,
) -> Result<Response> {
    let which = Which { channel: None, release: Some(release) };
    let game = Game::find(&delivery, &member.project, member.version, &which).await?;
    let GameUpload { shelf, file, .. } = game.upload(&shelf, &id)?;
    uploads::respond_with(&delivery.hub.store, *shelf, file, form, &download).await
}

//! What a game is made from.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::response::{IntoResponse, Response};
use prose_stage::run::{BrokenScript, Playable};
use prose_stage::{Plan, Program};
use utoipa_axum::routes;

use super::Routes;
use crate::accounts::Viewer;
use crate::analysis::references::missing_uploads;
use crate::build::{Build, Builds};
use crate::platform::blocking_if;
use crate::platform::budget::{self, LIGHT_NEED, cost};
use crate::platform::error::Result;
use crate::platform::ids::Version;
use crate::projects::uploads::uploads_of;
use crate::versions::{File, Item};

/// What the runtime makes of each byte of Prose.
const BYTES_FOR_A_LETTER: usize = 20;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(get_playable))
}

pub struct Loaded {
    pub version: Version,
    pub playable: Playable,
    /// About what a game of it takes before its first tick.
    pub size: usize,
}

/// The project as it is now, for the pages to play.
#[utoipa::path(get, path = "/projects/{project}/playable", responses((status = 200, body = Playable)))]
async fn get_playable(State(builds): State<Builds>, member: Viewer) -> Result<Response> {
    let Loaded { playable, size, .. } = Loaded::of(&*builds.of(&member).await?).await?;
    Ok(blocking_if(size > LIGHT_NEED, move || Json(playable).into_response()))
}

/// What objects know a script by: a block script's id, or a hand-written one's file name.
fn key_of(item: &Item, file: &File) -> String {
    item.script().map_or_else(|| file.name.clone(), ToString::to_string)
}

impl Loaded {
    pub async fn of(build: &Build) -> Result<Self> {
        let (snapshot, document) = (&build.snapshot, build.snapshot.document().await?);
        let parts = snapshot.catalog.sources().into_iter().filter_map(|(item, _)| build.last_good(item));
        let stored: usize = parts.map(|part| part.content.len()).sum();
        budget::need(cost::of_copies(stored)).await?;
        let (mut programs, mut broken) = (Vec::new(), Vec::new());
        for (item, file) in snapshot.catalog.sources() {
            let (key, name, part) = (key_of(item, file), file.name.clone(), build.last_good(item));
            if build.compiles[item].is_broken() {
                broken.push(BrokenScript { key: key.clone(), name: name.clone(), runs: part.is_some() });
            }
            let script = part.map(|part| part.script()).transpose()?;
            programs.extend(script.and_then(|script| Program::bundled(key, name, script)));
        }
        let prose: usize = programs.iter().map(|program| program.prose.len()).sum();
        Ok(Self {
            version: snapshot.version,
            size: prose * BYTES_FOR_A_LETTER + stored * 2 + snapshot.size(),
            playable: Playable {
                plan: Arc::new(Plan {
                    layout: document.layout.clone(),
                    data: document.data.clone(),
                    programs,
                }),
                broken,
                uploads: uploads_of(snapshot),
                missing_uploads: missing_uploads(snapshot).await?,
            },
        })
    }
}

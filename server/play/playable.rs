//! What a game is made from.

use std::sync::Arc;

use prose_stage::{Plan, Program};
use serde::Serialize;
use utoipa::ToSchema;

use crate::analysis::references::MissingUpload;
use crate::build::Build;
use crate::platform::budget::{self, cost};
use crate::platform::error::Result;
use crate::platform::ids::Version;
use crate::projects::uploads::UploadEntry;
use crate::versions::{File, Item};

/// What the runtime makes of each byte of Prose.
const BYTES_FOR_A_LETTER: usize = 20;

#[derive(Clone)]
pub struct Playable {
    pub version: Version,
    pub plan: Arc<Plan>,
    /// About what a game of it takes before its first tick.
    pub size: usize,
    pub broken: Vec<BrokenScript>,
    pub uploads: Vec<UploadEntry>,
    pub missing_uploads: Vec<MissingUpload>,
}

/// A script that has errors now.
#[derive(Clone, PartialEq, Serialize, ToSchema)]
pub struct BrokenScript {
    key: String,
    name: String,
    /// Whether it runs its last good version. One that has never compiled does nothing.
    runs: bool,
}

/// What objects know a script by: a block script's id, or a hand-written one's file name.
fn key_of(item: &Item, file: &File) -> String {
    item.script().map_or_else(|| file.name.clone(), ToString::to_string)
}

impl Playable {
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
            plan: Arc::new(Plan { layout: document.layout.clone(), data: document.data.clone(), programs }),
            broken,
            uploads: UploadEntry::all(snapshot),
            missing_uploads: MissingUpload::all(snapshot).await?,
        })
    }
}

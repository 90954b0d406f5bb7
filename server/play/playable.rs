//! What a game is made from.

use std::sync::Arc;

use prose_stage::{Plan, Program};
use serde::Serialize;
use utoipa::ToSchema;

use crate::analysis::references::MissingUpload;
use crate::build::Build;
use crate::platform::error::Result;
use crate::platform::ids::Version;
use crate::projects::uploads::UploadEntry;
use crate::versions::{File, Item};

#[derive(Clone)]
pub struct Playable {
    pub version: Version,
    pub plan: Arc<Plan>,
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
        let (mut programs, mut broken) = (Vec::new(), Vec::new());
        for (item, file) in snapshot.catalog.sources() {
            let (key, name, part) = (key_of(item, file), file.name.clone(), build.last_good(item));
            if build.compiles[item].is_broken() {
                broken.push(BrokenScript { key: key.clone(), name: name.clone(), runs: part.is_some() });
            }
            let script = part.map(|part| part.script()).transpose()?;
            programs.extend(script.and_then(|script| Program::bundled(key, name, script)));
        }
        Ok(Self {
            version: snapshot.version,
            plan: Arc::new(Plan { layout: document.layout.clone(), data: document.data.clone(), programs }),
            broken,
            uploads: UploadEntry::all(snapshot),
            missing_uploads: MissingUpload::all(snapshot).await?,
        })
    }
}

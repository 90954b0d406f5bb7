//! What a game is made from.

use prose_lang::workspace::Runnable;
use prose_stage::run::Playable;

use crate::analysis::references::missing_uploads;
use crate::build::Build;
use crate::platform::budget::{self, cost};
use crate::platform::error::Result;
use crate::platform::ids::Version;
use crate::projects::uploads::uploads_of;

/// What the runtime makes of each byte of Prose.
const BYTES_FOR_A_LETTER: usize = 20;

pub struct Loaded {
    pub version: Version,
    pub playable: Playable,
    /// About what a game of it takes before its first tick.
    pub size: usize,
}

impl Loaded {
    pub async fn of(build: &Build) -> Result<Self> {
        let (snapshot, document) = (&build.snapshot, build.snapshot.document().await?);
        let parts = snapshot.catalog.sources().into_iter().filter_map(|(item, _)| build.last_good(item));
        let stored: usize = parts.map(|part| part.content.len()).sum();
        budget::need(cost::of_copies(stored)).await?;
        let mut scripts = Vec::new();
        for (item, file) in snapshot.catalog.sources() {
            scripts.push(Runnable {
                key: item.key().unwrap_or_default(),
                name: file.name.clone(),
                is_broken: build.compiles[item].is_broken(),
                last_good: build.last_good(item).map(|part| part.script()).transpose()?,
            });
        }
        let playable = Playable::new(&document.data, &document.layout, scripts);
        let prose: usize = playable.plan.programs.iter().map(|program| program.prose.len()).sum();
        Ok(Self {
            version: snapshot.version,
            size: prose * BYTES_FOR_A_LETTER + stored * 2 + snapshot.size(),
            playable: Playable {
                uploads: uploads_of(snapshot),
                missing_uploads: missing_uploads(snapshot).await?,
                ..playable
            },
        })
    }
}

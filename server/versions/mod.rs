//! A project as a sequence of versions. Readers take a `Snapshot`, and requests write through a `Change`.
//! See `docs/architecture.md`.

mod catalog;
mod change;
mod costs;
mod creation;
mod differences;
mod document;
mod erasure;
pub mod gaps;
mod inputs;
mod item;
mod past;
mod patch;
mod rebasing;
mod restoring;
mod rules;
mod snapshot;
mod stamp;

use std::ops::Deref;
use std::sync::Arc;

use prose_lang::Script;

pub use catalog::{Action, File, Row};
pub use change::{Cause, Change};
pub use creation::{NewProject, Payer};
pub use differences::Difference;
pub use document::ProjectDocument;
pub use erasure::{erase, erased};
pub use inputs::{Inputs, parse_category, parse_host};
pub use item::Item;
pub use patch::Patch;
pub use rules::{is_fixed, set_fixed};
pub use snapshot::Snapshot;
pub use stamp::Stamp;

use crate::accounts::Member;
use crate::platform::budget::Cache;
use crate::platform::cache::{SizedCache, sized_cache};
use crate::platform::error::{Error, Result};
use crate::platform::ids::{ProjectId, ScriptId, Version};
use crate::platform::locks::{CHANGE_LOCKS, ProjectLocks};
use crate::realtime::Hub;
use crate::sync::Rooms;

/// From further behind, reading a snapshot afresh is quicker than following each version.
const MOST_VERSIONS_TO_FOLLOW: i64 = 1_000;

#[derive(Clone)]
pub struct Versions(Arc<Shared>);

pub struct Shared {
    pub hub: Hub,
    documents: Documents,
    /// The newest that this node has read of each project.
    snapshots: SizedCache<ProjectId, Arc<Snapshot>>,
    locks: ProjectLocks,
}

/// Where snapshots read their documents.
#[derive(Clone)]
struct Documents {
    rooms: Rooms,
    /// Each with the position of its log.
    trees: Arc<SizedCache<ScriptId, (i64, Arc<Script>)>>,
}

impl Deref for Versions {
    type Target = Shared;

    fn deref(&self) -> &Shared {
        &self.0
    }
}

impl Versions {
    pub fn new(rooms: Rooms) -> Self {
        let hub = rooms.hub.clone();
        Self(Arc::new(Shared {
            locks: ProjectLocks::new("change", CHANGE_LOCKS, &hub.store, &hub.bus),
            snapshots: sized_cache(hub.budget.cache(Cache::Snapshots)),
            documents: Documents { rooms, trees: Arc::new(sized_cache(hub.budget.cache(Cache::Trees))) },
            hub,
        }))
    }

    pub async fn newest(&self, project: &ProjectId) -> Result<Version> {
        let query = sqlx::query_scalar(
            "SELECT version FROM projects
             WHERE id = $1 AND NOT EXISTS (SELECT 1 FROM erasures WHERE kind = 'project' AND id = $1)",
        );
        query
            .bind(project)
            .fetch_optional(&self.hub.store.read)
            .await?
            .ok_or_else(|| Error::NotFound("such project".to_owned()))
    }

    /// With all that was saved before the call.
    pub async fn current(&self, project: &ProjectId) -> Result<Arc<Snapshot>> {
        self.at_least(project, self.newest(project).await?).await
    }

    /// With all that was saved before the member's request came.
    pub async fn of<const ROLE: usize>(&self, member: &Member<ROLE>) -> Result<Arc<Snapshot>> {
        self.at_least(&member.project, member.version).await
    }

    /// A version that a member has named. `Version::NONE` is empty.
    pub async fn chosen<const ROLE: usize>(
        &self,
        member: &Member<ROLE>,
        version: Version,
    ) -> Result<Arc<Snapshot>> {
        gaps::refuse_skipped(&self.hub.store, &member.project, version).await?;
        match (Version::NONE..=member.version).contains(&version) {
            true => self.at(&member.project, version).await,
            false => Err(Error::NotFound(format!("version {version} of this project"))),
        }
    }

    fn kept(&self, project: &ProjectId) -> Option<Arc<Snapshot>> {
        self.snapshots.get(project).map(|(snapshot, _)| snapshot)
    }

    async fn at_least(&self, project: &ProjectId, version: Version) -> Result<Arc<Snapshot>> {
        match self.kept(project).filter(|kept| kept.version >= version) {
            Some(kept) => Ok(kept),
            None => self.at(project, version).await,
        }
    }

    /// The version has been committed.
    pub async fn at(&self, project: &ProjectId, version: Version) -> Result<Arc<Snapshot>> {
        let snapshot = Arc::new(match self.kept(project) {
            // It is never kept: a log's rows from before an upgrade cannot be followed from it.
            _ if version == Version::NONE => return Ok(Arc::new(Snapshot::empty(&self.documents, project))),
            Some(kept) if kept.version == version => return Ok(kept),
            Some(kept) if (0..MOST_VERSIONS_TO_FOLLOW).contains(&version.since(kept.version)) => {
                kept.advanced_to(version).await?
            }
            _ => Snapshot::read(&self.documents, project, version).await?,
        });
        if self.kept(project).is_none_or(|kept| kept.version < version) {
            self.snapshots.insert(project.clone(), (snapshot.clone(), snapshot.size()));
        }
        Ok(snapshot)
    }
}

//! What a version of a project compiles to. The newest build is stored, and a reader takes it as one value.

mod builder;
mod gzip;
mod live;
mod output;
mod packed;
mod parts;
mod worker;

use std::ops::Deref;
use std::sync::Arc;

pub use live::Bundled;
pub use output::{Build, Compile, stored_errors};
pub use packed::Packed;
pub use worker::keep_compiling;

use crate::accounts::Member;
use crate::platform::budget::{self, Cache};
use crate::platform::cache::{SizedCache, sized_cache};
use crate::platform::error::Result;
use crate::platform::ids::{ProjectId, Version};
use crate::platform::locks::{BUILD_LOCKS, ProjectLocks};
use crate::realtime::Hub;
use crate::versions::Versions;

#[derive(Clone)]
pub struct Builds(Arc<Shared>);

pub struct Shared {
    pub hub: Hub,
    pub versions: Versions,
    /// The newest that this node has read of each project.
    kept: SizedCache<ProjectId, Arc<Build>>,
    /// A project is built by one task at a time, so an older build never overwrites a newer one.
    locks: ProjectLocks,
}

impl Deref for Builds {
    type Target = Shared;

    fn deref(&self) -> &Shared {
        &self.0
    }
}

impl Builds {
    pub fn new(versions: Versions) -> Self {
        let hub = versions.hub.clone();
        let locks = ProjectLocks::new("build", BUILD_LOCKS, &hub.store, &hub.bus);
        let kept = sized_cache(hub.budget.cache(Cache::Builds));
        Self(Arc::new(Shared { hub, versions, kept, locks }))
    }

    /// With all that was saved before the call.
    pub async fn current(&self, project: &ProjectId) -> Result<Arc<Build>> {
        self.at_least(project, self.versions.newest(project).await?).await
    }

    /// With all that was saved before the member's request came.
    pub async fn of<const ROLE: usize>(&self, member: &Member<ROLE>) -> Result<Arc<Build>> {
        self.at_least(&member.project, member.version).await
    }

    /// For a game, whose fetch came when the project had `version`.
    pub async fn fetch(&self, project: &ProjectId, version: Version) -> Result<Arc<Build>> {
        let Some(kept) = self.kept(project, version) else { return self.at_least(project, version).await };
        self.hub.metrics.repeated_fetches.inc();
        Ok(kept)
    }

    /// For those who follow a project, and leave the pace of compiling to the schedule.
    pub async fn latest(&self, project: &ProjectId) -> Result<Arc<Build>> {
        let query = sqlx::query_scalar("SELECT version FROM builds WHERE project_id = $1").bind(project);
        self.at_least(project, query.fetch_optional(&self.hub.store.read).await?.unwrap_or_default()).await
    }

    fn kept(&self, project: &ProjectId, version: Version) -> Option<Arc<Build>> {
        self.kept.get(project).map(|(build, _)| build).filter(|build| build.snapshot.version >= version)
    }

    async fn at_least(&self, project: &ProjectId, version: Version) -> Result<Arc<Build>> {
        if let Some(kept) = self.kept(project, version) {
            return Ok(kept);
        }
        let (builds, project) = (self.clone(), project.clone());
        // Its own task, so that a caller who hangs up does not let go of the lock in the middle of a commit.
        budget::spawn(async move { budget::restarting(|| builds.load(&project, version)).await })
            .await
            .map_err(anyhow::Error::from)?
    }

    async fn load(&self, project: &ProjectId, version: Version) -> Result<Arc<Build>> {
        let _lock = self.locks.acquire(project).await?;
        if let Some(kept) = self.kept(project, version) {
            return Ok(kept);
        }
        let (built, is_new) = builder::build(&self.versions, project, version).await?;
        if is_new {
            // Pages answer news of a build by reading. If that made news at once, they would never come to rest.
            self.hub.schedule.ensure(project);
        }
        let snapshot = self.versions.at(project, built).await?;
        let build = Arc::new(Build::read(snapshot, self.kept(project, Version::NONE).as_deref()).await?);
        self.kept.insert(project.clone(), (build.clone(), build.size()));
        Ok(build)
    }

    /// Stores the newest version's build, without reading it.
    async fn catch_up(&self, project: &ProjectId) -> Result<()> {
        let _lock = self.locks.acquire(project).await?;
        builder::build(&self.versions, project, self.versions.newest(project).await?).await.map(drop)
    }
}

//! Lets one task at a time do a kind of work on a project, on this node and across nodes.

use tokio::sync::{Mutex, OwnedMutexGuard};

use super::bus::Bus;
use super::error::Result;
use super::ids::ProjectId;
use super::keyed::WeakMap;
use super::store::{LockPool, SqlTransaction, Store};

/// How many of each kind a node of a cluster holds at once. Each takes a connection to the database.
pub const BUILD_LOCKS: u32 = 8;
pub const CHANGE_LOCKS: u32 = 4;

pub struct ProjectLocks {
    work: &'static str,
    /// Only in a cluster.
    shared: Option<(Store, LockPool)>,
    held: WeakMap<ProjectId, Mutex<()>>,
}

/// Never wait for one while holding another of its kind: in a cluster, each takes a connection from a small pool.
pub struct ProjectLock {
    _across_nodes: Option<SqlTransaction>,
    _here: OwnedMutexGuard<()>,
}

impl ProjectLocks {
    /// A node of a cluster holds `most` of them at once.
    pub fn new(work: &'static str, most: u32, store: &Store, bus: &Bus) -> Self {
        Self {
            work,
            shared: bus.is_shared().then(|| (store.clone(), store.lock_pool(most))),
            held: Default::default(),
        }
    }

    pub async fn acquire(&self, project: &ProjectId) -> Result<ProjectLock> {
        let here = self.held.get_or(project.clone(), Mutex::default).lock_owned().await;
        let across_nodes = match &self.shared {
            Some((store, pool)) => {
                Some(store.lock_across_nodes(pool, &format!("{} {project}", self.work)).await?)
            }
            None => None,
        };
        Ok(ProjectLock { _across_nodes: across_nodes, _here: here })
    }
}

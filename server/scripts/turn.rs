//! Compiles of one project take turns, on one node and across nodes.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use parking_lot::Mutex;

use super::refresh_in_turn;
use crate::app::App;
use crate::platform::error::Result;
use crate::platform::ids::ProjectId;
use crate::platform::store::Transaction;

#[derive(Default)]
pub struct CompileLocks(Mutex<HashMap<ProjectId, Weak<tokio::sync::Mutex<()>>>>);

/// The right to compile a project. Compiles are made one at a time, so an older one never overwrites a newer one.
pub struct CompileLock {
    _across_nodes: Option<Transaction>,
    _here: tokio::sync::OwnedMutexGuard<()>,
}

impl CompileLock {
    pub async fn take(app: &App, project: &ProjectId) -> Result<Self> {
        let lock = {
            let mut turns = app.turns.0.lock();
            turns.retain(|_, lock| lock.strong_count() > 0);
            turns.get(project).and_then(Weak::upgrade).unwrap_or_else(|| {
                let lock = Arc::default();
                turns.insert(project.clone(), Arc::downgrade(&lock));
                lock
            })
        };
        let here = lock.lock_owned().await;
        let across_nodes = match app.bus.is_shared() {
            true => Some(app.store.lock_across_nodes(&format!("compile {project}")).await?),
            false => None,
        };
        Ok(Self { _across_nodes: across_nodes, _here: here })
    }
}

/// Makes a change to several scripts such that no compile, and so no game, sees half of it. It runs to its
/// end even if the caller hangs up. `change` waits for its edits to be committed, and must not compile.
pub async fn change_together<T: Send + 'static>(
    app: App,
    project: ProjectId,
    change: impl Future<Output = Result<T>> + Send + 'static,
) -> Result<T> {
    let task = tokio::spawn(async move {
        let _turn = CompileLock::take(&app, &project).await?;
        let result = change.await?;
        refresh_in_turn(&app, &project).await?;
        Ok(result)
    });
    task.await.map_err(anyhow::Error::from)?
}

//! Decides when scripts are compiled: soon after they change, and at once when someone asks for them.

use std::collections::HashMap;
use std::num::NonZero;
use std::sync::{Arc, Weak};
use std::time::Duration;

use governor::{Quota, RateLimiter};
use parking_lot::Mutex;
use tokio::sync::Notify;
use tokio::time::{Instant, sleep, timeout_at};

use super::compiles;
use crate::app::App;
use crate::delivery;
use crate::error::Result;
use crate::ids::ProjectId;
use crate::store::Transaction;

/// A few edits in a row each compile at once. A steady stream of them compiles once in each interval.
const BURST: NonZero<u32> = NonZero::new(10).unwrap();
const INTERVAL: Duration = Duration::from_millis(500);
/// Edits that nobody is waiting for compile once they pause for this long, or after `LONGEST_DELAY`.
const PAUSE: Duration = Duration::from_secs(1);
const LONGEST_DELAY: Duration = Duration::from_secs(15);
const LINGER: Duration = Duration::from_secs(5);

#[derive(Default)]
pub struct Compiler {
    turns: Mutex<HashMap<ProjectId, Weak<tokio::sync::Mutex<()>>>>,
    /// A project is here while a task works for it.
    backlogs: Mutex<HashMap<ProjectId, Backlog>>,
}

#[derive(Default)]
struct Backlog {
    work: Option<Work>,
    added: Arc<Notify>,
}

#[derive(Clone, Copy)]
struct Work {
    due: Instant,
    /// More edits put `due` off, but not past this.
    deadline: Instant,
}

/// The right to compile a project. Compiles are made one at a time, so an older one never overwrites a newer one.
pub struct Turn {
    _across_nodes: Option<Transaction>,
    _here: tokio::sync::OwnedMutexGuard<()>,
}

impl Turn {
    pub async fn take(app: &App, project: &ProjectId) -> Result<Self> {
        let lock = {
            let mut turns = app.compiler.turns.lock();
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
        let _turn = Turn::take(&app, &project).await?;
        let result = change.await?;
        compiles::refresh_in_turn(&app, &project).await?;
        Ok(result)
    });
    task.await.map_err(anyhow::Error::from)?
}

/// Compiles what has changed in a project, in the background.
pub fn compile_soon(app: &App, project: &ProjectId) {
    schedule(app, project, Duration::ZERO, Duration::ZERO);
}

/// A read always compiles what it needs, so edits that no page, game or editor is waiting for can gather.
pub fn compile_after_edit(app: &App, project: &ProjectId, is_awaited: bool) {
    match is_awaited || app.connections.is_watched(project) {
        true => compile_soon(app, project),
        false => schedule(app, project, PAUSE, LONGEST_DELAY),
    }
}

fn schedule(app: &App, project: &ProjectId, delay: Duration, longest_delay: Duration) {
    app.connections.versions.advance(project.as_ref());
    let mut backlogs = app.compiler.backlogs.lock();
    let backlog = backlogs.entry(project.clone()).or_insert_with(|| {
        let backlog = Backlog::default();
        tokio::spawn(work_through(app.clone(), project.clone(), backlog.added.clone()));
        backlog
    });
    let now = Instant::now();
    let deadline = backlog.work.map_or(now + longest_delay, |work| work.deadline.min(now + longest_delay));
    let due = deadline.min(now + delay);
    if backlog.work.replace(Work { due, deadline }).is_none_or(|earlier| due < earlier.due) {
        backlog.added.notify_one();
    }
}

impl Compiler {
    /// Waits until the project's work is due. Returns false, and forgets the project, once none has come for a while.
    async fn wait_for_work(&self, project: &ProjectId, added: &Notify) -> bool {
        let idle_at = Instant::now() + LINGER;
        loop {
            let wake_at = {
                let mut backlogs = self.backlogs.lock();
                match backlogs.get(project).and_then(|backlog| backlog.work) {
                    Some(work) if work.due <= Instant::now() => return true,
                    Some(work) => work.due,
                    None if Instant::now() < idle_at => idle_at,
                    None => {
                        backlogs.remove(project);
                        return false;
                    }
                }
            };
            let _ = timeout_at(wake_at, added.notified()).await;
        }
    }
}

async fn work_through(app: App, project: ProjectId, added: Arc<Notify>) {
    let pace = RateLimiter::direct(Quota::with_period(INTERVAL).expect("not zero").allow_burst(BURST));
    while app.compiler.wait_for_work(&project, &added).await {
        // A game that is listening should not have to wait for the interval.
        if pace.check().is_err() && !app.connections.has_game(&project, delivery::LIVE) {
            pace.until_ready().await;
        }
        app.compiler.backlogs.lock().entry(project.clone()).and_modify(|backlog| backlog.work = None);
        let started = Instant::now();
        let compile = async {
            let _turn = Turn::take(&app, &project).await?;
            compiles::refresh_in_turn(&app, &project).await
        };
        // A failure needs no retry here: the next read or edit finds the compile out of date.
        if let Err(error) = compile.await {
            tracing::warn!("cannot compile project {project}: {error:#}");
        }
        // Resting as long as it worked keeps one huge script from taking a whole core.
        if started.elapsed() > INTERVAL / 10 {
            sleep(started.elapsed().min(LINGER)).await;
        }
    }
}

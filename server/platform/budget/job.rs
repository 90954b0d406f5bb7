//! The job that a task is doing. It travels with the task, so whatever is about to use memory can ask for it, and no
//! caller has anything to remember. Outside a job, as in a command, nothing is counted.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use futures_util::FutureExt;
use tokio::sync::{Mutex, mpsc};
use tokio::task::JoinHandle;
use tokio::time::Instant;

use super::lane::Turn;
use super::{Budget, Hold, LIGHT_NEED, Party};
use crate::platform::error::{Error, Result};

/// Under the minute after which proxies give up.
const TURN_TIMEOUT: Duration = Duration::from_secs(45);
const COMMITTED_TURN_TIMEOUT: Duration = Duration::from_secs(24 * 60 * 60);

struct Job {
    budget: Budget,
    party: parking_lot::Mutex<Party>,
    turn: Mutex<Option<Turn>>,
    has_committed: AtomicBool,
}

tokio::task_local! {
    static JOB: Arc<Job>;
    /// Tells the innermost `restarting` how much its work needs.
    static RESTART: mpsc::Sender<usize>;
}

impl Budget {
    /// Runs `work` as one job. Its turn, if it takes one, lasts until it ends.
    pub fn run<F: Future>(&self, party: Party, work: F) -> impl Future<Output = F::Output> + use<F> {
        let (turn, has_committed) = Default::default();
        JOB.scope(Arc::new(Job { budget: self.clone(), party: party.into(), turn, has_committed }), work)
    }
}

/// Says whose job this is, once that is known.
pub fn identify(party: Party) {
    let _ = JOB.try_with(|job| *job.party.lock() = party);
}

/// From now on the job waits for as long as it takes, since a refusal would say that nothing was done.
pub fn note_commit() {
    let _ = JOB.try_with(|job| job.has_committed.store(true, Relaxed));
}

pub fn party() -> Party {
    JOB.try_with(|job| job.party.lock().clone()).unwrap_or(Party::Server)
}

/// Waits until the job may use `bytes` at once. Never call it in a transaction, and under a lock only within
/// [`restarting`]: whoever has the turn may be waiting for that lock.
pub async fn need(bytes: usize) -> Result<()> {
    if bytes <= LIGHT_NEED {
        return Ok(());
    }
    let Ok(job) = JOB.try_with(Arc::clone) else { return Ok(()) };
    let mut turn = job.turn.lock().await;
    if turn.as_ref().is_some_and(|turn| turn.covers >= bytes) {
        return Ok(());
    }
    // Two jobs that each kept a turn while they waited for a bigger one would wait for ever.
    *turn = None;
    let party = party();
    let timeout = if job.has_committed.load(Relaxed) { COMMITTED_TURN_TIMEOUT } else { TURN_TIMEOUT };
    let entering = job.budget.lane(bytes).enter(&party, bytes, Instant::now() + timeout);
    *turn = Some(match RESTART.try_with(Clone::clone) {
        Err(_) => entering.await?,
        Ok(restart) => match entering.now_or_never() {
            Some(entered) => entered?,
            None => {
                let _ = restart.try_send(bytes);
                std::future::pending().await
            }
        },
    });
    Ok(())
}

/// For what a job keeps of many scripts at once. The limits of one script bound all else that a job needs, but only this
/// bounds their sum.
pub async fn gather(bytes: usize) -> Result<()> {
    match JOB.try_with(|job| bytes > job.budget.0.memory / 2) {
        Ok(true) => Err(Error::NeedsMoreMemory),
        _ => need(bytes).await,
    }
}

/// What the job may use without asking.
pub async fn allowance() -> usize {
    let Ok(job) = JOB.try_with(Arc::clone) else { return usize::MAX };
    job.turn.lock().await.as_ref().map_or(LIGHT_NEED, |turn| turn.covers)
}

/// For a job that goes on to wait for other jobs of its party, which would otherwise wait for it.
pub async fn end_turn() {
    if let Ok(job) = JOB.try_with(Arc::clone) {
        *job.turn.lock().await = None;
    }
}

/// For work that takes a lock. If it has to wait for a turn, it is dropped, and begins again when it has one.
pub async fn restarting<T, F: Future<Output = Result<T>>>(mut work: impl FnMut() -> F) -> Result<T> {
    let (restart, mut needs) = mpsc::channel(1);
    loop {
        let bytes = tokio::select! {
            outcome = RESTART.scope(restart.clone(), work()) => return outcome,
            Some(bytes) = needs.recv() => bytes,
        };
        need(bytes).await?;
    }
}

/// Takes memory that outlasts the job out of its party's share. It never waits.
pub fn hold(bytes: usize) -> Result<Hold> {
    let mut hold = JOB.try_with(|job| job.budget.lasting(party())).unwrap_or_default();
    hold.resize(bytes).map(|()| hold)
}

/// Starts a task that is part of this job.
pub fn spawn<F: Future<Output: Send> + Send + 'static>(work: F) -> JoinHandle<F::Output> {
    match JOB.try_with(Arc::clone) {
        Ok(job) => tokio::spawn(JOB.scope(job, work)),
        Err(_) => tokio::spawn(work),
    }
}

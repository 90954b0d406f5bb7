//! Writes all rooms' new edits to the log in one transaction, again and again.

use std::collections::{BTreeMap, HashSet};
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use parking_lot::Mutex;
use tokio::sync::Notify;
use tokio::time::{Instant, sleep, sleep_until};

use super::log::{self, Entry};
use super::room::Room;
use super::rooms::OpenRoom;
use crate::app::App;
use crate::platform::error::Result;
use crate::platform::ids::ScriptId;
use crate::platform::store::Store;
use crate::realtime::{Close, Event};
use crate::schedule;

/// An edit after a quiet spell is committed at once. In a busy one, the edits of this long share a commit.
const COMMIT_INTERVAL: Duration = Duration::from_millis(40);
const RETRY_INTERVAL: Duration = Duration::from_millis(500);

/// The rooms that have something to commit. Being here keeps a room in memory.
#[derive(Default)]
pub struct Uncommitted {
    rooms: Mutex<BTreeMap<ScriptId, Arc<OpenRoom>>>,
    added: Notify,
}

impl Uncommitted {
    pub fn add(&self, room: &Arc<OpenRoom>) {
        self.rooms.lock().insert(room.script.clone(), room.clone());
        self.added.notify_one();
    }
}

pub async fn keep_committing(app: App) {
    let uncommitted = &app.rooms.uncommitted;
    loop {
        uncommitted.added.notified().await;
        let next_turn = Instant::now() + COMMIT_INTERVAL;
        let rooms: Vec<_> = std::mem::take(&mut *uncommitted.rooms.lock()).into_values().collect();
        let outcome = commit(&app, &rooms).await;
        let was_failing = app.metrics.commits_failing.set(outcome.is_err().into()) > 0;
        match outcome {
            Ok(true) => sleep_until(next_turn).await,
            Ok(false) => {}
            Err(error) => {
                if !was_failing {
                    tracing::error!("cannot save edits, and will keep trying: {error:#}");
                }
                rooms.iter().for_each(|room| uncommitted.add(room));
                sleep(RETRY_INTERVAL).await;
            }
        }
    }
}

/// Whether anything was written. It never waits for a room that is busy with a huge script, and one room's panic does
/// not end the saving of the others.
async fn commit(app: &App, rooms: &[Arc<OpenRoom>]) -> Result<bool> {
    let mut batch = Vec::new();
    for room in rooms {
        if room.is_busy() {
            tokio::spawn(queue_again_if_needed(app.clone(), room.clone()));
            continue;
        }
        match AssertUnwindSafe(room.with(0, Room::next_entry)).catch_unwind().await {
            Ok(entry) => batch.extend(entry.map(|entry| (room, entry))),
            Err(_) => app.rooms.discard(room).await,
        }
    }
    if batch.is_empty() {
        return Ok(false);
    }
    let started = Instant::now();
    let written = write(&app.store, &batch).await?;
    app.metrics.commit_seconds.observe(started.elapsed().as_secs_f64());
    for (room, entry) in batch {
        let settling = settle(app.clone(), room.clone(), entry, written.contains(&room.script));
        if room.is_busy() { drop(tokio::spawn(settling)) } else { settling.await }
    }
    Ok(!written.is_empty())
}

async fn settle(app: App, room: Arc<OpenRoom>, entry: Entry, is_written: bool) {
    // Before any echo, so that a read which follows one is never answered from memory.
    schedule::compile_after_edit(&app, &room.project, entry.is_awaited);
    if is_written {
        if room.script == room.project.stage() {
            app.connections.publish(&room.project, &Event::Stage);
        }
        room.with(0, |room| room.take_own_entry(&entry)).await;
    } else if let Err(error) = find_out_why_not(&app.store, &room).await {
        tracing::warn!("cannot read the log of {}: {error:#}", room.script);
        sleep(RETRY_INTERVAL).await;
    }
    queue_again_if_needed(app, room).await;
}

/// Either another node took the position, or the document has been erased.
async fn find_out_why_not(store: &Store, room: &Arc<OpenRoom>) -> Result<()> {
    if !room.catch_up(store).await? && !log::exists(store, &room.script).await? {
        room.with(0, |room| room.abandon(Close::Deleted)).await;
    }
    Ok(())
}

async fn queue_again_if_needed(app: App, room: Arc<OpenRoom>) {
    if room.with(0, |room| room.ledger().needs_commit()).await {
        app.rooms.uncommitted.add(&room);
    }
}

async fn write(store: &Store, batch: &[(&Arc<OpenRoom>, Entry)]) -> sqlx::Result<HashSet<ScriptId>> {
    let entries: Vec<_> = batch.iter().map(|(room, entry)| (&room.script, entry)).collect();
    let mut transaction = store.begin().await?;
    let written = log::append(&mut transaction, &entries).await?;
    transaction.commit().await?;
    Ok(written)
}

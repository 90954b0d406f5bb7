//! Writes all rooms' new edits to the log in one transaction, again and again.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use parking_lot::Mutex;
use tokio::sync::Notify;
use tokio::time::{Instant, sleep, sleep_until};

use super::log::{self, Entry};
use super::room::Room;
use super::rooms::{OpenRoom, Rooms};
use crate::platform::error::Result;
use crate::platform::ids::DocumentId;
use crate::platform::store::Store;
use crate::realtime::{Close, Event, Hub};

/// An edit after a quiet spell is committed at once. In a busy one, the edits of this long share a commit.
const COMMIT_INTERVAL: Duration = Duration::from_millis(40);
const RETRY_INTERVAL: Duration = Duration::from_millis(500);

/// The rooms that have something to commit. Being here keeps a room in memory.
#[derive(Default)]
pub struct Uncommitted {
    rooms: Mutex<BTreeMap<DocumentId, Arc<OpenRoom>>>,
    added: Notify,
}

impl Uncommitted {
    pub fn add(&self, room: &Arc<OpenRoom>) {
        self.rooms.lock().insert(room.document.clone(), room.clone());
        self.added.notify_one();
    }
}

pub async fn keep_committing(all: Rooms) {
    let uncommitted = &all.uncommitted;
    loop {
        uncommitted.added.notified().await;
        let next_turn = Instant::now() + COMMIT_INTERVAL;
        let rooms: Vec<_> = std::mem::take(&mut *uncommitted.rooms.lock()).into_values().collect();
        let outcome = commit(&all, &rooms).await;
        let was_failing = all.hub.metrics.commits_failing.set(outcome.is_err().into()) > 0;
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
async fn commit(all: &Rooms, rooms: &[Arc<OpenRoom>]) -> Result<bool> {
    let mut batch = Vec::new();
    for room in rooms {
        if room.is_busy() {
            tokio::spawn(queue_again_if_needed(all.clone(), room.clone()));
            continue;
        }
        match AssertUnwindSafe(room.with(0, Room::next_entry)).catch_unwind().await {
            Ok(entry) => batch.extend(entry.map(|entry| (room, entry))),
            Err(_) => all.discard(room).await,
        }
    }
    if batch.is_empty() {
        return Ok(false);
    }
    let started = Instant::now();
    let written = write(&all.hub, &mut batch).await?;
    all.hub.metrics.commit_seconds.observe(started.elapsed().as_secs_f64());
    for (room, entry) in batch {
        let settling = settle(all.clone(), room.clone(), entry, written.contains(&room.document));
        if room.is_busy() { drop(tokio::spawn(settling)) } else { settling.await }
    }
    Ok(!written.is_empty())
}

async fn settle(all: Rooms, room: Arc<OpenRoom>, entry: Entry, is_written: bool) {
    if is_written {
        room.with(0, |room| room.take_own_entry(&entry)).await;
    } else if let Err(error) = find_out_why_not(&all.hub.store, &room).await {
        tracing::warn!("cannot read the log of {}: {error:#}", room.document);
        sleep(RETRY_INTERVAL).await;
    }
    queue_again_if_needed(all, room).await;
}

/// Either another node took the position, or the document has been erased.
async fn find_out_why_not(store: &Store, room: &Arc<OpenRoom>) -> Result<()> {
    if !room.catch_up(store).await? && !log::exists(store, &room.document).await? {
        room.with(0, |room| room.abandon(Close::Deleted)).await;
    }
    Ok(())
}

async fn queue_again_if_needed(all: Rooms, room: Arc<OpenRoom>) {
    if room.with(0, |room| room.ledger().needs_commit()).await {
        all.uncommitted.add(&room);
    }
}

/// All of a project's entries make one version.
async fn write(hub: &Hub, batch: &mut [(&Arc<OpenRoom>, Entry)]) -> Result<HashSet<DocumentId>> {
    let mut projects = HashMap::new();
    for (room, entry) in &*batch {
        projects.entry(&room.project).and_modify(|pace| *pace = entry.pace.max(*pace)).or_insert(entry.pace);
    }
    let mut transaction = hub.begin().await?;
    let versions = transaction.advance(&projects).await?;
    for (room, entry) in &mut *batch {
        entry.row.version = versions.get(&room.project).copied().unwrap_or_default();
        if room.document == room.project.document() {
            transaction.publish(&room.project, Event::Stage);
        }
    }
    let entries: Vec<_> = batch.iter().map(|(room, entry)| (&room.project, &room.document, entry)).collect();
    let written = log::append(&mut transaction, &entries).await?;
    transaction.commit().await?;
    Ok(written)
}

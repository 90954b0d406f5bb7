//! Writes all rooms' new edits to the log in one transaction, again and again.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::panic::AssertUnwindSafe;
use std::sync::{Arc, Weak};
use std::time::Duration;

use futures_util::FutureExt;
use parking_lot::Mutex;
use tokio::sync::Notify;
use tokio::time::{Instant, sleep, sleep_until};

use super::log::{self, Entry};
use super::room::Room;
use super::rooms::{OpenRoom, Rooms};
use crate::platform::error::Result;
use crate::platform::ids::{DocumentId, ProjectId};
use crate::platform::quota::Check;
use crate::platform::store::Store;
use crate::realtime::{Close, Event};

/// An edit after a quiet spell is committed at once. In a busy one, the edits of this long share a commit.
const COMMIT_INTERVAL: Duration = Duration::from_millis(40);
const RETRY_INTERVAL: Duration = Duration::from_millis(500);
/// Room is made on any node, and in many ways, so it is looked for and not announced.
const QUOTA_INTERVAL: Duration = Duration::from_millis(500);

/// The rooms that have something to commit. Being here keeps a room in memory.
#[derive(Default)]
pub struct Uncommitted {
    rooms: Mutex<BTreeMap<DocumentId, Arc<OpenRoom>>>,
    added: Notify,
    /// Those whose edits wait for storage. Such a room leaves memory with its last editor, who still has the edits.
    over_quota: Mutex<HashMap<DocumentId, (ProjectId, Weak<OpenRoom>)>>,
}

impl Uncommitted {
    pub fn add(&self, room: &Arc<OpenRoom>) {
        self.rooms.lock().insert(room.document.clone(), room.clone());
        self.added.notify_one();
    }
}

impl Rooms {
    pub fn is_over_quota(&self, room: &OpenRoom) -> bool {
        self.uncommitted.over_quota.lock().contains_key(&room.document)
    }
}

pub async fn keep_committing(all: Rooms) {
    tokio::join!(commit_in_turns(&all), keep_looking_for_room(&all));
}

async fn keep_looking_for_room(all: &Rooms) {
    loop {
        sleep(QUOTA_INTERVAL).await;
        // The committer reports a database that is away.
        let _ = queue_those_with_room(all).await;
    }
}

async fn queue_those_with_room(all: &Rooms) -> Result<()> {
    let over_quota = &all.uncommitted.over_quota;
    let projects: HashSet<ProjectId> = {
        let mut waiting = over_quota.lock();
        waiting.retain(|_, (_, room)| room.strong_count() > 0);
        all.hub.metrics.rooms_over_quota.set(waiting.len() as i64);
        waiting.values().map(|(project, _)| project.clone()).collect()
    };
    if projects.is_empty() {
        return Ok(());
    }
    let asked = Vec::from_iter(projects.iter().map(|project| (project, 0)));
    let admitted = all.hub.quota.admit(&mut *all.hub.store.read.acquire().await?, &asked).await?;
    let with_room: HashSet<_> =
        asked.iter().zip(admitted).filter_map(|(it, fits)| fits.then_some(it.0)).collect();
    let rooms = Vec::from_iter(over_quota.lock().extract_if(|_, (project, _)| with_room.contains(project)));
    rooms.iter().filter_map(|(_, (_, room))| room.upgrade()).for_each(|room| all.uncommitted.add(&room));
    Ok(())
}

async fn commit_in_turns(all: &Rooms) {
    let uncommitted = &all.uncommitted;
    loop {
        uncommitted.added.notified().await;
        let next_turn = Instant::now() + COMMIT_INTERVAL;
        let rooms: Vec<_> = std::mem::take(&mut *uncommitted.rooms.lock()).into_values().collect();
        let outcome = commit(all, &rooms).await;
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
    let written = write(all, &mut batch).await?;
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

/// All of a project's entries make one version. Those that there is no storage for are taken out of the batch.
async fn write(all: &Rooms, batch: &mut Vec<(&Arc<OpenRoom>, Entry)>) -> Result<HashSet<DocumentId>> {
    let mut transaction = all.hub.begin().await?;
    let costs = Vec::from_iter(batch.iter().map(|(room, entry)| (&room.project, entry.cost())));
    let mut admitted = all.hub.quota.admit(&mut transaction, &costs).await?.into_iter();
    transaction.charges.check = Check::Waived;
    let refused = batch.extract_if(.., |_| admitted.next() == Some(false));
    let waiting =
        refused.map(|(room, _)| (room.document.clone(), (room.project.clone(), Arc::downgrade(room))));
    all.uncommitted.over_quota.lock().extend(waiting);

    let mut projects = HashMap::new();
    for (room, entry) in &*batch {
        projects.entry(&room.project).and_modify(|pace| *pace = entry.pace.max(*pace)).or_insert(entry.pace);
    }
    let versions = transaction.advance(&projects).await?;
    for (room, entry) in &mut *batch {
        entry.row.version = versions.get(&room.project).copied().unwrap_or_default();
        if room.document == room.project.document() {
            transaction.publish(&room.project, Event::Stage);
        }
    }
    let entries: Vec<_> = batch.iter().map(|(room, entry)| (&room.project, &room.document, entry)).collect();
    let written = log::append(&mut transaction, &entries).await?;
    for (project, _, entry) in entries.iter().filter(|(_, document, _)| written.contains(*document)) {
        transaction.charges.add(project, entry.cost());
    }
    transaction.commit().await?;
    Ok(written)
}

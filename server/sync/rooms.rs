//! The rooms in memory: loading them, committing their edits together, and letting idle ones go.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use prose_lang::flat::{Edit, Flat};
use tokio::sync::{Notify, OnceCell, watch};
use tokio::time::{sleep, sleep_until, timeout};

use super::log::Entry;
use super::room::Room;
use crate::app::{App, heavy};
use crate::error::{Error, Result};
use crate::ids::{ProjectId, ScriptId};
use crate::live::Close;
use crate::scripts;
use crate::store::Store;

/// An edit after a quiet spell is committed at once; in a busy one, this many milliseconds' worth share a commit.
const COMMIT_INTERVAL: Duration = Duration::from_millis(30);
const RETRY_INTERVAL: Duration = Duration::from_millis(500);
const COMMIT_PATIENCE: Duration = Duration::from_secs(10);
/// Work on more than this many bytes is moved off the threads that serve sockets.
const HEAVY_BYTES: usize = 128 * 1024;

pub struct Rooms {
    store: Store,
    slots: Mutex<HashMap<ScriptId, Slot>>,
    uncommitted: Arc<Uncommitted>,
}

struct Slot {
    room: Arc<OnceCell<Arc<OpenRoom>>>,
    last_used: Instant,
}

#[derive(Default)]
struct Uncommitted {
    rooms: Mutex<HashMap<ScriptId, Arc<OpenRoom>>>,
    added: Notify,
}

/// Holding one keeps the room in memory.
pub struct OpenRoom {
    project: ProjectId,
    script: ScriptId,
    room: tokio::sync::Mutex<Room>,
    committed: watch::Sender<i64>,
    uncommitted: Arc<Uncommitted>,
}

impl Rooms {
    pub fn new(store: Store) -> Self {
        Self { store, slots: Mutex::default(), uncommitted: Arc::default() }
    }

    pub async fn open(&self, project: &ProjectId, script: &ScriptId) -> Result<Arc<OpenRoom>> {
        let cell = {
            let mut slots = self.slots.lock();
            let slot = slots
                .entry(script.clone())
                .or_insert(Slot { room: Arc::default(), last_used: Instant::now() });
            slot.last_used = Instant::now();
            slot.room.clone()
        };
        let load = async || {
            let entries = Entry::read_all(&self.store, script).await?;
            let room = heavy(|| Room::load(&entries))?;
            Ok(Arc::new(OpenRoom {
                project: project.clone(),
                script: script.clone(),
                committed: watch::Sender::new(room.log().committed),
                room: room.into(),
                uncommitted: self.uncommitted.clone(),
            }))
        };
        cell.get_or_try_init(load).await.cloned()
    }

    pub fn all(&self) -> Vec<Arc<OpenRoom>> {
        self.slots.lock().values().filter_map(|slot| slot.room.get().cloned()).collect()
    }

    /// A room with uncommitted edits is held by the commit queue, so it never counts as idle.
    fn take_idle(&self, idle_time: Duration) -> Vec<Slot> {
        let mut slots = self.slots.lock();
        let idle = slots.extract_if(|_, slot| {
            let is_held = slot.room.get().is_some_and(|room| Arc::strong_count(room) > 1);
            if is_held || Arc::strong_count(&slot.room) > 1 {
                slot.last_used = Instant::now();
                return false;
            }
            slot.last_used.elapsed() >= idle_time
        });
        idle.map(|(_, slot)| slot).collect()
    }
}

impl OpenRoom {
    /// Does `work` on the room, and queues for commit whatever that changed. `input_bytes` is the size of
    /// what the work brings with it.
    pub async fn with<T>(self: &Arc<Self>, input_bytes: usize, work: impl FnOnce(&mut Room) -> T) -> T {
        let mut room = self.room.lock().await;
        let before = room.log().position;
        let result =
            if room.size() + input_bytes > HEAVY_BYTES { heavy(|| work(&mut room)) } else { work(&mut room) };
        if room.log().position != before {
            self.uncommitted.add(self.clone());
        }
        result
    }

    /// The three maps and their log position, once all that they hold is on disk.
    pub async fn committed_state(self: &Arc<Self>) -> Result<(Flat, i64)> {
        let (flat, position) = self.with(0, |room| (room.flat(), room.log().position)).await;
        self.committed_up_to(position).await?;
        Ok((flat, position))
    }

    /// Applies the edits that `plan` makes from the script as it is now. `all_committed` waits for the disk.
    pub async fn edit(self: &Arc<Self>, plan: impl FnOnce(&Flat) -> Result<Vec<Edit>>) -> Result<()> {
        self.with(HEAVY_BYTES, |room| Ok::<_, Error>(room.edit(&plan(&room.flat())?)?)).await
    }

    pub async fn all_committed(&self) -> Result<()> {
        let position = self.room.lock().await.log().position;
        self.committed_up_to(position).await
    }

    async fn committed_up_to(&self, position: i64) -> Result<()> {
        let mut committed = self.committed.subscribe();
        let wait = committed.wait_for(|committed| *committed >= position);
        timeout(COMMIT_PATIENCE, wait).await.map(drop).map_err(|_| Error::Unavailable)
    }
}

impl From<Close> for Error {
    fn from(refusal: Close) -> Self {
        match refusal {
            Close::OverLimit(reason) => Self::OverLimit(reason.to_owned()),
            _ => Self::Unavailable,
        }
    }
}

impl Uncommitted {
    fn add(&self, room: Arc<OpenRoom>) {
        self.rooms.lock().insert(room.script.clone(), room);
        self.added.notify_one();
    }
}

/// Writes all rooms' new edits in one transaction, again and again. Nothing leaves a room until it is on disk.
pub async fn keep_committing(app: App) {
    let uncommitted = &app.rooms.uncommitted;
    loop {
        uncommitted.added.notified().await;
        let next_turn = tokio::time::Instant::now() + COMMIT_INTERVAL;
        let rooms = std::mem::take(&mut *uncommitted.rooms.lock());
        let mut batch = Vec::new();
        for room in rooms.into_values() {
            if let Some(entry) = room.with(0, Room::uncommitted).await {
                batch.push((room, entry));
            }
        }
        if batch.is_empty() {
            continue;
        }
        if let Err(error) = write(&app.store, &batch).await {
            tracing::error!("cannot save edits, and will try again: {error}");
            batch.into_iter().for_each(|(room, _)| uncommitted.add(room));
            sleep(RETRY_INTERVAL).await;
            continue;
        }
        for (room, entry) in batch {
            scripts::compile_soon(&app, &room.project);
            room.room.lock().await.mark_committed(&entry);
            room.committed.send_replace(entry.position);
        }
        sleep_until(next_turn).await;
    }
}

async fn write(store: &Store, batch: &[(Arc<OpenRoom>, Entry)]) -> sqlx::Result<()> {
    let mut transaction = store.begin().await?;
    for (room, entry) in batch {
        entry.write(&mut transaction, &room.script).await?;
    }
    transaction.commit().await
}

pub async fn keep_evicting(app: App, idle_time: Duration) {
    loop {
        sleep(idle_time / 4).await;
        let idle = app.rooms.take_idle(idle_time);
        if !idle.is_empty() {
            heavy(|| drop(idle));
        }
    }
}

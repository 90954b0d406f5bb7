//! The rooms in memory: loading them, sharing them between tasks, and letting idle ones go.

use std::collections::HashMap;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use axum::extract::FromRef;
use parking_lot::Mutex;
use prose_lang::flat::Flat;
use tokio::sync::{OnceCell, watch};
use tokio::time::{sleep, timeout};
use tokio_util::task::AbortOnDropHandle;

use super::committer::Uncommitted;
use super::follower::follow;
use super::log::{Row, Stored};
use super::memory::RoomMemory;
use super::relay::Relay;
use super::room::Room;
use crate::platform::error::{Error, Result};
use crate::platform::ids::{DocumentId, ProjectId};
use crate::platform::store::Store;
use crate::platform::{blocking, blocking_if, budget};
use crate::realtime::{Close, Hub};

const COMMIT_TIMEOUT: Duration = Duration::from_secs(10);
/// Kept low, because yrs takes quadratic time over rival writes to one key.
const LIGHT_INPUT_BYTES: usize = 8 * 1024;

#[derive(Clone, FromRef)]
pub struct Rooms {
    pub hub: Hub,
    #[from_ref(skip)]
    slots: Arc<Mutex<HashMap<DocumentId, Slot>>>,
    #[from_ref(skip)]
    pub(super) uncommitted: Arc<Uncommitted>,
}

struct Slot {
    room: Arc<OnceCell<Arc<OpenRoom>>>,
    last_used: Instant,
}

/// Holding one keeps the room in memory.
pub struct OpenRoom {
    pub(super) project: ProjectId,
    pub(super) document: DocumentId,
    room: tokio::sync::Mutex<Room>,
    pub(super) memory: RoomMemory,
    is_busy: AtomicBool,
    durable: watch::Sender<u64>,
    uncommitted: Arc<Uncommitted>,
    follower: Mutex<Weak<AbortOnDropHandle<()>>>,
}

/// While one is held, the room hears from the other nodes.
pub type Following = Option<Arc<AbortOnDropHandle<()>>>;

impl Rooms {
    pub fn new(hub: Hub) -> Self {
        Self { hub, slots: Arc::default(), uncommitted: Arc::default() }
    }

    /// The room has all that any node committed before the call.
    pub(super) async fn open(&self, project: &ProjectId, document: &DocumentId) -> Result<Arc<OpenRoom>> {
        let cell = {
            let mut slots = self.slots.lock();
            let slot = slots
                .entry(document.clone())
                .or_insert(Slot { room: Arc::default(), last_used: Instant::now() });
            slot.last_used = Instant::now();
            slot.room.clone()
        };
        let load = || async {
            let stored = Stored::read(&self.hub.store, document, i64::MAX).await?;
            let memory = RoomMemory::new(&self.hub.budget, budget::party());
            memory.grow(stored.size())?;
            let room = blocking_if(stored.size() > LIGHT_INPUT_BYTES, || {
                let mut room = Room::load(&stored, Relay::new(&self.hub.bus, document))?;
                room.fit(&memory);
                anyhow::Ok(room)
            })?;
            Ok::<_, Error>(Arc::new(OpenRoom {
                project: project.clone(),
                document: document.clone(),
                room: room.into(),
                memory,
                is_busy: AtomicBool::new(false),
                durable: watch::Sender::new(0),
                uncommitted: self.uncommitted.clone(),
                follower: Mutex::default(),
            }))
        };
        let room = budget::restarting(|| cell.get_or_try_init(load)).await?.clone();
        if self.hub.bus.is_shared() {
            room.catch_up(&self.hub.store).await?;
        }
        Ok(room)
    }

    /// The document's maps as of a row of its log.
    pub async fn read(&self, document: &DocumentId, position: i64) -> Result<Flat> {
        let room = self.slots.lock().get(document).and_then(|slot| slot.room.get().cloned());
        if let Some(room) = room {
            // A change whose commit went unconfirmed leaves the room behind its log.
            if room.with(0, |room| room.ledger().position).await < position {
                room.catch_up(&self.hub.store).await?;
            }
            if let Some(flat) = room.with(0, |room| room.ledger().is_at(position).then(|| room.flat())).await
            {
                return Ok(flat);
            }
        }
        let stored = Stored::read(&self.hub.store, document, position).await?;
        Ok(blocking_if(stored.size() > LIGHT_INPUT_BYTES, || stored.flat())?)
    }

    /// Brings a committed row to those who have the document open, on any node.
    pub(super) async fn pass_on(&self, project: &ProjectId, document: &DocumentId, row: &Row) -> Result<()> {
        Relay::new(&self.hub.bus, document).committed();
        // A room that is still loading may have read the log before the commit.
        if self.slots.lock().contains_key(document) {
            let room = self.open(project, document).await?;
            if !room.with(row.records.len(), |room| room.take_row(row)).await? {
                room.catch_up(&self.hub.store).await?;
            }
        }
        Ok(())
    }

    pub(super) fn follow(&self, room: &Arc<OpenRoom>) -> Following {
        let mut follower = room.follower.lock();
        follower.upgrade().or_else(|| {
            let start = || {
                tokio::spawn(follow(
                    room.clone(),
                    Relay::new(&self.hub.bus, &room.document),
                    self.hub.store.clone(),
                ))
            };
            let task = Arc::new(AbortOnDropHandle::new(self.hub.bus.is_shared().then(start)?));
            *follower = Arc::downgrade(&task);
            Some(task)
        })
    }

    /// For a room that has panicked. It is loaded afresh, and its editors send their unsaved edits again.
    pub(super) async fn discard(&self, room: &Arc<OpenRoom>) {
        tracing::error!("script {} is loaded again after a fault", room.document);
        self.slots.lock().remove(&room.document);
        room.with(0, |room| room.abandon(Close::TryAgain("The script is being loaded again."))).await;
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
        let was_queued = room.ledger().needs_commit();
        let is_slow = input_bytes > LIGHT_INPUT_BYTES || !room.is_light();
        self.is_busy.store(is_slow, Relaxed);
        let result = blocking_if(is_slow, || {
            let result = work(&mut room);
            room.fit(&self.memory);
            result
        });
        self.is_busy.store(false, Relaxed);
        if room.ledger().needs_commit() && !was_queued {
            self.uncommitted.add(self);
        }
        let durable = room.ledger().durable();
        self.durable.send_if_modified(|known| std::mem::replace(known, durable) != durable);
        result
    }

    /// Whether work that may take long is under way.
    pub(super) fn is_busy(&self) -> bool {
        self.is_busy.load(Relaxed)
    }

    /// Takes in the rows that other nodes have written. Returns whether there were any.
    pub(super) async fn catch_up(self: &Arc<Self>, store: &Store) -> Result<bool> {
        let position = self.room.lock().await.ledger().position;
        let rows = Row::between(store, &self.document, position, i64::MAX).await?;
        for row in &rows {
            self.with(row.records.len(), |room| room.take_row(row)).await?;
        }
        Ok(!rows.is_empty())
    }

    pub async fn all_committed(self: &Arc<Self>) -> Result<()> {
        let count = self.with(0, Room::want_all).await;
        let mut durable = self.durable.subscribe();
        let wait = durable.wait_for(|durable| *durable >= count);
        timeout(COMMIT_TIMEOUT, wait).await.map(drop).map_err(|_| Error::Unavailable)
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

pub async fn keep_evicting(rooms: Rooms, idle_time: Duration) {
    loop {
        sleep(idle_time / 4).await;
        let idle = rooms.take_idle(idle_time);
        if !idle.is_empty() {
            blocking(|| drop(idle));
        }
    }
}

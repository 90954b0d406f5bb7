//! A queue for working memory. A party has one job in it at a time, so parties take turns.

use std::sync::Arc;

use tokio::runtime::Handle;
use tokio::sync::{Mutex, OwnedMutexGuard, OwnedSemaphorePermit, Semaphore};
use tokio::time::{Instant, timeout_at};

use super::{MIB, Party};
use crate::platform::error::{Error, Result};
use crate::platform::keyed::WeakMap;

const WORTH_RETURNING: usize = 64 * MIB;

pub struct Lane {
    mebibytes: usize,
    /// A permit is a mebibyte.
    room: Arc<Semaphore>,
    /// A party's other jobs wait for its lock.
    queues: WeakMap<Party, Mutex<()>>,
    /// Each waiting job has a clone.
    waiters: Arc<()>,
}

pub struct Turn {
    /// All of the lane is enough for anything.
    pub covers: usize,
    _room: OwnedSemaphorePermit,
    _own: OwnedMutexGuard<()>,
}

impl Drop for Turn {
    /// The allocator would keep what a big job has freed, in pieces that the next may have no use for.
    fn drop(&mut self) {
        if let Some(runtime) = Handle::try_current().ok().filter(|_| self.covers > WORTH_RETURNING) {
            runtime.spawn_blocking(|| mimalloc::collect(true));
        }
    }
}

impl Lane {
    pub fn new(capacity: usize) -> Self {
        let mebibytes = capacity / MIB;
        let room = Arc::new(Semaphore::new(mebibytes));
        Self { mebibytes, room, queues: WeakMap::default(), waiters: Arc::default() }
    }

    pub fn capacity(&self) -> usize {
        self.mebibytes * MIB
    }

    pub fn in_use(&self) -> usize {
        (self.mebibytes - self.room.available_permits()) * MIB
    }

    pub fn waiting(&self) -> usize {
        Arc::strong_count(&self.waiters) - 1
    }

    /// A job that is bigger than the lane runs alone in it.
    pub async fn enter(&self, party: &Party, bytes: usize, deadline: Instant) -> Result<Turn> {
        let _waiter = self.waiters.clone();
        let queue = self.queues.get_or(party.clone(), Mutex::default);
        let is_first = Arc::strong_count(&queue) == 1;
        let own = timeout_at(deadline, queue.lock_owned()).await.map_err(|_| Error::OverShare)?;
        let wanted = bytes.div_ceil(MIB).min(self.mebibytes);
        let room = timeout_at(deadline, self.room.clone().acquire_many_owned(wanted as u32)).await;
        Ok(Turn {
            covers: if wanted == self.mebibytes { usize::MAX } else { wanted * MIB },
            _room: room
                .map_err(|_| if is_first { Error::Busy } else { Error::OverShare })?
                .expect("the semaphore is never closed"),
            _own: own,
        })
    }
}

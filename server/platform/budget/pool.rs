//! Memory that is kept for an unknown time. Nobody can wait for that, so asking for too much is refused.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;

use super::Party;
use crate::platform::error::{Error, Result};

pub struct Pool {
    capacity: usize,
    held: Mutex<Held>,
}

#[derive(Default)]
struct Held {
    in_all: usize,
    by_party: HashMap<Party, usize>,
}

/// Dropping it gives the memory back.
#[derive(Default)]
pub struct Hold(Option<(Arc<Pool>, Party, usize)>);

impl Pool {
    pub fn new(capacity: usize) -> Arc<Self> {
        Arc::new(Self { capacity, held: Mutex::default() })
    }

    pub fn in_use(&self) -> usize {
        self.held.lock().in_all
    }

    /// A party may hold twice as much as it leaves free. So the fuller the pool, the smaller a share, and there is
    /// always room for someone who wants little.
    pub fn take(self: &Arc<Self>, party: Party, bytes: usize) -> Result<Hold> {
        let mut held = self.held.lock();
        let own = held.by_party.get(&party).copied().unwrap_or_default();
        let left_free = self.capacity.saturating_sub(held.in_all + bytes);
        if own + bytes > 2 * left_free {
            return Err(if own > 0 { Error::OverShare } else { Error::Busy });
        }
        held.in_all += bytes;
        held.by_party.insert(party.clone(), own + bytes);
        Ok(Hold(Some((self.clone(), party, bytes))))
    }
}

impl Hold {
    pub fn bytes(&self) -> usize {
        self.0.as_ref().map_or(0, |(_, _, bytes)| *bytes)
    }
}

impl Drop for Hold {
    fn drop(&mut self) {
        let Some((pool, party, bytes)) = self.0.take() else { return };
        let mut held = pool.held.lock();
        held.in_all -= bytes;
        let own = held.by_party.remove(&party).unwrap_or_default() - bytes;
        held.by_party.extend((own > 0).then_some((party, own)));
    }
}

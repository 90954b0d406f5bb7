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
pub struct Hold {
    /// Outside a job, nothing is counted.
    account: Option<(Arc<Pool>, Party)>,
    bytes: usize,
}

impl Pool {
    pub fn new(capacity: usize) -> Arc<Self> {
        Arc::new(Self { capacity, held: Mutex::default() })
    }

    pub fn in_use(&self) -> usize {
        self.held.lock().in_all
    }

    pub fn hold(self: &Arc<Self>, party: Party) -> Hold {
        Hold { account: Some((self.clone(), party)), bytes: 0 }
    }

    /// A party may hold twice as much as it leaves free. So the fuller the pool, the smaller a share, and there is
    /// always room for someone who wants little.
    fn exchange(&self, party: &Party, old: usize, new: usize) -> Result<()> {
        let mut held = self.held.lock();
        let own = held.by_party.get(party).copied().unwrap_or_default() - old + new;
        let in_all = held.in_all - old + new;
        let is_over = |own: usize, in_all: usize| own > 2 * self.capacity.saturating_sub(in_all);
        if new > old && is_over(own, in_all) {
            return Err(match own > new {
                _ if is_over(new, new) => Error::NeedsMoreMemory,
                true => Error::OverShare,
                false => Error::Busy,
            });
        }
        held.in_all = in_all;
        match own {
            0 => held.by_party.remove(party),
            _ => held.by_party.insert(party.clone(), own),
        };
        Ok(())
    }
}

impl Hold {
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// It stays as it was if this fails. Shrinking never does.
    pub fn resize(&mut self, bytes: usize) -> Result<()> {
        if let Some((pool, party)) = self.account.as_ref().filter(|_| bytes != self.bytes) {
            pool.exchange(party, self.bytes, bytes)?;
        }
        self.bytes = bytes;
        Ok(())
    }

    pub fn release(&mut self) {
        let _ = self.resize(0);
    }
}

impl Drop for Hold {
    fn drop(&mut self) {
        self.release();
    }
}

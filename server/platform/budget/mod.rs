//! One budget for a node's memory and heavy work, shared fairly between those who use it. See `docs/operations.md`.
//!
//! Each request, socket message and compile runs as a job of one [`Party`]. Work that passes waits for its turn with
//! [`need`]; memory that stays, such as a running game's, is asked for with [`hold`]. Light amounts pass at once.

pub mod cost;
mod job;
mod lane;
mod pool;

use std::net::IpAddr;
use std::sync::Arc;

pub use job::{allowance, end_turn, gather, hold, identify, need, note_commit, party, restarting, spawn};
use lane::Lane;
pub use pool::{Hold, Pool};

use super::ids::{ProjectId, UserId};

const MIB: usize = 1024 * 1024;
pub const DEFAULT_MEMORY: usize = 1024 * MIB;
/// Work that needs no more is over in a few milliseconds, so little of it is ever under way.
pub const LIGHT_NEED: usize = 4 * MIB;

/// Whose share something comes out of.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Party {
    User(UserId),
    /// The games that fetch with its build tokens, and the visitors of its play links.
    Project(ProjectId),
    /// Someone who has not logged in.
    Address(IpAddr),
    /// Work that nobody is waiting for.
    Server,
}

pub enum Cache {
    Builds,
    Games,
    Releases,
    Snapshots,
    Trees,
}

#[derive(Clone)]
pub struct Budget(Arc<Shared>);

struct Shared {
    memory: usize,
    /// Modest work has a lane of its own, so it never waits behind a huge script.
    modest: Lane,
    big: Lane,
    lasting: Arc<Pool>,
    spare: Arc<Pool>,
}

impl Default for Budget {
    fn default() -> Self {
        Self::new(DEFAULT_MEMORY)
    }
}

impl Budget {
    /// Work gets a third of `memory`, what lasts two fifths, and the caches the rest.
    pub fn new(memory: usize) -> Self {
        let (modest, big) = (Lane::new(memory / 12), Lane::new(memory / 4));
        let [lasting, spare] = [memory / 5; 2].map(Pool::new);
        Self(Arc::new(Shared { memory, modest, big, lasting, spare }))
    }

    /// The bytes that a cache may take.
    pub fn cache(&self, cache: Cache) -> usize {
        match cache {
            Cache::Builds => self.0.memory / 10,
            Cache::Releases | Cache::Snapshots | Cache::Trees => self.0.memory / 32,
            Cache::Games => self.0.memory / 64,
        }
    }

    /// An empty hold on memory that cannot be done without, such as a running game's.
    pub fn lasting(&self, party: Party) -> Hold {
        self.0.lasting.hold(party)
    }

    /// An empty hold on memory that only saves time, so taking it never costs anyone a refusal.
    pub fn spare(&self, party: Party) -> Hold {
        self.0.spare.hold(party)
    }

    /// The bytes that jobs have reserved, and those that are held.
    pub fn in_use(&self) -> usize {
        self.0.modest.in_use() + self.0.big.in_use() + self.0.lasting.in_use() + self.0.spare.in_use()
    }

    /// The number of jobs that wait for a turn.
    pub fn waiting(&self) -> usize {
        self.0.modest.waiting() + self.0.big.waiting()
    }

    fn lane(&self, bytes: usize) -> &Lane {
        if bytes <= self.0.modest.capacity() / 3 { &self.0.modest } else { &self.0.big }
    }
}

#[cfg(test)]
mod tests;

//! Counts what happens in each project, so that an answer kept in memory can tell that it is out of date.

use std::hash::{BuildHasher, RandomState};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::SeqCst;

/// Projects share counters, which bounds the memory and only makes an answer look old too soon.
const COUNTERS: usize = 1024;

pub struct Versions {
    projects: [AtomicU64; COUNTERS],
    everywhere: AtomicU64,
    hasher: RandomState,
}

impl Default for Versions {
    fn default() -> Self {
        Self {
            projects: [const { AtomicU64::new(0) }; COUNTERS],
            everywhere: AtomicU64::new(0),
            hasher: RandomState::new(),
        }
    }
}

impl Versions {
    pub fn of(&self, project: &str) -> u64 {
        self.counter(project).load(SeqCst) + self.everywhere.load(SeqCst)
    }

    pub fn advance(&self, project: &str) {
        self.counter(project).fetch_add(1, SeqCst);
    }

    pub fn advance_all(&self) {
        self.everywhere.fetch_add(1, SeqCst);
    }

    fn counter(&self, project: &str) -> &AtomicU64 {
        &self.projects[self.hasher.hash_one(project) as usize % COUNTERS]
    }
}

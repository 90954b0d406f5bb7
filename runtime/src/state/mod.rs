//! Everything that changes while scripts run.

mod bits;
mod boards;
mod collections;
mod departed;
mod lists;
mod loose;
mod mail;
mod memory;
mod objects;
mod progress;
mod texts;
mod values;

pub use bits::{Bits, CHUNK, rows};
pub use boards::{Boards, Cells};
use collections::Collections;
pub use collections::{Items, Size};
use foldhash::HashMap;
pub use lists::Change;
pub use mail::{Bag, Delivery, LETTER_BYTES, Letter};
pub use objects::{Objects, Traits};
pub use progress::{Clock, Progress, SLACK, Wait};
pub use texts::Texts;

use crate::Budgets;
use crate::math::Random;
use crate::vm::{NOBODY, Task};
use crate::word::Word;

#[derive(Clone)]
pub struct State {
    pub budgets: Budgets,
    pub spent: Spent,
    pub clock: Clock,
    pub random: Random,
    pub texts: Texts,
    pub collections: Collections,
    /// The steps that the instruction which is running has taken, beside those that it says itself.
    pub effort: usize,
    pub boards: Boards,
    pub objects: Objects,
    pub prefabs: HashMap<Word, Prefab>,
    /// One for each sentence of the program.
    pub progress: Vec<Progress>,
    /// The bytes of all waits and timers. [`Self::recount`] works it out afresh.
    pub remembered: usize,
    /// The waits that end in this sentence's turn, each with its sentence; the next is last.
    pub due: Vec<(usize, Wait)>,
    /// The task of the wait that was resumed last, whose values nothing else may still hold.
    pub resumed: Task,
    /// The objects that scripts have removed in this tick. A message may yet name them.
    pub just_removed: Bits,
    /// What this tick's sentences see.
    pub arrived: Bag,
    /// What arrives on the next tick.
    pub sent: Bag,
    /// The text `told`.
    pub told: Word,
    /// The next number for a removed object.
    pub next_gone: u64,
    /// The bytes of texts, lists and tables at which the next collection of garbage is due.
    collect_at: usize,
    /// How many removed objects kept their rows when the gaps were last closed.
    kept_rows: usize,
    new_rows: Vec<Option<u32>>,
    buffer: String,
}

/// What this tick has used of the budgets.
#[derive(Clone, Default)]
pub struct Spent {
    pub steps: u64,
    pub messages: usize,
    /// The messages for many, which may each reach an object that is spawned after them.
    pub broadcasts: usize,
    pub spawns: usize,
    /// The events in sentences' inboxes.
    pub deliveries: usize,
    /// The instructions of the sentences that have been tried for events.
    pub event_code: u64,
}

/// What a new object of some kind starts with.
#[derive(Clone)]
pub struct Prefab {
    pub casts: Vec<usize>,
    pub whiteboard: Vec<(Word, Word)>,
}

impl State {
    pub fn new(seed: u64) -> Self {
        let mut texts = Texts::new();
        Self {
            budgets: Budgets::default(),
            spent: Spent::default(),
            clock: Clock::default(),
            random: Random(seed),
            told: texts.intern("told"),
            texts,
            collections: Collections::default(),
            effort: 0,
            kept_rows: 0,
            boards: Boards::default(),
            objects: Objects::new(),
            prefabs: HashMap::default(),
            progress: Vec::new(),
            remembered: 0,
            due: Vec::new(),
            resumed: Task::new(NOBODY),
            just_removed: Bits::default(),
            arrived: Bag::default(),
            sent: Bag::default(),
            next_gone: 1,
            collect_at: memory::LEAST_GARBAGE,
            new_rows: Vec::new(),
            buffer: String::new(),
        }
    }

    /// The steps that the next try may take.
    #[inline]
    pub fn allowance(&self) -> i64 {
        let left = self.budgets.steps_per_tick.saturating_sub(self.spent.steps);
        self.budgets.steps.min(left.max(Budgets::LAST_STEPS)).min(i64::MAX as u64) as i64
    }

    /// Adds an object with what its prefab gives it. The id must be free.
    pub fn create(&mut self, id: crate::ObjectId, traits: Traits) -> usize {
        let row = self.objects.add(id, traits);
        if let Some(prefab) = self.prefabs.get(&traits.prefab) {
            prefab.casts.iter().for_each(|cast| self.objects.casts[*cast].insert(row));
            prefab.whiteboard.iter().for_each(|(key, value)| self.boards.set(row, *key, *value));
        }
        row
    }

    /// The row must be alive, and not `world`.
    pub fn remove(&mut self, row: usize) {
        self.objects.remove(row);
        // What it held is garbage as soon as no event names it.
        self.collect_at = self.collect_at.saturating_sub(self.boards.depart(row));
    }
}

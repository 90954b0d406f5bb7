//! How far each object has got with a sentence.

use super::{Bits, Delivery};
use crate::vm::Task;
use crate::word::Word;

#[derive(Clone, Default)]
pub struct Progress {
    /// The objects that `started()` has happened to.
    pub started: Bits,
    /// The objects for which it was true when last tried, if it remembers that.
    pub holds: Bits,
    pub waiting: Bits,
    /// The objects whose wait ended in this tick.
    pub resumed: Bits,
    pub waits: Vec<Wait>,
    /// For each `every`, the time at which it is next due for each row; NaN before it is first set.
    pub timers: Vec<Vec<f64>>,
    /// This tick's events, sorted.
    pub inbox: Vec<Delivery>,
    /// Whether it has been tried for its new objects ahead of its turn in this tick, and for which it fired then.
    pub is_early: bool,
    pub fired_early: Bits,
}

/// A suspended THEN.
#[derive(Clone)]
pub struct Wait {
    pub task: Task,
    pub due: f64,
    /// Which of the sentence's waits it is at.
    pub point: usize,
    pub variables: Vec<Word>,
}

impl Wait {
    /// What one with so many variables costs.
    pub fn bytes(variables: usize) -> usize {
        72 + variables * size_of::<Word>()
    }

    pub fn words_mut(&mut self) -> impl Iterator<Item = &mut Word> {
        self.task.words_mut().into_iter().chain(&mut self.variables)
    }
}

impl Progress {
    /// Of its waits and timers.
    pub fn bytes(&self) -> usize {
        let waits = self.waits.iter().map(|wait| Wait::bytes(wait.variables.len()));
        waits.chain(self.timers.iter().map(|dues| size_of_val(&dues[..]))).sum()
    }

    pub fn inbox_of(&self, row: usize) -> std::ops::Range<usize> {
        let before = |row| self.inbox.partition_point(|delivery| delivery.row() < row);
        before(row)..before(row + 1)
    }

    /// Gives the bytes that this frees.
    pub fn forget(&mut self, row: usize) -> usize {
        for set in [&mut self.started, &mut self.holds, &mut self.waiting] {
            set.remove(row);
        }
        self.timers.iter_mut().filter_map(|timer| timer.get_mut(row)).for_each(|due| *due = f64::NAN);
        let dropped = self.waits.extract_if(.., |wait| wait.task.row == row);
        dropped.map(|wait| Wait::bytes(wait.variables.len())).sum()
    }

    /// Moves each row down to its new place, or drops it if it has none.
    pub fn renumber(&mut self, new_row: impl Fn(usize) -> Option<usize> + Copy) {
        for set in [&mut self.started, &mut self.holds, &mut self.waiting] {
            set.renumber(new_row);
        }
        self.waits.retain_mut(|wait| new_row(wait.task.row).map(|row| wait.task.row = row).is_some());
        for timer in &mut self.timers {
            let mut rows = 0..;
            timer.retain(|_| rows.next().and_then(new_row).is_some());
        }
    }
}

/// Times this near to each other count as the same, so that six ticks of a sixtieth are a tenth however they round.
pub const SLACK: f64 = 1e-6;

/// Seconds, summed so that rounding does not build up.
#[derive(Clone, Default)]
pub struct Clock {
    pub time: f64,
    /// What the last sum lost.
    pub carry: f64,
    pub delta: f64,
}

impl Clock {
    pub fn advance(&mut self, delta: f64) {
        let (step, before) = (delta + self.carry, self.time);
        self.time += step;
        (self.carry, self.delta) = (step - (self.time - before), delta);
    }

    /// What is due by this time has come.
    pub fn horizon(&self) -> f64 {
        self.time + SLACK
    }
}

//! One tick: each top-level sentence in turn, for every object that has its script.

mod events;
mod few;
mod sentence;
mod starts;
mod waits;

use crate::program::Sentence;
use crate::state::{Bits, Delivery, Spent, rows};
use crate::vectorized::Temporaries;
use crate::vm::{Machine, NOBODY, Task};

/// What a tick works with, kept so that the next allocates nothing.
#[derive(Default)]
pub struct Scratch {
    /// This tick's events for each of the program's topics, sorted.
    topics: Vec<Vec<Delivery>>,
    /// The objects for which a sentence of the current top-level chain has fired.
    pub taken: Bits,
    pub room: Temporaries,
}

pub struct Tick<'a> {
    pub machine: Machine<'a>,
    pub scratch: &'a mut Scratch,
}

impl Tick<'_> {
    pub fn run(&mut self, seconds: f64) {
        let (program, state) = (self.machine.program, &mut *self.machine.state);
        state.clock.advance(seconds);
        state.spent = Spent::default();
        state.objects.settle();
        std::mem::swap(&mut state.arrived, &mut state.sent);
        self.machine.watcher.begin(state);
        self.route();
        self.start_newcomers();
        let mut next = 0;
        while let Some(top) = program.tops.get(next).map(|top| &program.sentences[*top]) {
            let done = if top.plain > 0 { self.run_through(top) } else { 0 };
            if done == 0 {
                self.turn(top);
            }
            next += done.max(1);
        }
        let state = &mut *self.machine.state;
        self.machine.watcher.end(program, state);
        state.objects.newcomers = false;
        state.arrived.clear();
        state.resumed = Task::new(NOBODY);
        state.just_removed.clear();
        state.compact();
    }

    fn turn(&mut self, top: &Sentence) {
        if !top.otherwise {
            self.scratch.taken.clear();
        }
        if top.in_function {
            return;
        }
        if !self.machine.state.progress[top.index].is_early {
            self.gather_events(top);
        }
        let has_waits = self.gather_waits(top);
        if top.listeners.is_empty() {
            self.poll(top);
        } else {
            self.deliver(top);
            self.end_early(top);
        }
        if has_waits {
            self.end_waits(top);
        }
    }

    fn poll(&mut self, top: &Sentence) {
        let (program, watcher) = (self.machine.program, &self.machine.watcher);
        let has_breakpoint = |sentence| watcher.breaks_at(program, sentence).is_some();
        let may_vectorize = !(watcher.is_on && program.sentences[top.tree()].iter().any(has_breakpoint));
        for chunk in 0..self.machine.state.objects.casts[top.cast].chunks() {
            let players = self.machine.state.objects.players(top.cast, chunk);
            let left = if may_vectorize { self.run_vectorized(top, chunk, players) } else { players };
            rows(chunk, left).for_each(|row| self.poll_one(top, row));
        }
    }

    fn poll_one(&mut self, top: &Sentence, row: usize) {
        self.resume_up_to(row);
        let allowed = !self.scratch.taken.has(row);
        if self.visit(top, Task::new(row), allowed) && top.chained {
            self.scratch.taken.insert(row);
        }
    }

    fn deliver(&mut self, top: &Sentence) {
        // An object's own firing does not keep it from being tried for its next event.
        let (mut last, mut allowed) = (0, true);
        let is_early = self.machine.state.progress[top.index].is_early;
        for at in 0..self.machine.state.progress[top.index].inbox.len() {
            let delivery = self.machine.state.progress[top.index].inbox[at];
            let row = delivery.row();
            if row != last {
                self.resume_up_to(row);
                (last, allowed) = (row, !self.scratch.taken.has(row));
            }
            let is_done = is_early && delivery.is_start();
            if allowed && !is_done && self.attempt_event(top, Task::new(row), delivery) && top.chained {
                self.scratch.taken.insert(row);
            }
        }
    }
}

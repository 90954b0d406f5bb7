//! `started()` sentences come before all others of their tick, so that no script sees a game that is half set up.

use super::Tick;
use crate::program::Sentence;
use crate::vm::Task;

impl Tick<'_> {
    pub(super) fn start_newcomers(&mut self) {
        let program = self.machine.program;
        if self.machine.state.objects.newcomers {
            program.starters.iter().for_each(|top| self.start_early(&program.sentences[*top]));
        }
    }

    /// Begins a sentence's turn, and tries it for `started()` alone. The rest of the turn stays where it was.
    fn start_early(&mut self, top: &Sentence) {
        let state = &*self.machine.state;
        let is_new = |chunk| {
            state.objects.players(top.cast, chunk) & !state.progress[top.index].started.chunk(chunk) != 0
        };
        if !(0..state.objects.casts[top.cast].chunks()).any(is_new) {
            return;
        }
        self.gather_events(top);
        self.machine.state.progress[top.index].is_early = true;
        for at in 0..self.machine.state.progress[top.index].inbox.len() {
            let delivery = self.machine.state.progress[top.index].inbox[at];
            if delivery.is_start()
                && self.attempt_event(top, Task::new(delivery.row()), delivery)
                && top.chained
            {
                self.machine.state.progress[top.index].fired_early.insert(delivery.row());
            }
        }
    }

    pub(super) fn end_early(&mut self, top: &Sentence) {
        let progress = &mut self.machine.state.progress[top.index];
        if std::mem::take(&mut progress.is_early) {
            progress.fired_early.iter().for_each(|row| self.scratch.taken.insert(row));
            progress.fired_early.clear();
        }
    }
}

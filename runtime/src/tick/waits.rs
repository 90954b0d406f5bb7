//! Carrying on with a THEN whose wait is over.

use std::cmp::Reverse;

use super::Tick;
use crate::program::Sentence;
use crate::state::{Delivery, Wait};
use crate::vm::Owner;

impl Tick<'_> {
    /// Lines up the waits that end in this turn. Says whether the sentence, or one under it, ever waits.
    pub(super) fn gather_waits(&mut self, top: &Sentence) -> bool {
        let (state, mut has_waits) = (&mut *self.machine.state, false);
        let (horizon, is_early) = (state.clock.horizon(), state.progress[top.index].is_early);
        let inbox = std::mem::take(&mut state.progress[top.index].inbox);
        // A wait that began ahead of this turn lasts until a later tick.
        let is_new = |row| is_early && inbox.binary_search(&Delivery::started(row)).is_ok();
        for sentence in
            self.machine.program.sentences[top.tree()].iter().filter(|each| !each.waits.is_empty())
        {
            let over = state.progress[sentence.index]
                .waits
                .extract_if(.., |wait| wait.due <= horizon && !is_new(wait.task.row));
            state.due.extend(over.map(|wait| (sentence.index, wait)));
            has_waits = true;
        }
        state.progress[top.index].inbox = inbox;
        state.due.sort_unstable_by_key(|(sentence, wait)| Reverse((wait.task.row, *sentence)));
        has_waits
    }

    /// Resumes the waits of this object and of all older ones.
    #[inline]
    pub(super) fn resume_up_to(&mut self, row: usize) {
        while self.machine.state.due.last().is_some_and(|(_, wait)| wait.task.row <= row) {
            self.resume_next();
        }
    }

    fn resume_next(&mut self) {
        let (state, stack) = (&mut *self.machine.state, &mut *self.machine.stack);
        let Some((index, mut wait)) = state.due.pop() else { return };
        let (sentence, mut task) = (&self.machine.program.sentences[index], wait.task);
        state.remembered -= Wait::bytes(wait.variables.len());
        state.resumed = task;
        state.progress[index].waiting.remove(task.row);
        state.progress[index].resumed.insert(task.row);
        self.machine.watcher.resumed(index, task.row);
        stack.words[..wait.variables.len()].copy_from_slice(&wait.variables);
        wait.variables.clear();
        stack.spare.push(wait.variables);
        if state.objects.running.has(task.row) {
            let exit = self.machine.run(Owner::Sentence(index), sentence.waits[wait.point].resume, &mut task);
            self.finish(sentence, task, exit);
        }
    }

    pub(super) fn end_waits(&mut self, top: &Sentence) {
        self.resume_up_to(usize::MAX);
        let progress = &mut self.machine.state.progress[top.tree()];
        // With no event it was not visited, but a sentence that is busy still counts as firing.
        if top.chained && !top.listeners.is_empty() {
            for busy in [&progress[0].waiting, &progress[0].resumed] {
                (0..busy.chunks())
                    .for_each(|chunk| *self.scratch.taken.chunk_mut(chunk) |= busy.chunk(chunk));
            }
        }
        progress.iter_mut().for_each(|progress| progress.resumed.clear());
    }
}

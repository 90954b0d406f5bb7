//! A polled sentence's turn, chunk by chunk.

use super::{Vectorized, lanes};
use crate::program::Sentence;
use crate::state::{CHUNK, rows};
use crate::tick::Tick;
use crate::vm::{Owner, Phase, Task};

/// Whether a chunk has so few objects that the machine is quicker.
fn is_sparse(mask: u64) -> bool {
    let without_oldest = |mask: u64| mask & mask.wrapping_sub(1);
    without_oldest(without_oldest(mask)) == 0
}

impl Tick<'_> {
    /// Deals with those of a chunk's `players` that it can, and gives the rest.
    #[inline]
    pub(crate) fn run_vectorized(&mut self, top: &Sentence, chunk: usize, players: u64) -> u64 {
        let ours = players & !self.machine.watcher.rows.chunk(chunk);
        let allowed = ours & !self.scratch.taken.chunk(chunk);
        let done = match &top.vectorized {
            _ if is_sparse(ours) => 0,
            Vectorized::None => 0,
            Vectorized::Sift(test) => {
                let tried = self.on_page(top, chunk, allowed);
                let (truth, odd) =
                    lanes::test(test, self.machine.state, chunk, tried, &mut self.scratch.room);
                let progress = &self.machine.state.progress[top.tree()];
                let unfinished =
                    progress.iter().map(|each| each.holds.chunk(chunk) | each.waiting.chunk(chunk));
                ours & !unfinished.fold(truth | odd, |all, each| all | each)
            }
            Vectorized::SelfContained(..) => {
                let fired = self.run_together(top, chunk, ours, allowed);
                if top.chained {
                    *self.scratch.taken.chunk_mut(chunk) |= fired;
                }
                ours
            }
        };
        players & !done
    }

    #[inline]
    fn on_page(&self, sentence: &Sentence, chunk: usize, mask: u64) -> u64 {
        let Some(page) = sentence.page else { return mask };
        let traits = &self.machine.state.objects.traits[chunk * CHUNK..];
        rows(0, mask).fold(0, |on, lane| on | u64::from(traits[lane].page == page) << lane)
    }

    /// What `visit` does for each object in `present`. Gives those for which the sentence fired.
    fn run_together(&mut self, sentence: &Sentence, chunk: usize, mut present: u64, allowed: u64) -> u64 {
        let Vectorized::SelfContained(test, actions) = &sentence.vectorized else {
            unreachable!("all under a self-contained sentence is self-contained")
        };
        let tried = self.on_page(sentence, chunk, allowed);
        let (truth, odd) = lanes::test(test, self.machine.state, chunk, tried, &mut self.scratch.room);
        let mut fired = truth;
        for row in rows(chunk, odd) {
            fired |= u64::from(self.visit(sentence, Task::new(row), true)) << (row % CHUNK);
        }
        present &= !odd;
        let mut held = 0;
        if sentence.remembers {
            let holds = self.machine.state.progress[sentence.index].holds.chunk_mut(chunk);
            (held, *holds) = (*holds & present, *holds & !present | truth);
        } else {
            present = truth;
        }
        let phases =
            [(Phase::Start, truth & !held), (Phase::Update, truth & held), (Phase::End, held & !truth)];
        for action in actions {
            let timed = phases.iter().filter(|(phase, _)| action.phases & *phase as u8 != 0);
            let active = present & timed.fold(0, |all, (_, mask)| all | mask);
            if active == 0 {
                continue;
            }
            let odd = lanes::act(action, self.machine.state, chunk, active, &mut self.scratch.room);
            if odd != 0 {
                present &= !odd;
                phases.iter().for_each(|(phase, mask)| {
                    self.carry_on(sentence, action.start, *phase, chunk, odd & mask)
                });
            }
        }
        let (program, mut taken) = (self.machine.program, 0);
        for sub in sentence.subs.iter().filter(|_| present != 0).map(|sub| &program.sentences[*sub]) {
            taken = if sub.otherwise { taken } else { 0 };
            taken |= self.run_together(sub, chunk, present, present & truth & !taken);
        }
        fired
    }

    /// Hands objects to the machine in the middle of a THEN.
    #[cold]
    fn carry_on(&mut self, sentence: &Sentence, start: u32, phase: Phase, chunk: usize, mask: u64) {
        for row in rows(chunk, mask) {
            let mut task = Task { phase, ..Task::new(row) };
            let exit = self.machine.run(Owner::Sentence(sentence.index), start, &mut task);
            self.finish(sentence, task, exit);
        }
    }
}

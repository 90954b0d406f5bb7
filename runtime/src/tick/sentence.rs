//! Trying one sentence, and those under it, for one object. Each function says whether the sentence fired.

use super::Tick;
use crate::fault::Trouble;
use crate::program::Sentence;
use crate::state::Delivery;
use crate::vm::{Exit, Owner, Phase, Task};
use crate::word::Word;

/// What trying a sub-sentence for an event costs. Events under events multiply, so they need a limit.
const EVENT_STEPS: u64 = 50;
/// Straight code takes no steps, but a long sentence can be tried for a great many events. That has a budget of its own.
const EVENT_CODE_FOR_A_STEP: u64 = 16;

impl Tick<'_> {
    /// Unless it is `allowed`, the sentence counts as false without being tried.
    #[inline]
    pub(crate) fn visit(&mut self, sentence: &Sentence, task: Task, allowed: bool) -> bool {
        if !self.machine.state.objects.running.has(task.row) {
            return false;
        }
        let mut resumed = false;
        if !sentence.waits.is_empty() {
            let progress = &self.machine.state.progress[sentence.index];
            resumed = progress.resumed.has(task.row);
            if progress.waiting.has(task.row) || resumed && !sentence.under_event {
                return sentence.under_event || progress.holds.has(task.row);
            }
        }
        if sentence.listeners.is_empty() {
            self.attempt(sentence, task, allowed) || resumed
        } else {
            allowed && self.attempt_events(sentence, task) || resumed
        }
    }

    fn attempt_events(&mut self, sentence: &Sentence, task: Task) -> bool {
        let mut fired = false;
        let is_nested =
            sentence.parent.is_some_and(|parent| self.machine.program.sentences[parent].under_event);
        for at in self.machine.state.progress[sentence.index].inbox_of(task.row) {
            let state = &mut *self.machine.state;
            if is_nested {
                state.spent.steps += EVENT_STEPS;
                if state.spent.steps > state.budgets.steps_per_tick {
                    let (owner, at) = (Owner::Sentence(sentence.index), sentence.when as usize);
                    self.machine.report(owner, at, task.row, Trouble::steps());
                    break;
                }
            }
            let delivery = state.progress[sentence.index].inbox[at];
            fired |= self.attempt_event(sentence, task, delivery);
        }
        fired
    }

    #[inline]
    pub(super) fn attempt_event(&mut self, sentence: &Sentence, mut task: Task, delivery: Delivery) -> bool {
        let state = &mut *self.machine.state;
        let is_waiting = !sentence.waits.is_empty() && state.progress[sentence.index].waiting.has(task.row);
        if is_waiting || !state.objects.running.has(task.row) {
            return false;
        }
        let last = &self.machine.program.sentences[sentence.end - 1];
        state.spent.event_code += u64::from(last.stop - sentence.when);
        if state.spent.event_code / EVENT_CODE_FOR_A_STEP > state.budgets.steps_per_tick {
            let (owner, at) = (Owner::Sentence(sentence.index), sentence.when as usize);
            self.machine.report(owner, at, task.row, Trouble::steps());
            return false;
        }
        if let Some(letter) = delivery.letter(&state.arrived) {
            let is_message = letter.name == state.told;
            if !is_message && state.is_withdrawn(letter.name, letter.it, task.row) {
                return false;
            }
            if is_message || letter.it != Word::NOTHING {
                (task.it, task.named) = (letter.it, letter.it);
            }
            *if is_message { &mut task.value } else { &mut task.event } = letter.value;
        }
        self.attempt(sentence, task, true)
    }

    #[inline]
    fn attempt(&mut self, sentence: &Sentence, mut task: Task, allowed: bool) -> bool {
        let (state, owner, row) = (&*self.machine.state, Owner::Sentence(sentence.index), task.row);
        let held = sentence.remembers && state.progress[sentence.index].holds.has(row);
        if allowed && sentence.page.is_none_or(|page| page == state.objects.traits[row].page) {
            (task.phase, task.fired) = (if held { Phase::Update } else { Phase::Start }, false);
            let exit = self.machine.run(owner, sentence.when, &mut task);
            if task.fired {
                if sentence.remembers {
                    self.machine.state.progress[sentence.index].holds.insert(row);
                }
                self.finish(sentence, task, exit);
            }
            if exit != Exit::Missed {
                return task.fired;
            }
        }
        if sentence.remembers {
            self.machine.state.progress[sentence.index].holds.remove(row);
            task.phase = Phase::End;
            let ends = held && sentence.has_end && self.machine.state.objects.running.has(row);
            let exit = if ends { self.machine.run(owner, sentence.then, &mut task) } else { Exit::Done };
            self.finish(sentence, task, exit);
        }
        false
    }

    /// What follows a THEN: the sub-sentences, unless it was cut short.
    #[inline]
    pub(crate) fn finish(&mut self, sentence: &Sentence, task: Task, exit: Exit) {
        if exit == Exit::Done && !sentence.subs.is_empty() {
            self.visit_subs(sentence, task);
        }
    }

    fn visit_subs(&mut self, sentence: &Sentence, task: Task) {
        let (program, mut taken) = (self.machine.program, false);
        for sub in sentence.subs.iter().map(|sub| &program.sentences[*sub]) {
            taken &= sub.otherwise;
            taken |= self.visit(sub, task, task.phase != Phase::End && !taken);
        }
    }
}

//! Checks: scripts that run once, for no object, to give a verdict.

use crate::program::{Listener, Sentence};
use crate::vm::{Exit, Machine, NOBODY, Owner, Task};

impl Machine<'_> {
    /// A script of sentences can serve as a check too, so a game need not know how a rule was written.
    pub fn check(&mut self, script: usize) {
        let (program, mut task) = (self.program, Task::new(NOBODY));
        if let Some(start) = program.scripts[script].check {
            self.run(Owner::Check(script), start, &mut task);
        } else {
            self.try_once(program.tops.iter().filter(|top| program.sentences[**top].script == script), task);
        }
    }

    /// As on an object's first tick, but ending at the first fault, which is `None`.
    fn try_once<'a>(&mut self, siblings: impl Iterator<Item = &'a usize>, task: Task) -> Option<()> {
        let (program, mut taken) = (self.program, false);
        for sentence in siblings.map(|index| &program.sentences[*index]) {
            taken &= sentence.otherwise;
            if !taken && is_tried_at_first(sentence) {
                let mut task = task;
                match self.run(Owner::Sentence(sentence.index), sentence.when, &mut task) {
                    Exit::Missed => continue,
                    Exit::Done => self.try_once(sentence.subs.iter(), task)?,
                    Exit::Faulted | Exit::Waiting => return None,
                }
                taken = true;
            }
        }
        Some(())
    }
}

fn is_tried_at_first(sentence: &Sentence) -> bool {
    let starts = sentence.listeners.iter().any(|listener| matches!(listener, Listener::Started));
    !sentence.in_function && sentence.page.is_none() && (starts || sentence.listeners.is_empty())
}

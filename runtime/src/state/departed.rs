//! Removed objects that an event still names. Whoever handles that event can read them.

use super::{Bits, State};
use crate::fault::Trouble;
use crate::vm::Task;
use crate::word::Word;

impl State {
    /// Visits what the event of a task names: its `it`, its message's value, and its own values.
    fn named_by(&self, task: &Task, visit: &mut dyn FnMut(Word)) {
        [task.named, task.value].into_iter().for_each(&mut *visit);
        if task.event.is_collection() {
            self.collections.items(task.event).values.iter().copied().for_each(visit);
        }
    }

    /// The row of an object that is there, or that the task's event names.
    #[inline]
    pub fn readable_row(&self, word: Word, task: &Task) -> Result<Option<usize>, Trouble> {
        Ok(self.row(word)?.or_else(|| self.departed_row(word, task)))
    }

    #[cold]
    fn departed_row(&self, word: Word, task: &Task) -> Option<usize> {
        let mut is_named = false;
        self.named_by(task, &mut |named| is_named |= named == word);
        word.as_row().filter(|row| is_named && *row != task.row)
    }

    /// The rows of the removed objects that are named by an event which is on its way, or being handled, and of
    /// those that may still come to be.
    pub fn departed(&self) -> Bits {
        let mut rows = Bits::default();
        self.just_removed.iter().for_each(|row| rows.insert(row));
        let mut visit = |word: Word| {
            word.as_row()
                .filter(|row| !self.objects.alive.has(*row))
                .into_iter()
                .for_each(|row| rows.insert(row))
        };
        for bag in [&self.arrived, &self.sent] {
            bag.letters
                .iter()
                .flat_map(|letter| [letter.it, letter.value, letter.first])
                .for_each(&mut visit);
            bag.values.iter().copied().for_each(&mut visit);
        }
        let waits = self.progress.iter().flat_map(|progress| &progress.waits);
        let waits = waits.chain(self.due.iter().map(|(_, wait)| wait)).map(|wait| &wait.task);
        let tasks = waits.filter(|task| self.objects.alive.has(task.row)).chain([&self.resumed]);
        tasks.for_each(|task| self.named_by(task, &mut visit));
        rows
    }

    /// Whether an event is a bump whose other party a third object has removed.
    #[inline]
    pub fn is_withdrawn(&self, name: Word, it: Word, row: usize) -> bool {
        let remover = it.as_row().map_or(Word::NOTHING, |other| self.objects.traits[other].remover);
        remover != Word::NOTHING
            && remover != Word::object(row)
            && matches!(&*self.text(name), "bumped" | "bumped_any")
    }
}

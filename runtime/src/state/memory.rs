//! The memory budget, and giving back what removed objects and unused texts, lists and tables hold.

use super::loose::KEY_BYTES;
use super::objects::OBJECT_BYTES;
use super::{CHUNK, Delivery, Progress, State, Texts};
use crate::fault::Trouble;
use crate::word::Word;

/// Less garbage than this is not worth a collection.
pub const LEAST_GARBAGE: usize = 16 * 1024;
/// Each change to a list leaves a little garbage, so with lists it is better to wait for this much.
const LEAST_GARBAGE_WITH_LISTS: usize = 512 * 1024;

impl State {
    #[inline]
    pub fn bytes(&self) -> usize {
        let mail = self.sent.bytes() + self.arrived.bytes() + self.spent.deliveries * size_of::<Delivery>();
        self.heap() + self.boards.bytes() + self.objects.rows() * OBJECT_BYTES + mail + self.remembered
    }

    pub fn recount(&mut self) {
        self.remembered = self.progress.iter().map(Progress::bytes).sum();
    }

    #[inline]
    pub fn afford(&self, bytes: usize) -> Result<(), Trouble> {
        if self.bytes() + bytes > self.budgets.memory { Err(Trouble::memory()) } else { Ok(()) }
    }

    pub fn afford_object(&self) -> Result<(), Trouble> {
        self.afford(OBJECT_BYTES)
    }

    /// Writes to a column. Nothing is written for an object that is not there.
    #[inline]
    pub fn write_cell(&mut self, column: u32, row: usize, value: Word) -> Result<(), Trouble> {
        match self.boards.cell_mut(column, row) {
            Some(cell) => *cell = value.plain(),
            None => self.grow_column(column, row, value)?,
        }
        Ok(())
    }

    #[cold]
    fn grow_column(&mut self, column: u32, row: usize, value: Word) -> Result<(), Trouble> {
        if self.objects.alive.has(row) {
            self.afford(self.boards.growth(column, row))?;
            self.boards.set_cell(column, row, value);
        }
        Ok(())
    }

    #[inline]
    pub fn write(&mut self, row: usize, key: Word, value: Word) -> Result<(), Trouble> {
        if let Some(column) = self.boards.find_column(key) {
            return self.write_cell(column, row, value);
        }
        match self.boards.loose_mut(row, key) {
            Some(cell) => *cell = value.plain(),
            None => self.afford(KEY_BYTES).map(|()| self.boards.set(row, key, value))?,
        }
        Ok(())
    }

    #[inline]
    fn heap(&self) -> usize {
        self.texts.bytes + self.collections.bytes
    }

    #[inline]
    pub fn has_garbage(&self) -> bool {
        self.heap() >= self.collect_at
    }

    /// Brings the next collection forward. With the budget used up, nothing could grow enough to make it due.
    pub fn expect_garbage(&mut self) {
        self.collect_at = 0;
    }

    /// Frees the texts, lists and tables that neither the state nor the code and its registers hold.
    #[cold]
    pub fn collect(&mut self, constants: &[Word], registers: &mut [Word]) {
        let departed = self.departed();
        self.boards.bury(|row| self.objects.alive.has(row) || departed.has(row), self.objects.rows());
        let (mut texts, mut collections) =
            (std::mem::take(&mut self.texts), std::mem::take(&mut self.collections));
        let mut mark = |word: &mut Word| match word.is_collection() {
            true => collections.mark(word, &mut |inner| texts.mark(inner)),
            false => texts.mark(*word),
        };
        self.visit_words(&mut mark);
        registers.iter_mut().for_each(mark);
        let held = self.boards.keys().chain(self.prefabs.keys().copied()).chain([self.told]);
        held.chain(constants.iter().copied()).for_each(|word| texts.mark(word));
        Texts::sweep(&mut texts);
        let least = if collections.bytes > 0 { LEAST_GARBAGE_WITH_LISTS } else { 0 };
        collections.sweep();
        (self.texts, self.collections) = (texts, collections);
        // In proportion to what a collection looks at, but early enough that garbage does not use up the budget.
        let room = self.budgets.memory.saturating_sub(self.bytes());
        self.collect_at = self.heap() + self.bytes().max(least).min(room / 2).max(LEAST_GARBAGE);
    }

    /// Closes the gaps that removed objects left, once there are enough. Only between ticks.
    pub fn compact(&mut self) {
        self.objects.settle();
        let rows = self.objects.rows();
        if rows - 1 - self.objects.living() < (rows / 4).max(CHUNK / 2) + self.kept_rows {
            return;
        }
        let (mut new_rows, mut next) = (std::mem::take(&mut self.new_rows), 0..);
        new_rows.clear();
        let departed = self.departed();
        self.kept_rows = departed.iter().count();
        let is_kept = |row| self.objects.alive.has(row) || departed.has(row);
        new_rows.extend((0..rows).map(|row| if is_kept(row) { next.next() } else { None }));
        let new_row = |row: usize| Some((*new_rows.get(row)?)? as usize);
        self.boards.renumber(new_row);
        self.objects.renumber(new_row);
        self.progress.iter_mut().for_each(|progress| progress.renumber(new_row));
        self.recount();
        let first_gone = self.next_gone;
        let mut renumber = |word: &mut Word| {
            if let Some(row) = word.as_row() {
                *word = new_row(row).map_or(Word::gone(first_gone + row as u64), Word::object);
            }
        };
        self.visit_words(&mut renumber);
        self.collections.words_mut().for_each(renumber);
        self.next_gone += rows as u64;
        self.new_rows = new_rows;
    }

    fn visit_words(&mut self, mut visit: impl FnMut(&mut Word)) {
        self.boards.values_mut().for_each(&mut visit);
        self.objects.words_mut().for_each(&mut visit);
        self.arrived.words_mut().chain(self.sent.words_mut()).for_each(&mut visit);
        let waits = self.progress.iter_mut().flat_map(|progress| &mut progress.waits);
        let due = self.due.iter_mut().map(|(_, wait)| wait);
        waits.chain(due).flat_map(|wait| wait.words_mut()).for_each(&mut visit);
        let starting = self.prefabs.values_mut().flat_map(|prefab| &mut prefab.whiteboard);
        starting.flat_map(|(key, value)| [key, value]).chain(self.resumed.words_mut()).for_each(visit);
    }
}

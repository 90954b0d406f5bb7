//! What scripts do with lists and tables, within the budgets. The 0 of a key that was never set counts as an empty one.

use prose_lang::limits::MAX_VALUE_DEPTH;

use super::State;
use super::collections::{Collection, Edit, HOLE, ITEM_BYTES, Items, Size};
use crate::fault::Trouble;
use crate::word::Word;
use crate::{FaultKind, Value};

/// Moving or copying so many items is one step.
const ITEMS_PER_STEP: usize = 16;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Change {
    Append,
    Insert,
    Replace,
    Remove,
    /// Of the first item that equals the value.
    RemoveValue,
}

impl State {
    /// Counts steps before they are taken, so that work which is too much is never begun.
    #[inline]
    pub fn work(&mut self, steps: usize) -> Result<(), Trouble> {
        self.effort = self.effort.saturating_add(steps);
        if steps > 0 && self.effort as i64 > self.allowance() { Err(Trouble::steps()) } else { Ok(()) }
    }

    #[inline]
    pub fn size(&self, word: Word) -> Size {
        if word.is_collection() {
            return self.collections.size(word);
        }
        let text = word.as_text().map_or(0, |index| self.texts.get(index).len());
        Size { bytes: (ITEM_BYTES + text) as u32, depth: 0 }
    }

    /// The steps that going through all of a value takes.
    pub fn extent(&self, word: Word) -> usize {
        if word.is_collection() { self.collections.size(word).bytes as usize / ITEM_BYTES } else { 0 }
    }

    /// The bytes and the depth of a collection of these items.
    pub fn measure(&self, items: &Items) -> (u64, u8) {
        let sizes = items.keys.iter().chain(&items.values).map(|word| self.size(*word));
        sizes.fold((ITEM_BYTES as u64, 1), |(bytes, depth), it| {
            (bytes + u64::from(it.bytes), depth.max(it.depth + 1))
        })
    }

    /// A table's keys must differ.
    pub fn make(&mut self, is_table: bool, mut items: Items) -> Result<Word, Trouble> {
        self.work(1 + items.values.len() / 4)?;
        self.afford(items.cost())?;
        items.values.iter_mut().for_each(|value| *value = value.plain());
        let (bytes, mut depth) = self.measure(&items);
        if usize::from(depth) > MAX_VALUE_DEPTH {
            depth = items.values.iter().try_fold(1, |depth, it| Ok(self.depth_around(*it)?.max(depth)))?;
        }
        let size = self.allow(bytes, depth)?;
        self.collections.add(is_table, items, size).ok_or_else(Trouble::memory)
    }

    pub fn make_list(&mut self, values: Vec<Word>) -> Result<Word, Trouble> {
        self.make(false, Items::list(values))
    }

    #[inline]
    fn allow(&self, bytes: u64, depth: u8) -> Result<Size, Trouble> {
        match bytes <= (self.budgets.memory as u64).min(1 << 31) {
            true => Ok(Size { bytes: bytes as u32, depth }),
            false => Err(Trouble::new(FaultKind::Memory, "This list or table holds too much.")),
        }
    }

    /// The levels that a collection needs to hold a value.
    #[inline]
    fn depth_around(&mut self, value: Word) -> Result<u8, Trouble> {
        let mut depth = self.size(value).depth;
        if usize::from(depth) >= MAX_VALUE_DEPTH {
            self.work(self.extent(value))?;
            depth = self.exact_depth(value);
        }
        let refusal = || Trouble::new(FaultKind::Depth, crate::Error::TooDeep.to_string());
        (usize::from(depth) < MAX_VALUE_DEPTH).then_some(depth + 1).ok_or_else(refusal)
    }

    #[cold]
    fn exact_depth(&self, word: Word) -> u8 {
        let deepest = |items: &Items| items.values.iter().map(|item| self.exact_depth(*item)).max();
        if word.is_collection() { 1 + deepest(&self.collections.items(word)).unwrap_or(0) } else { 0 }
    }

    /// The same list or table as a newest version, which can be read directly.
    #[inline]
    pub fn open(&mut self, word: Word) -> Result<Word, Trouble> {
        match self.collections.find_newest(word) {
            Some(newest) => Ok(newest),
            None if word.is_collection() => self.copy(word),
            None if word.float() == 0.0 => self.make_list(Vec::new()),
            None => Err(self.wrong_type("a list or a table", word)),
        }
    }

    pub fn open_list(&mut self, word: Word) -> Result<Word, Trouble> {
        let is_list = word.is_collection() && !word.is_table() || word.float() == 0.0;
        if is_list { self.open(word) } else { Err(self.wrong_type("a list", word)) }
    }

    /// A copy of a list's items, to make another from.
    pub fn list(&mut self, word: Word) -> Result<Vec<Word>, Trouble> {
        let list = self.open_list(word)?;
        self.work(self.collections.get(list).len() / ITEMS_PER_STEP)?;
        Ok(self.collections.get(list).items.values.clone())
    }

    fn copy(&mut self, word: Word) -> Result<Word, Trouble> {
        let items = &self.collections.get(word).items;
        self.afford(items.cost())?;
        self.work(1 + items.values.len() / ITEMS_PER_STEP)?;
        self.collections.copy(word).ok_or_else(Trouble::memory)
    }

    /// The position that an index stands for, if it is a whole number from 1 to `last`.
    pub fn position(
        &self,
        index: Word,
        last: usize,
        refusal: impl FnOnce(Value<'static>) -> String,
    ) -> Result<usize, Trouble> {
        match index.as_index().filter(|index| (1..=last).contains(index)) {
            Some(index) => Ok(index - 1),
            None => {
                // With all its digits, or 3.0000000000000004 would be refused as 3.
                let exact = prose_lang::Value::Number(self.number(index)?).to_string();
                Err(Trouble::new(FaultKind::Range, refusal(exact.into())))
            }
        }
    }

    fn list_position(&self, list: &Collection, index: Word, beyond: usize) -> Result<u32, Trouble> {
        let refusal =
            |index: Value| format!("There is no item {index} in a list whose length is {}.", list.len());
        self.position(index, list.len() + beyond, refusal).map(|at| at as u32)
    }

    /// `word` is a newest version. A key that a table lacks reads as 0.
    pub fn item(&mut self, word: Word, index: Word) -> Result<Word, Trouble> {
        let key = if word.is_table() { self.key(index)? } else { index };
        let collection = self.collections.get(word);
        Ok(match word.is_table() {
            true => collection.position(key).map_or(Word::ZERO, |at| collection.items.values[at]),
            false => collection.items.values[self.list_position(collection, index, 0)? as usize],
        })
    }

    /// The index of the first item of a newest version that equals a value, or a table's key for it.
    pub fn find(&mut self, word: Word, value: Word) -> Result<Option<Word>, Trouble> {
        let (length, extent) = (self.collections.get(word).items.values.len(), self.extent(word));
        self.work(if value.is_collection() { extent } else { length / 4 })?;
        let (Items { values, keys }, value) = (&self.collections.get(word).items, value.plain());
        let found = match value.is_collection() {
            true => values.iter().position(|item| self.same(*item, value)),
            false => values.iter().position(|item| *item == value),
        };
        Ok(found.map(|at| keys.get(at).copied().unwrap_or(Word::number((at + 1) as f64))))
    }

    /// The language's `==`, for words that are not the same.
    #[inline(never)]
    pub fn equal_contents(&mut self, a: Word, b: Word) -> Result<bool, Trouble> {
        if !b.is_collection() || self.size(a).bytes != self.size(b).bytes {
            return Ok(false);
        }
        let (a, b) = (self.open(a)?, self.open(b)?);
        self.work(self.extent(a) / 4).map(|()| self.same(a, b))
    }

    /// The language's `==`. The order of a table's keys does not count.
    pub fn same(&self, a: Word, b: Word) -> bool {
        if a.equals(b) || !a.is_collection() || !b.is_collection() {
            return a.equals(b);
        }
        if a.is_table() != b.is_table() || self.size(a).bytes != self.size(b).bytes {
            return false;
        }
        let (these, those) = (self.collections.items(a), self.collections.items(b));
        if !a.is_table()
            || these.keys == those.keys && !these.values.iter().chain(&those.values).any(|it| *it == HOLE)
        {
            let mut pairs = these.values.iter().zip(&those.values);
            return these.values.len() == those.values.len() && pairs.all(|(a, b)| self.same(*a, *b));
        }
        let others: foldhash::HashMap<_, _> = those.entries().collect();
        let is_there = |(key, value)| others.get(&key).is_some_and(|other| self.same(value, *other));
        these.entries().count() == others.len() && these.entries().all(is_there)
    }

    /// Gives the list or table with one change. Replacing under a key of text starts a table.
    #[inline(never)]
    pub fn change(&mut self, change: Change, held: Word, index: Word, value: Word) -> Result<Word, Trouble> {
        let word = if self.collections.has_room(held) { held } else { self.make_room(change, held, index)? };
        let value = value.plain();
        let (edit, added) = match change {
            Change::RemoveValue => match self.find(word, value)? {
                Some(index) => return self.change(Change::Remove, word, index, Word::ZERO),
                None => return Ok(word),
            },
            Change::Replace | Change::Remove if word.is_table() => {
                let key = self.key(index)?;
                match (change, self.collections.get(word).position(key).map(|at| at as u32)) {
                    (Change::Replace, Some(at)) => (Edit::Replace { at, value }, self.size(value).bytes),
                    (Change::Replace, None) => {
                        (Edit::Add { key, value }, self.size(key).bytes + self.size(value).bytes)
                    }
                    (_, Some(at)) => (Edit::Replace { at, value: HOLE }, 0),
                    (_, None) => return Ok(word),
                }
            }
            _ if word.is_table() => return Err(self.wrong_type("a list", word)),
            _ => {
                let (list, bytes) = (self.collections.get(word), self.size(value).bytes);
                match change {
                    Change::Append => (Edit::Insert { at: list.len() as u32, value }, bytes),
                    Change::Insert => {
                        (Edit::Insert { at: self.list_position(list, index, 1)?, value }, bytes)
                    }
                    Change::Replace => {
                        (Edit::Replace { at: self.list_position(list, index, 0)?, value }, bytes)
                    }
                    _ => (Edit::Remove { at: self.list_position(list, index, 0)? }, 0),
                }
            }
        };
        let Items { values, keys } = &self.collections.get(word).items;
        let bytes = |words: &[Word], at: u32| self.size(words[at as usize]).bytes;
        let after = |at: u32| (values.len() - at as usize) / ITEMS_PER_STEP;
        let (removed, moved) = match edit {
            Edit::Replace { at, value: HOLE } => (bytes(keys, at) + bytes(values, at), 0),
            Edit::Replace { at, .. } => (bytes(values, at), 0),
            Edit::Remove { at } => (bytes(values, at), after(at)),
            Edit::Insert { at, .. } => (0, after(at)),
            Edit::Add { .. } => (0, 0),
        };
        self.work(moved)?;
        let (size, depth) = (self.size(word), self.depth_around(value)?);
        let size = self.allow(u64::from(size.bytes - removed) + u64::from(added), size.depth.max(depth))?;
        Ok(self.collections.edit(word, edit, size, moved))
    }

    fn make_room(&mut self, change: Change, held: Word, index: Word) -> Result<Word, Trouble> {
        let starts_table =
            held.float() == 0.0 && matches!(change, Change::Replace | Change::Remove) && !index.is_number();
        let mut word = if starts_table { self.make(true, Items::default())? } else { self.open(held)? };
        if self.collections.is_worn(word) {
            word = self.copy(word)?;
        }
        self.afford(self.collections.next_room(word).1)?;
        self.collections.make_room(word);
        Ok(word)
    }
}

//! Every list and table of a run.
//!
//! To scripts they are values, yet nothing counts who holds one. A word names a collection and a version of it. A change
//! happens in place, gives the next version, and logs how to take itself back. So assigning copies nothing, and changing
//! copies nothing. Only when an older version is used is it made again from the log, as a collection of its own.

use std::borrow::Cow;

use foldhash::HashMap;

use super::Bits;
use crate::word::{MOST_COLLECTIONS, Word};

/// What a collection costs beside its items.
const OVERHEAD: usize = 160;
/// What an item of a list costs. One of a table costs five times as much.
pub const ITEM_BYTES: usize = 8;
/// What a change costs until the next collection of garbage.
const UNDO_BYTES: usize = 24;
/// A table with more keys than this has an index.
const FEW_KEYS: usize = 8;
/// Where a table's key was removed. Values are stored plain, so none is this.
pub const HOLE: Word = Word::UNSET;
/// No value's word.
const FREE: Word = Word(u64::MAX);

/// What a value would take if nothing in it were shared. Limits on these bound all work that goes through one.
#[derive(Clone, Copy, Default)]
pub struct Size {
    pub bytes: u32,
    /// No less than its levels.
    pub depth: u8,
}

#[derive(Clone, Default)]
pub struct Items {
    pub values: Vec<Word>,
    /// Beside `values` in a table, and empty in a list.
    pub keys: Vec<Word>,
}

#[derive(Clone, Copy)]
pub enum Edit {
    Replace {
        at: u32,
        value: Word,
    },
    Insert {
        at: u32,
        value: Word,
    },
    /// A table's keys only ever grow at its end.
    Add {
        key: Word,
        value: Word,
    },
    Remove {
        at: u32,
    },
}

#[derive(Clone, Default)]
pub struct Collection {
    /// Its newest version.
    word: Word,
    pub items: Items,
    positions: HashMap<Word, u32>,
    holes: usize,
    size: Size,
    /// What takes each version back to the one before, with the size that it had.
    undo: Vec<Undo>,
    /// The changes that have been paid for in advance.
    room: usize,
    /// About how much work going back through all of `undo` is.
    effort: usize,
}

#[derive(Clone, Copy)]
enum Undo {
    Replace { at: u32, bytes: u32, value: Word },
    Insert { at: u32, bytes: u32, value: Word },
    Remove { at: u32, bytes: u32 },
}

#[derive(Clone, Default)]
pub struct Collections {
    all: Vec<Collection>,
    free: Vec<u32>,
    /// The collections that older versions have been made into.
    revived: HashMap<Word, Word>,
    marked: Bits,
    /// Those of which an older version is still held.
    logged: Bits,
    pub bytes: usize,
}

impl Items {
    pub fn list(values: Vec<Word>) -> Self {
        Self { values, keys: Vec::new() }
    }

    /// A table's keys and values.
    pub fn entries(&self) -> impl Iterator<Item = (Word, Word)> {
        self.keys.iter().copied().zip(self.values.iter().copied()).filter(|(_, value)| *value != HOLE)
    }

    pub fn cost(&self) -> usize {
        OVERHEAD + (self.values.len() + 4 * self.keys.len()) * ITEM_BYTES
    }

    /// Of two equal keys, the first gives the place and the last the value.
    pub fn with_distinct_keys(self) -> Self {
        let is_repeated = |at: usize| self.keys[..at].contains(&self.keys[at]);
        if self.keys.len() <= FEW_KEYS && !(0..self.keys.len()).any(is_repeated) {
            return self;
        }
        let (mut distinct, mut positions) = (Self::default(), HashMap::<Word, u32>::default());
        for (key, value) in self.keys.into_iter().zip(self.values) {
            match distinct
                .values
                .get_mut(*positions.entry(key).or_insert(distinct.keys.len() as u32) as usize)
            {
                Some(held) => *held = value,
                None => _ = (distinct.keys.push(key), distinct.values.push(value)),
            }
        }
        distinct
    }

    fn without_holes(self) -> Self {
        if self.keys.is_empty() {
            return self;
        }
        let (keys, values) = self.entries().unzip();
        Self { values, keys }
    }
}

impl Collection {
    pub fn len(&self) -> usize {
        self.items.values.len() - self.holes
    }

    /// Where a table has a key.
    #[inline]
    pub fn position(&self, key: Word) -> Option<usize> {
        let at = match self.items.keys.len() <= FEW_KEYS {
            true => self.items.keys.iter().rposition(|own| *own == key)?,
            false => *self.positions.get(&key)? as usize,
        };
        (self.items.values[at] != HOLE).then_some(at)
    }

    fn index_keys(&mut self) {
        let keys = &self.items.keys;
        if keys.len() > FEW_KEYS {
            let from = if self.positions.is_empty() { 0 } else { keys.len() - 1 };
            (from..keys.len()).for_each(|at| _ = self.positions.insert(keys[at], at as u32));
        }
    }

    #[inline]
    fn log(&mut self, undo: Undo) -> Word {
        self.undo.push(undo);
        self.room -= 1;
        self.word = self.word.next_version();
        self.word
    }

    /// The changes since a version, oldest first.
    fn since(&self, word: Word) -> &[Undo] {
        &self.undo[self.undo.len() - (self.word.version() - word.version())..]
    }
}

impl Collections {
    /// Nothing for an older version, or for a word that is no collection.
    #[inline]
    pub fn newest(&self, word: Word) -> Option<&Collection> {
        self.all.get(word.collection_index()).filter(|collection| collection.word == word)
    }

    /// The quick way to an item that is there.
    #[inline]
    pub fn item(&self, word: Word, index: Word) -> Option<Word> {
        let collection = self.newest(word)?;
        let at =
            if word.is_table() { collection.position(index)? } else { index.as_index()?.wrapping_sub(1) };
        collection.items.values.get(at).copied()
    }

    /// A list that is ready for a number to be put into it.
    #[inline]
    fn roomy_list(&mut self, word: Word, value: Word) -> Option<&mut Collection> {
        let is_ready = |list: &&mut Collection| list.word == word && list.room > 0;
        self.all
            .get_mut(word.collection_index())
            .filter(is_ready)
            .filter(|_| !word.is_table() && value.is_number())
    }

    #[inline]
    pub fn append_number(&mut self, word: Word, value: Word) -> Option<Word> {
        let list = self.roomy_list(word, value)?;
        let undo = Undo::Remove { at: list.items.values.len() as u32, bytes: list.size.bytes };
        list.items.values.push(value.plain());
        list.size.bytes += ITEM_BYTES as u32;
        Some(list.log(undo))
    }

    #[inline]
    pub fn replace_number(&mut self, word: Word, index: Word, value: Word) -> Option<Word> {
        let (list, at) = (self.roomy_list(word, value)?, index.as_index()?.wrapping_sub(1));
        let held = list.items.values.get_mut(at).filter(|held| held.is_number())?;
        let value = std::mem::replace(held, value.plain());
        Some(list.log(Undo::Replace { at: at as u32, bytes: list.size.bytes, value }))
    }

    pub fn get(&self, word: Word) -> &Collection {
        &self.all[word.collection_index()]
    }

    /// Of any version.
    #[inline]
    pub fn size(&self, word: Word) -> Size {
        let collection = self.get(word);
        match collection.since(word).first() {
            Some(Undo::Replace { bytes, .. } | Undo::Insert { bytes, .. } | Undo::Remove { bytes, .. }) => {
                Size { bytes: *bytes, ..collection.size }
            }
            None => collection.size,
        }
    }

    /// Of any version. A table's may have holes.
    pub fn items(&self, word: Word) -> Cow<'_, Items> {
        let collection = self.get(word);
        let mut items = Cow::Borrowed(&collection.items);
        for undo in collection.since(word).iter().rev() {
            let Items { values, keys } = items.to_mut();
            match *undo {
                Undo::Replace { at, value, .. } => values[at as usize] = value,
                Undo::Insert { at, value, .. } => values.insert(at as usize, value),
                Undo::Remove { at, .. } => _ = (values.remove(at as usize), keys.pop()),
            }
        }
        items
    }

    /// The same value as a newest version, if there is one.
    #[inline]
    pub fn find_newest(&self, word: Word) -> Option<Word> {
        let is_newest = |word: &Word| self.newest(*word).is_some();
        Some(word).filter(is_newest).or_else(|| self.revived.get(&word).copied().filter(is_newest))
    }

    /// Makes any version a collection of its own.
    pub fn copy(&mut self, word: Word) -> Option<Word> {
        let copy =
            self.add(word.is_table(), self.items(word).into_owned().without_holes(), self.size(word))?;
        self.revived.insert(word, copy);
        Some(copy)
    }

    pub fn add(&mut self, is_table: bool, items: Items, size: Size) -> Option<Word> {
        let index = self.free.pop().map_or(self.all.len(), |index| index as usize);
        if index == self.all.len() {
            self.all.push((index < MOST_COLLECTIONS).then(Collection::default)?);
        }
        self.bytes += items.cost();
        let word = Word::collection(index, is_table);
        self.all[index] = Collection { word, items, size, ..Collection::default() };
        self.all[index].index_keys();
        Some(word)
    }

    /// Whether copying it is cheaper than keeping its log or its holes.
    pub fn is_worn(&self, word: Word) -> bool {
        let collection = self.get(word);
        let length = collection.len();
        collection.effort > 4 * length + 256
            || collection.holes > length + FEW_KEYS
            || word.version() + self.next_room(word).0 >= MOST_COLLECTIONS
    }

    /// How many changes to pay for if it has no room left, and their bytes.
    pub fn next_room(&self, word: Word) -> (usize, usize) {
        let collection = self.get(word);
        let changes = collection.undo.len().clamp(1, 256);
        (changes, changes * (UNDO_BYTES + if word.is_table() { 5 } else { 1 } * ITEM_BYTES))
    }

    pub fn has_room(&self, word: Word) -> bool {
        self.newest(word).is_some_and(|collection| collection.room > 0)
    }

    pub fn make_room(&mut self, word: Word) {
        let (changes, bytes) = self.next_room(word);
        let collection = &mut self.all[word.collection_index()];
        (collection.room, collection.effort) = (changes, collection.effort + changes);
        self.bytes += bytes;
    }

    /// Changes a newest version that has room, and gives the next. `moved` is the work of shifting its items.
    pub fn edit(&mut self, word: Word, edit: Edit, size: Size, moved: usize) -> Word {
        let collection = &mut self.all[word.collection_index()];
        let (values, bytes) =
            (&mut collection.items.values, std::mem::replace(&mut collection.size, size).bytes);
        let undo = match edit {
            Edit::Replace { at, value } => {
                collection.holes += usize::from(value == HOLE);
                Undo::Replace { at, bytes, value: std::mem::replace(&mut values[at as usize], value) }
            }
            Edit::Insert { at, value } => {
                values.insert(at as usize, value);
                Undo::Remove { at, bytes }
            }
            Edit::Add { key, value } => {
                let at = values.len() as u32;
                values.push(value);
                collection.items.keys.push(key);
                collection.index_keys();
                Undo::Remove { at, bytes }
            }
            Edit::Remove { at } => Undo::Insert { at, bytes, value: values.remove(at as usize) },
        };
        collection.effort += moved;
        // Room is only given after a look at the effort.
        collection.room = if moved > 0 { collection.room.min(16) } else { collection.room };
        collection.log(undo)
    }

    pub fn words_mut(&mut self) -> impl Iterator<Item = &mut Word> {
        self.all.iter_mut().flat_map(|Collection { items, undo, .. }| {
            items.values.iter_mut().chain(undo.iter_mut().filter_map(Undo::value_mut))
        })
    }

    /// Keeps a collection and all that it holds, and tells `keep` of each other value in it. The word may be left over
    /// from an earlier try, and mean nothing.
    pub fn mark(&mut self, word: &mut Word, keep: &mut dyn FnMut(Word)) {
        let mut pending = Vec::new();
        self.reach(word, &mut pending);
        while let Some((index, is_log)) = pending.pop() {
            let collection = &mut self.all[index];
            let (mut values, mut undo) =
                (std::mem::take(&mut collection.items.values), std::mem::take(&mut collection.undo));
            collection.items.keys.iter().filter(|_| !is_log).for_each(|key| keep(*key));
            let mut visit = |word: &mut Word| match word.is_collection() {
                true => self.reach(word, &mut pending),
                false => keep(*word),
            };
            match is_log {
                true => undo.iter_mut().filter_map(Undo::value_mut).for_each(&mut visit),
                false => values.iter_mut().filter(|word| !word.is_number()).for_each(&mut visit),
            }
            (self.all[index].items.values, self.all[index].undo) = (values, undo);
        }
    }

    fn reach(&mut self, word: &mut Word, pending: &mut Vec<(usize, bool)>) {
        *word = self.find_newest(*word).unwrap_or(*word);
        let index = word.collection_index();
        let Some(collection) = self.all.get(index).filter(|collection| collection.word != FREE) else {
            return;
        };
        for (set, is_log) in [(&mut self.marked, false), (&mut self.logged, true)] {
            if !set.has(index) && (!is_log || collection.word != *word) {
                set.insert(index);
                pending.push((index, is_log));
            }
        }
    }

    /// Frees what has not been marked since the last sweep, and the logs that nothing needs.
    pub fn sweep(&mut self) {
        self.bytes = 0;
        for (index, collection) in self.all.iter_mut().enumerate().filter(|(_, it)| it.word != FREE) {
            if !self.marked.has(index) {
                *collection = Collection { word: FREE, ..Collection::default() };
                self.free.push(index as u32);
                continue;
            }
            if !self.logged.has(index) {
                (collection.undo, collection.effort) = (Vec::new(), 0);
            }
            collection.room = 0;
            self.bytes += collection.items.cost() + collection.undo.len() * UNDO_BYTES;
        }
        self.revived.clear();
        self.marked.clear();
        self.logged.clear();
    }
}

impl Undo {
    fn value_mut(&mut self) -> Option<&mut Word> {
        match self {
            Self::Replace { value, .. } | Self::Insert { value, .. } => Some(value),
            Self::Remove { .. } => None,
        }
    }
}

//! The object table. Rows are in order of age, and row 0 is `world`. A removed object keeps its row for a while.

use std::mem::take;

use foldhash::HashMap;

use super::Bits;
use crate::ObjectId;
use crate::word::Word;

/// What an object costs beside its whiteboard.
pub const OBJECT_BYTES: usize = 160;

#[derive(Clone, Copy)]
pub struct Traits {
    /// Text, which is empty if it has none; likewise its name and its pages.
    pub prefab: Word,
    pub name: Word,
    pub creator: Word,
    pub page: Word,
    pub next_page: Word,
    /// The first other object that removed it.
    pub remover: Word,
}

#[derive(Clone, Default)]
pub struct Objects {
    pub ids: Vec<ObjectId>,
    pub traits: Vec<Traits>,
    pub alive: Bits,
    /// The living objects that were there when this tick began.
    pub running: Bits,
    /// For each script name ever mentioned, the objects that have it.
    pub casts: Vec<Bits>,
    pub cast_of: HashMap<String, usize>,
    row_of: HashMap<ObjectId, u32>,
    named: HashMap<Word, u32>,
    /// By prefab.
    kinds: HashMap<Word, Kind>,
    /// The rows before this one have been admitted to `running`.
    admitted: usize,
    /// Whether any object has a page to turn to.
    pub turning: bool,
    /// Whether any object may have a script that has not started for it.
    pub newcomers: bool,
}

/// The objects of one prefab.
#[derive(Clone, Default)]
struct Kind {
    count: usize,
    /// Some may have been removed since.
    rows: Vec<usize>,
}

impl Traits {
    pub fn new(prefab: Word, name: Word, creator: Word) -> Self {
        Self { prefab, name, creator, page: Word::EMPTY, next_page: Word::EMPTY, remover: Word::NOTHING }
    }
}

impl Objects {
    pub fn new() -> Self {
        let world = Traits::new(Word::EMPTY, Word::EMPTY, Word::NOTHING);
        let mut objects = Self { ids: vec![0], traits: vec![world], admitted: 1, ..Self::default() };
        objects.alive.insert(0);
        objects
    }

    /// Forgets every object, but not which script has which cast.
    pub fn clear(&mut self) {
        self.casts.iter_mut().for_each(Bits::clear);
        *self = Self { casts: take(&mut self.casts), cast_of: take(&mut self.cast_of), ..Self::new() };
    }

    pub fn rows(&self) -> usize {
        self.ids.len()
    }

    /// How many are alive, not counting `world`.
    pub fn living(&self) -> usize {
        self.row_of.len()
    }

    #[inline]
    pub fn row(&self, id: ObjectId) -> Option<usize> {
        self.row_of.get(&id).map(|row| *row as usize)
    }

    #[inline]
    pub fn reference(&self, id: ObjectId) -> Word {
        self.row(id).map_or(Word::NOTHING, Word::object)
    }

    pub fn named(&self, name: Word) -> Word {
        self.named.get(&name).map_or(Word::NOTHING, |row| Word::object(*row as usize))
    }

    pub fn count(&self, prefab: Word) -> usize {
        self.kinds.get(&prefab).map_or(0, |kind| kind.count)
    }

    /// The objects of a prefab, oldest first.
    pub fn of_prefab(&mut self, prefab: Word) -> &[usize] {
        let Some(kind) = self.kinds.get_mut(&prefab) else { return &[] };
        kind.rows.retain(|row| self.alive.has(*row));
        &kind.rows
    }

    pub fn cast(&mut self, script: &str) -> usize {
        self.cast_of.get(script).copied().unwrap_or_else(|| {
            self.cast_of.insert(script.into(), self.casts.len());
            self.casts.push(Bits::default());
            self.casts.len() - 1
        })
    }

    pub fn give_script(&mut self, row: usize, script: &str) {
        let cast = self.cast(script);
        self.casts[cast].insert(row);
        self.newcomers = true;
    }

    /// The running objects of one chunk that are in a cast.
    #[inline]
    pub fn players(&self, cast: usize, chunk: usize) -> u64 {
        self.casts[cast].chunk(chunk) & self.running.chunk(chunk)
    }

    /// By itself, this makes the row of a removed object.
    pub fn add_row(&mut self, id: ObjectId, traits: Traits) -> usize {
        self.ids.push(id);
        self.traits.push(traits);
        self.rows() - 1
    }

    /// The id must be free.
    pub fn add(&mut self, id: ObjectId, traits: Traits) -> usize {
        let row = self.add_row(id, traits);
        let kind = self.kinds.entry(traits.prefab).or_default();
        kind.count += 1;
        kind.rows.push(row);
        self.alive.insert(row);
        self.row_of.insert(id, row as u32);
        if traits.name != Word::EMPTY {
            self.named.insert(traits.name, row as u32);
        }
        row
    }

    pub(super) fn remove(&mut self, row: usize) {
        let Traits { prefab, name, .. } = self.traits[row];
        if let Some(kind) = self.kinds.get_mut(&prefab) {
            kind.count -= 1;
        }
        if self.named(name) == Word::object(row) {
            self.named.remove(&name);
        }
        self.alive.remove(row);
        self.running.remove(row);
        self.row_of.remove(&self.ids[row]);
    }

    /// Lets new objects run, and turns pages.
    pub fn settle(&mut self) {
        for row in (self.admitted..self.rows()).filter(|row| self.alive.has(*row)) {
            self.running.insert(row);
            self.newcomers = true;
        }
        self.admitted = self.rows();
        if take(&mut self.turning) {
            self.traits.iter_mut().for_each(|traits| traits.page = traits.next_page);
        }
    }

    pub fn words_mut(&mut self) -> impl Iterator<Item = &mut Word> {
        self.traits.iter_mut().flat_map(|Traits { prefab, name, creator, page, next_page, remover }| {
            [prefab, name, creator, page, next_page, remover]
        })
    }

    /// Drops the rows of removed objects. It must be settled.
    pub fn renumber(&mut self, new_row: impl Fn(usize) -> Option<usize> + Copy) {
        let before = self.rows();
        for (old, new) in (0..before).filter_map(|row| Some((row, new_row(row)?))) {
            (self.ids[new], self.traits[new], self.admitted) = (self.ids[old], self.traits[old], new + 1);
        }
        self.ids.truncate(self.admitted);
        self.traits.truncate(self.admitted);
        self.casts
            .iter_mut()
            .chain([&mut self.alive, &mut self.running])
            .for_each(|set| set.renumber(new_row));
        for row in self.named.values_mut() {
            *row = new_row(*row as usize).expect("only living objects are listed") as u32;
        }
        // A table that is at most half full closes its gaps without growing.
        self.row_of.clear();
        self.row_of.reserve(2 * before);
        self.row_of.extend(self.alive.iter().skip(1).map(|row| (self.ids[row], row as u32)));
        for kind in self.kinds.values_mut() {
            kind.rows.retain_mut(|row| new_row(*row).map(|new| *row = new).is_some());
        }
    }
}

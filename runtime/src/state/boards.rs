//! All whiteboards. A key that stands in a script has a column; other keys are loose.

use foldhash::HashMap;

use super::CHUNK;
use super::loose::Loose;
use crate::word::Word;

pub type Cells = [Word; CHUNK];

#[derive(Clone, Default)]
pub struct Boards {
    /// Each is only as long as the last row that was written to.
    columns: Vec<Vec<Cells>>,
    column_of: HashMap<Word, u32>,
    /// By row, as far as the last that has any.
    loose: Vec<Loose>,
    /// Those of removed objects, by row.
    departed: HashMap<usize, Loose>,
    loose_bytes: usize,
    chunks: usize,
}

impl Boards {
    pub fn bytes(&self) -> usize {
        self.chunks * size_of::<Cells>() + self.loose_bytes
    }

    /// Forgets every value, but not which key has which column.
    pub fn clear(&mut self) {
        self.renumber(|_| None);
    }

    /// The key's column, which is made if need be; a number has none. Call [`Self::settle`] before the next read.
    pub fn column(&mut self, key: Word) -> Option<u32> {
        let fresh = || {
            self.columns.push(Vec::new());
            self.columns.len() as u32 - 1
        };
        (!key.is_number()).then(|| *self.column_of.entry(key).or_insert_with(fresh))
    }

    /// Moves loose values into the columns that their keys have been given.
    pub fn settle(&mut self) {
        for row in 0..self.loose.len() {
            let moved = self.loose[row].extract(|key| self.column_of.contains_key(&key));
            moved.into_iter().for_each(|(key, value)| self.set(row, key, value));
        }
        let departed = self
            .departed
            .iter_mut()
            .map(|(row, loose)| (*row, loose.extract(|key| self.column_of.contains_key(&key))));
        for (row, moved) in departed.collect::<Vec<_>>() {
            moved.into_iter().for_each(|(key, value)| self.set(row, key, value));
        }
        self.recount();
    }

    fn all_loose(&self) -> impl Iterator<Item = &Loose> {
        self.loose.iter().chain(self.departed.values())
    }

    fn loose_of(&self, row: usize) -> Option<&Loose> {
        if self.departed.is_empty() {
            self.loose.get(row)
        } else {
            self.departed.get(&row).or(self.loose.get(row))
        }
    }

    fn recount(&mut self) {
        self.loose_bytes = self.all_loose().map(Loose::bytes).sum();
    }

    #[inline]
    pub fn cells(&self, column: u32, chunk: usize) -> Option<&Cells> {
        self.columns[column as usize].get(chunk)
    }

    #[inline]
    pub fn cells_mut(&mut self, column: u32, chunk: usize) -> Option<&mut Cells> {
        self.columns[column as usize].get_mut(chunk)
    }

    #[inline]
    pub fn cell(&self, column: u32, row: usize) -> Word {
        self.cells(column, row / CHUNK).map_or(Word::UNSET, |cells| cells[row % CHUNK])
    }

    /// `None` if the column would have to grow.
    #[inline]
    pub fn cell_mut(&mut self, column: u32, row: usize) -> Option<&mut Word> {
        self.cells_mut(column, row / CHUNK).map(|cells| &mut cells[row % CHUNK])
    }

    /// The bytes that a column must grow by to reach a row.
    pub fn growth(&self, column: u32, row: usize) -> usize {
        (row / CHUNK + 1).saturating_sub(self.columns[column as usize].len()) * size_of::<Cells>()
    }

    pub fn set_cell(&mut self, column: u32, row: usize, value: Word) {
        let cells = &mut self.columns[column as usize];
        while cells.len() <= row / CHUNK {
            cells.push([Word::UNSET; CHUNK]);
            self.chunks += 1;
        }
        cells[row / CHUNK][row % CHUNK] = value.plain();
    }

    #[inline]
    pub fn find_column(&self, key: Word) -> Option<u32> {
        if key.is_number() { None } else { self.column_of.get(&key).copied() }
    }

    #[inline]
    pub fn list_mut(&mut self, row: usize) -> Option<&mut [Word]> {
        Some(&mut self.loose.get_mut(row)?.list)
    }

    #[inline]
    pub fn loose_mut(&mut self, row: usize, key: Word) -> Option<&mut Word> {
        self.loose.get_mut(row)?.get_mut(key)
    }

    #[inline]
    pub fn get(&self, row: usize, key: Word) -> Word {
        match self.find_column(key) {
            Some(column) => self.cell(column, row),
            None => self.loose_of(row).map_or(Word::UNSET, |loose| loose.get(key)),
        }
    }

    pub fn set(&mut self, row: usize, key: Word, value: Word) {
        if let Some(column) = self.find_column(key) {
            return self.set_cell(column, row, value);
        }
        self.loose.resize_with(self.loose.len().max(row + 1), Loose::default);
        self.loose_bytes -= self.loose[row].bytes();
        self.loose[row].set(key, value.plain());
        self.loose_bytes += self.loose[row].bytes();
    }

    /// Puts a removed object's loose keys where only reading finds them, and gives their bytes.
    pub fn depart(&mut self, row: usize) -> usize {
        let Some(loose) = self.loose.get_mut(row).filter(|loose| loose.bytes() > 0) else { return 0 };
        self.departed.entry(row).or_insert(std::mem::take(loose)).bytes()
    }

    /// Empties the whiteboards of the removed objects that are not to be kept.
    pub fn bury(&mut self, keeps: impl Fn(usize) -> bool, rows: usize) {
        for row in (0..rows).filter(|row| !keeps(*row)) {
            let cells = self.columns.iter_mut().filter_map(|column| column.as_flattened_mut().get_mut(row));
            cells.for_each(|cell| *cell = Word::UNSET);
        }
        self.departed.retain(|row, _| keeps(*row));
        self.recount();
    }

    /// Every key that is set in a row, with its value, in no order.
    pub fn entries(&self, row: usize) -> impl Iterator<Item = (Word, Word)> {
        let columns = self.column_of.iter().map(move |(key, column)| (*key, self.cell(*column, row)));
        columns
            .chain(self.loose_of(row).into_iter().flat_map(Loose::entries))
            .filter(|(_, value)| *value != Word::UNSET)
    }

    pub fn keys(&self) -> impl Iterator<Item = Word> {
        self.column_of.keys().copied().chain(self.all_loose().flat_map(Loose::entries).map(|(key, _)| key))
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut Word> {
        let loose = self.loose.iter_mut().chain(self.departed.values_mut()).flat_map(Loose::values_mut);
        self.columns.iter_mut().flat_map(|column| column.as_flattened_mut()).chain(loose)
    }

    /// Moves each row down to its new place, or drops it if it has none.
    pub fn renumber(&mut self, new_row: impl Fn(usize) -> Option<usize>) {
        for column in &mut self.columns {
            let (cells, mut used) = (column.as_flattened_mut(), 0);
            for row in 0..cells.len() {
                let value = std::mem::replace(&mut cells[row], Word::UNSET);
                if let Some(row) = new_row(row).filter(|_| value != Word::UNSET) {
                    (cells[row], used) = (value, row + 1);
                }
            }
            column.truncate(used.div_ceil(CHUNK));
        }
        self.chunks = self.columns.iter().map(Vec::len).sum();
        let mut rows = 0..;
        self.loose.retain(|_| rows.next().and_then(&new_row).is_some());
        let departed = std::mem::take(&mut self.departed).into_iter();
        self.departed.extend(departed.filter_map(|(row, loose)| Some((new_row(row)?, loose))));
        self.recount();
    }
}

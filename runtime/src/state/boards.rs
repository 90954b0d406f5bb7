//! All whiteboards. A key that stands in a script has a column; one that scripts work out lives in a hash map.

use foldhash::HashMap;

use super::CHUNK;
use crate::word::Word;

pub type Cells = [Word; CHUNK];

/// What a value outside the columns costs.
pub const LOOSE_BYTES: usize = 48;

#[derive(Default)]
pub struct Boards {
    /// Each is only as long as the last row that was written to.
    columns: Vec<Vec<Cells>>,
    column_of: HashMap<Word, u32>,
    loose: HashMap<(u32, Word), Word>,
    /// Swapped with `loose` when rows move.
    spare: HashMap<(u32, Word), Word>,
    chunks: usize,
}

impl Boards {
    pub fn bytes(&self) -> usize {
        self.chunks * size_of::<Cells>() + self.loose.len() * LOOSE_BYTES
    }

    /// Forgets every value, but not which key has which column.
    pub fn clear(&mut self) {
        self.renumber(|_| None);
    }

    /// The key's column, which is made if need be. Call [`Self::settle`] before the next read.
    pub fn column(&mut self, key: Word) -> u32 {
        *self.column_of.entry(key).or_insert_with(|| {
            self.columns.push(Vec::new());
            self.columns.len() as u32 - 1
        })
    }

    /// Moves loose values into the columns that their keys have been given.
    pub fn settle(&mut self) {
        let moved: Vec<_> = self.loose.extract_if(|(_, key), _| self.column_of.contains_key(key)).collect();
        moved.into_iter().for_each(|((row, key), value)| self.set(row as usize, key, value));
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
    pub fn loose_mut(&mut self, row: usize, key: Word) -> Option<&mut Word> {
        self.loose.get_mut(&(row as u32, key))
    }

    #[inline]
    pub fn get(&self, row: usize, key: Word) -> Word {
        match self.find_column(key) {
            Some(column) => self.cell(column, row),
            None => self.loose.get(&(row as u32, key)).copied().unwrap_or(Word::UNSET),
        }
    }

    pub fn set(&mut self, row: usize, key: Word, value: Word) {
        match self.find_column(key) {
            Some(column) => self.set_cell(column, row, value),
            None => drop(self.loose.insert((row as u32, key), value.plain())),
        }
    }

    /// The row, key and value of everything that is set in these rows, in no order.
    pub fn entries(&self, rows: std::ops::Range<usize>) -> impl Iterator<Item = (usize, Word, Word)> {
        let wanted = rows.clone();
        let loose = self.loose.iter().map(|((row, key), value)| (*row as usize, *key, *value));
        let columns = self.column_of.iter().flat_map(move |(key, column)| {
            let end = rows.end.min(self.columns[*column as usize].len() * CHUNK);
            (rows.start..end).map(|row| (row, *key, self.cell(*column, row)))
        });
        columns
            .filter(|entry| entry.2 != Word::UNSET)
            .chain(loose.filter(move |entry| wanted.contains(&entry.0)))
    }

    pub fn keys(&self) -> impl Iterator<Item = Word> {
        self.column_of.keys().chain(self.loose.keys().map(|(_, key)| key)).copied()
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut Word> {
        self.columns.iter_mut().flat_map(|column| column.as_flattened_mut()).chain(self.loose.values_mut())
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
        let kept =
            self.loose.drain().filter_map(|((row, key), value)| Some((new_row(row as usize)?, key, value)));
        self.spare.extend(kept.map(|(row, key, value)| ((row as u32, key), value)));
        std::mem::swap(&mut self.loose, &mut self.spare);
    }
}

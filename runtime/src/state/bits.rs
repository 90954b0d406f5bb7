//! A set of rows.

/// Rows are kept in chunks of this many, one for each bit of a `u64`.
pub const CHUNK: usize = 64;

#[derive(Clone, Default)]
pub struct Bits(Vec<u64>);

impl Bits {
    #[inline]
    pub fn has(&self, row: usize) -> bool {
        self.chunk(row / CHUNK) >> (row % CHUNK) & 1 != 0
    }

    #[inline]
    pub fn insert(&mut self, row: usize) {
        *self.chunk_mut(row / CHUNK) |= 1 << (row % CHUNK);
    }

    #[inline]
    pub fn remove(&mut self, row: usize) {
        if let Some(chunk) = self.0.get_mut(row / CHUNK) {
            *chunk &= !(1 << (row % CHUNK));
        }
    }

    #[inline]
    pub fn chunk(&self, chunk: usize) -> u64 {
        self.0.get(chunk).copied().unwrap_or(0)
    }

    #[inline]
    pub fn chunk_mut(&mut self, chunk: usize) -> &mut u64 {
        if chunk >= self.0.len() {
            self.0.resize(chunk + 1, 0);
        }
        &mut self.0[chunk]
    }

    pub fn chunks(&self) -> usize {
        self.0.len()
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn iter(&self) -> impl Iterator<Item = usize> {
        self.0.iter().enumerate().flat_map(|(chunk, mask)| rows(chunk, *mask))
    }

    /// Moves each row down to its new place, or drops it if it has none.
    pub fn renumber(&mut self, new_row: impl Fn(usize) -> Option<usize>) {
        for chunk in 0..self.0.len() {
            rows(chunk, std::mem::take(&mut self.0[chunk]))
                .filter_map(&new_row)
                .for_each(|row| self.insert(row));
        }
        while self.0.pop_if(|mask| *mask == 0).is_some() {}
    }
}

/// The rows that a chunk's mask stands for, oldest first.
#[inline]
pub fn rows(chunk: usize, mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize)?;
        mask &= mask - 1;
        Some(chunk * CHUNK + lane)
    })
}

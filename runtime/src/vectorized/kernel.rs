//! The loops over a chunk's 64 lanes, shaped so that they become vector instructions.

use wide::{f64x8, u64x8};

use crate::state::{CHUNK, Cells};
use crate::word::Word;

const WIDTH: usize = 8;

/// A value for each object of a chunk.
#[derive(Clone, Copy)]
pub enum Lanes<'a> {
    Same(Word),
    Each(&'a Cells),
}

fn vector(words: &[Word; WIDTH]) -> f64x8 {
    f64x8::from_array(words.map(Word::float))
}

fn vectors(cells: &Cells) -> impl Iterator<Item = f64x8> {
    cells.as_chunks().0.iter().map(vector)
}

fn gather(masks: impl Iterator<Item = u32>) -> u64 {
    masks.enumerate().fold(0, |all, (at, mask)| all | u64::from(mask) << (at * WIDTH))
}

impl Lanes<'_> {
    #[inline(always)]
    pub fn at(self, lane: usize) -> Word {
        match self {
            Self::Same(word) => word,
            Self::Each(cells) => cells[lane % CHUNK],
        }
    }

    /// The lanes that do not hold a finite number.
    #[inline(always)]
    pub fn not_finite(self) -> u64 {
        match self {
            Self::Same(word) if word.float().is_finite() => 0,
            Self::Same(_) => !0,
            // A sum is cheaper than a mask, and is nearly always enough.
            Self::Each(cells)
                if vectors(cells).fold(f64x8::ZERO, |sum, each| sum + each).reduce_add().is_finite() =>
            {
                0
            }
            Self::Each(cells) => !gather(vectors(cells).map(|each| each.is_finite().to_bitmask())),
        }
    }

    #[inline(always)]
    fn compare(self, other: Self, holds: impl Fn(f64x8, f64x8) -> u32) -> u64 {
        let same = |word: Word| f64x8::splat(word.float());
        match (self, other) {
            (Self::Same(a), Self::Same(b)) => 0u64.wrapping_sub(u64::from(holds(same(a), same(b)) & 1)),
            (Self::Each(a), Self::Same(b)) => gather(vectors(a).map(|a| holds(a, same(b)))),
            (Self::Same(a), Self::Each(b)) => gather(vectors(b).map(|b| holds(same(a), b))),
            (Self::Each(a), Self::Each(b)) => gather(vectors(a).zip(vectors(b)).map(|(a, b)| holds(a, b))),
        }
    }

    #[inline(always)]
    pub fn less(self, other: Self) -> u64 {
        self.compare(other, |a, b| a.simd_lt(b).to_bitmask())
    }

    /// The language's `==`: numbers are compared as numbers, and all else by its bits.
    pub fn equal(self, other: Self) -> u64 {
        let numbers = || self.compare(other, |a, b| a.simd_eq(b).to_bitmask());
        let bits = || self.compare(other, |a, b| u64x8::simd_eq(a.to_bits(), b.to_bits()).to_bitmask());
        match (self, other) {
            (Self::Same(word), _) | (_, Self::Same(word)) if word.is_number() => numbers(),
            (Self::Same(_), _) | (_, Self::Same(_)) => bits(),
            _ => numbers() | bits(),
        }
    }

    #[inline(always)]
    pub fn combine(self, other: Self, out: &mut Cells, function: impl Fn(f64, f64) -> f64) {
        let apply = |a: Word, b: Word| Word::number(function(a.float(), b.float()));
        match (self, other) {
            (Self::Same(a), Self::Same(b)) => out.fill(apply(a, b)),
            (Self::Each(a), Self::Same(b)) => (0..CHUNK).for_each(|lane| out[lane] = apply(a[lane], b)),
            (Self::Same(a), Self::Each(b)) => (0..CHUNK).for_each(|lane| out[lane] = apply(a, b[lane])),
            (Self::Each(a), Self::Each(b)) => (0..CHUNK).for_each(|lane| out[lane] = apply(a[lane], b[lane])),
        }
    }
}

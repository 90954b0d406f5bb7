//! Messages and the game's events, from when they are sent until their tick is over.

use std::ops::Range;

use crate::word::Word;

pub const LETTER_BYTES: usize = 48;

#[derive(Clone)]
pub struct Letter {
    /// The name of the event. A message is `told`.
    pub name: Word,
    /// Its first value, or [`Word::NOTHING`].
    pub first: Word,
    /// Where its other values are in the bag.
    pub rest: Range<u32>,
    /// An object, the name of a prefab, or [`Letter::EVERYONE`].
    pub to: Word,
    pub it: Word,
    /// The value of a message. For any other event, the list of its values once it has arrived, if a script reads them.
    pub value: Word,
}

impl Letter {
    pub const EVERYONE: Word = Word::TRUE;
}

#[derive(Clone, Default)]
pub struct Bag {
    pub letters: Vec<Letter>,
    pub values: Vec<Word>,
}

impl Bag {
    pub fn clear(&mut self) {
        self.letters.clear();
        self.values.clear();
    }

    pub fn bytes(&self) -> usize {
        self.letters.len() * LETTER_BYTES + self.values.len() * size_of::<Word>()
    }

    /// Stores the values of an event after its first, and says where.
    pub fn keep(&mut self, rest: Vec<Word>) -> Range<u32> {
        let start = self.values.len() as u32;
        self.values.extend(rest);
        start..self.values.len() as u32
    }

    pub fn arguments<'a>(&'a self, letter: &Letter) -> impl Iterator<Item = Word> + use<'a> {
        let rest = &self.values[letter.rest.start as usize..letter.rest.end as usize];
        std::iter::once(letter.first).chain(rest.iter().copied())
    }

    pub fn words_mut(&mut self) -> impl Iterator<Item = &mut Word> {
        let fields = self
            .letters
            .iter_mut()
            .flat_map(|Letter { name, first, to, it, value, .. }| [name, first, to, it, value]);
        fields.chain(&mut self.values)
    }
}

/// One event for one object. They sort by object, and then in the order in which a sentence is tried for them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Delivery(u64);

impl Delivery {
    const TIMERS: u64 = 1 << 31;

    pub fn started(row: usize) -> Self {
        Self((row as u64) << 32)
    }

    pub fn of_letter(row: usize, letter: usize) -> Self {
        Self(Self::started(row).0 | (letter as u64 + 1))
    }

    pub fn of_timer(row: usize, timer: usize) -> Self {
        Self(Self::started(row).0 | Self::TIMERS | timer as u64)
    }

    pub fn is_start(self) -> bool {
        self.0 as u32 == 0
    }

    pub fn row(self) -> usize {
        (self.0 >> 32) as usize
    }

    #[inline]
    pub fn letter(self, bag: &Bag) -> Option<&Letter> {
        bag.letters.get((self.0 as u32).wrapping_sub(1) as usize)
    }
}

//! Every text of a run, each kept once, so that comparing two is comparing their indexes.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use super::Bits;
use crate::word::Word;

/// What a text costs beside its bytes.
const OVERHEAD: usize = 48;
/// A freed text keeps a buffer up to this size, so that a label that changes on every tick allocates nothing.
const SMALL: usize = 48;

#[derive(Clone, Default)]
pub struct Texts {
    texts: Vec<String>,
    index: HashTable<u32>,
    hasher: RandomState,
    free: Vec<u32>,
    marked: Bits,
    pub bytes: usize,
}

impl Texts {
    pub fn new() -> Self {
        let mut texts = Self::default();
        texts.intern("");
        texts
    }

    #[inline]
    pub fn get(&self, index: usize) -> &str {
        &self.texts[index]
    }

    pub fn find(&self, text: &str) -> Option<Word> {
        let found = self.index.find(self.hasher.hash_one(text), |index| self.texts[*index as usize] == text);
        found.map(|index| Word::text(*index as usize))
    }

    pub fn intern(&mut self, text: &str) -> Word {
        self.find(text).unwrap_or_else(|| self.add(text))
    }

    fn add(&mut self, text: &str) -> Word {
        let index = self.free.pop().unwrap_or_else(|| {
            self.texts.push(String::with_capacity(SMALL.max(text.len())));
            self.texts.len() as u32 - 1
        });
        self.texts[index as usize].push_str(text);
        self.bytes += Self::cost(text);
        self.enter(index);
        Word::text(index as usize)
    }

    fn enter(&mut self, index: u32) {
        let hash = |index: &u32| self.hasher.hash_one(self.texts[*index as usize].as_str());
        self.index.insert_unique(hash(&index), index, hash);
    }

    pub fn cost(text: &str) -> usize {
        text.len().max(SMALL) + OVERHEAD
    }

    pub fn mark(&mut self, word: Word) {
        word.as_text().into_iter().for_each(|index| self.marked.insert(index));
    }

    /// Frees what has not been marked since the last sweep.
    pub fn sweep(&mut self) {
        // Built again, since removing entries would leave gaps that one day make the table grow.
        self.index.clear();
        self.enter(0);
        for index in 1..self.texts.len() {
            match &mut self.texts[index] {
                free if free.is_empty() => {}
                _ if self.marked.has(index) => self.enter(index as u32),
                text => {
                    self.bytes -= Self::cost(text);
                    text.clear();
                    text.shrink_to(SMALL);
                    self.free.push(index as u32);
                }
            }
        }
        self.marked.clear();
    }
}

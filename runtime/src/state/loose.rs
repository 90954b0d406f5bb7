//! The part of one whiteboard that has no columns: keys that scripts work out, or that only the game uses.

use foldhash::HashMap;

use crate::word::Word;

/// The most that one more key can cost.
pub const KEY_BYTES: usize = 48;
/// How many keys a list can skip, so that counting from 1 or 2 makes one too.
const GAP: usize = 2;

#[derive(Clone, Default)]
pub struct Loose {
    /// The keys 0, 1, 2 and so on, as far as they have been counted up to. None of these is in `map`.
    pub list: Vec<Word>,
    map: HashMap<Word, Word>,
}

/// Past the end of any list, unless the key is a number.
#[inline]
fn index(key: Word) -> usize {
    if key.is_number() { key.float() as u32 as usize } else { usize::MAX }
}

impl Loose {
    pub fn bytes(&self) -> usize {
        self.list.len() * KEY_BYTES / (GAP + 1) + self.map.len() * KEY_BYTES
    }

    #[inline]
    pub fn get(&self, key: Word) -> Word {
        self.list.get(index(key)).or_else(|| self.map.get(&key)).copied().unwrap_or(Word::UNSET)
    }

    #[inline]
    pub fn get_mut(&mut self, key: Word) -> Option<&mut Word> {
        self.list.get_mut(index(key)).or_else(|| self.map.get_mut(&key))
    }

    pub fn set(&mut self, key: Word, value: Word) {
        if let Some(held) = self.get_mut(key) {
            *held = value;
        } else if index(key) <= self.list.len() + GAP {
            for skipped in self.list.len()..index(key) {
                self.list.push(self.map.remove(&Word::number(skipped as f64)).unwrap_or(Word::UNSET));
            }
            self.list.push(value);
        } else {
            self.map.insert(key, value);
        }
    }

    pub fn entries(&self) -> impl Iterator<Item = (Word, Word)> {
        let listed = self.list.iter().enumerate().map(|(index, value)| (Word::number(index as f64), *value));
        listed.chain(self.map.iter().map(|(key, value)| (*key, *value)))
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut Word> {
        self.list.iter_mut().chain(self.map.values_mut())
    }

    pub fn extract(&mut self, wanted: impl Fn(Word) -> bool) -> Vec<(Word, Word)> {
        self.map.extract_if(|key, _| wanted(*key)).collect()
    }
}

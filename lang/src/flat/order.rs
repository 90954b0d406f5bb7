//! Order keys that the editor's `fractional-indexing` package accepts.
//!
//! A key is a whole number and a fraction, both in base 62. Its first letter gives the length of the whole number:
//! `a` to `z` for 1 to 26 digits, and `Z` down to `A` for as many below zero. A fraction never ends in `0`.

use crate::align::rising;

const DIGITS: &[u8; 62] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

/// A small seeded generator (SplitMix64) for ids and the tails of keys.
pub(super) struct Random(pub u64);

impl Random {
    /// Letters and digits, without `0`.
    pub fn text(&mut self, length: usize) -> String {
        (0..length).map(|_| char::from(DIGITS[1 + (self.next() % 61) as usize])).collect()
    }

    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ mixed >> 31
    }
}

/// The keys for this many siblings that have none, in order.
pub fn order_keys(count: usize) -> impl Iterator<Item = String> {
    fill(&vec![None; count], None).into_iter().map(|(_, key)| key)
}

/// New keys, by index, that put siblings in this order. As many as can keep the key that they have.
pub fn arrange(keys: &[Option<&str>]) -> Vec<(usize, String)> {
    let mut sorted: Vec<_> = keys.iter().flatten().collect();
    sorted.sort_unstable();
    let ranks: Vec<_> = keys
        .iter()
        .map(|key| Some(sorted.partition_point(|other| Some(**other) < *key)).filter(|_| key.is_some()))
        .collect();
    let kept: Vec<_> = keys.iter().zip(rising(&ranks)).map(|(key, stays)| key.filter(|_| stays)).collect();
    fill(&kept, None)
}

/// New keys, by index, for the siblings that have none and for the fewest neighbours that must make room.
pub(super) fn fill(keys: &[Option<&str>], mut tails: Option<&mut Random>) -> Vec<(usize, String)> {
    let mut kept: Vec<(usize, &str)> = Vec::new();
    let mut in_gap = false;
    for (at, key) in keys.iter().enumerate() {
        match *key {
            Some(key) if !in_gap || is_valid(key) && kept.last().is_none_or(|low| low.1 < key) => {
                kept.push((at, key));
                in_gap = false;
            }
            _ => {
                in_gap = true;
                while kept.pop_if(|low| !is_valid(low.1)).is_some() {}
            }
        }
    }
    let (mut filled, mut start, mut low) = (Vec::new(), 0, None);
    for (end, high) in kept.into_iter().map(|(at, key)| (at, Some(key))).chain([(keys.len(), None)]) {
        let mut fresh = Vec::with_capacity(end - start);
        spread(low, high, end - start, &mut fresh);
        // A tail keeps two people who insert in one gap from getting the same key.
        if let Some(random) = &mut tails {
            for at in 0..fresh.len() {
                let tailed = fresh[at].clone() + &random.text(2);
                if fresh.get(at + 1).map(String::as_str).or(high).is_none_or(|next| tailed.as_str() < next) {
                    fresh[at] = tailed;
                }
            }
        }
        filled.extend((start..end).zip(fresh));
        (start, low) = (end + 1, high);
    }
    filled
}

/// The two longest kinds of whole number count as foreign, so that there is always one above and one below.
fn is_valid(key: &str) -> bool {
    key.starts_with(|c| matches!(c, 'B'..='Z' | 'a'..='y'))
        && key.bytes().all(|byte| byte.is_ascii_alphanumeric())
        && key.get(whole_length(key.as_bytes()[0])..).is_some_and(|fraction| !fraction.ends_with('0'))
}

fn whole_length(head: u8) -> usize {
    2 + usize::from(if head >= b'a' { head - b'a' } else { b'Z' - head })
}

fn split(key: &str) -> (&str, &str) {
    key.split_at(whole_length(key.as_bytes()[0]))
}

fn spread(low: Option<&str>, high: Option<&str>, count: usize, keys: &mut Vec<String>) {
    let walk =
        |first: String, up| std::iter::successors(Some(first), move |key| Some(step(key, up))).take(count);
    match (low, high) {
        _ if count == 0 => {}
        (None, None) => keys.extend(walk("a0".into(), true)),
        (Some(low), None) => keys.extend(walk(step(split(low).0, true), true)),
        (None, Some(high)) => {
            keys.extend(walk(step(split(high).0, false), false));
            keys.reverse();
        }
        (Some(low), Some(high)) => {
            let ((whole, fraction), (high_whole, high_fraction)) = (split(low), split(high));
            let middle =
                whole.to_owned() + &halfway(fraction, (whole == high_whole).then_some(high_fraction));
            spread(Some(low), Some(&middle), count / 2, keys);
            keys.push(middle.clone());
            spread(Some(&middle), Some(high), (count - 1) / 2, keys);
        }
    }
}

/// The next whole number up or down.
fn step(whole: &str, up: bool) -> String {
    let (last, first) = if up { (b'z', b'0') } else { (b'0', b'z') };
    let mut key = whole.as_bytes().to_vec();
    let at = (1..key.len()).rfind(|&at| key[at] != last).unwrap_or(0);
    key[at] = DIGITS[if up { digit(key[at]) + 1 } else { digit(key[at]) - 1 }];
    key.truncate(at + 1);
    key.resize(whole_length(key[0]), first);
    key.into_iter().map(char::from).collect()
}

/// A short fraction between two others. No `high` stands for 1.
fn halfway(low: &str, mut high: Option<&str>) -> String {
    let digit_at = |fraction: &str, at: usize| fraction.as_bytes().get(at).map_or(0, |&byte| digit(byte));
    let mut middle = String::new();
    loop {
        let from = digit_at(low, middle.len());
        let to = high.map_or(DIGITS.len(), |high| digit_at(high, middle.len()));
        middle.push(char::from(DIGITS[(from + to) / 2]));
        if to > from + 1 {
            return middle;
        }
        high = high.filter(|_| to == from);
    }
}

fn digit(byte: u8) -> usize {
    DIGITS.partition_point(|&digit| digit < byte)
}

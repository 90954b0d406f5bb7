//! Making, reading and rearranging lists and tables.

use std::cmp::Ordering;

use super::{Answer, text};
use crate::FaultKind;
use crate::fault::Trouble;
use crate::state::{Change, Items, State};
use crate::vm::{NOBODY, Task};
use crate::word::Word;

/// One batch of a list or a table that is written out. `before` is what the earlier batches have made, or else 0.
pub fn literal(state: &mut State, is_table: bool, before: Word, batch: &[Word]) -> Answer {
    match (is_table, before.is_collection()) {
        (false, false) => state.make_list(batch.into()),
        (false, true) => {
            batch.iter().try_fold(before, |list, item| state.change(Change::Append, list, Word::ZERO, *item))
        }
        (true, true) => {
            batch.chunks(2).try_fold(before, |table, it| state.change(Change::Replace, table, it[0], it[1]))
        }
        (true, false) => {
            let keys = batch.chunks(2).map(|entry| state.key(entry[0])).collect::<Result<_, _>>()?;
            let values = batch.chunks(2).map(|entry| entry[1]).collect();
            state.make(true, Items { keys, values }.with_distinct_keys())
        }
    }
}

/// `whole[index]`. It leaves `whole` in the form that is quickest to read again.
#[inline(never)]
pub fn item(state: &mut State, whole: &mut Word, index: Word) -> Answer {
    if whole.as_text().is_some() {
        return text::letter_of(state, *whole, index);
    }
    if whole.float() == 0.0 && !index.is_number() {
        return Ok(Word::ZERO);
    }
    let newest = state.open(*whole)?;
    if whole.is_collection() {
        *whole = newest;
    }
    state.item(newest, index)
}

/// The list that a `for` goes through: a list's items, a table's keys, or the letters of a text.
#[inline(never)]
pub fn rounds(state: &mut State, whole: Word) -> Answer {
    match whole.as_text() {
        Some(_) => text::split(state, whole, Word::EMPTY),
        None if whole.is_table() => keys_of(state, whole),
        None => state.open(whole),
    }
}

pub fn event_value(state: &mut State, task: &Task, given: &[Word]) -> Answer {
    let list = state.open(task.event)?;
    let values = &state.collections.get(list).items.values;
    let refusal = |index| format!("There is no value {index} in an event that has {}.", values.len());
    Ok(values[state.position(given[0], values.len(), refusal)?])
}

pub fn index_of(state: &mut State, whole: Word, value: Word) -> Answer {
    if whole.as_text().is_some() {
        return text::index_of(state, whole, value);
    }
    let newest = state.open(whole)?;
    match state.find(newest, value)? {
        Some(key) if newest.is_table() => state.as_text(key),
        found => Ok(found.unwrap_or(Word::ZERO)),
    }
}

/// A table's are text. A list's are its indexes.
pub fn keys_of(state: &mut State, whole: Word) -> Answer {
    let newest = state.open(whole)?;
    state.work(state.collections.get(newest).len())?;
    let items = &state.collections.get(newest).items;
    let keys = match newest.is_table() {
        true => Vec::from_iter(items.entries().map(|(key, _)| key))
            .into_iter()
            .map(|key| state.as_text(key))
            .collect(),
        false => {
            (1..=items.values.len()).map(|index| Ok(Word::number(index as f64))).collect::<Result<_, _>>()
        }
    };
    state.make_list(keys?)
}

pub fn objects_of(state: &mut State, prefab: Word) -> Answer {
    let prefab = state.as_text(prefab)?;
    state.work(state.objects.count(prefab) / 4)?;
    let objects = state.objects.of_prefab(prefab).iter().copied().map(Word::object).collect();
    state.make_list(objects)
}

pub fn pick_from(state: &mut State, whole: Word) -> Answer {
    let list = state.open_list(whole)?;
    let items = &state.collections.get(list).items.values;
    let picked = items.get(state.random.below(items.len())).copied();
    picked.ok_or_else(|| Trouble::new(FaultKind::Range, "There is nothing to pick from an empty list."))
}

/// From one index to another, both included, as far as there is anything.
pub fn part_of(state: &mut State, whole: Word, first: Word, last: Word) -> Answer {
    let skipped = (state.number(first)?.ceil() as usize).saturating_sub(1);
    let count = (state.number(last)?.floor() as usize).saturating_sub(skipped);
    if !whole.is_collection() {
        return text::part_of(state, whole, skipped, count);
    }
    let list = state.open_list(whole)?;
    let items = &state.collections.get(list).items.values;
    let rest = items.get(skipped..).unwrap_or_default();
    state.work(count.min(rest.len()) / 4)?;
    let part = state.collections.get(list).items.values.iter().skip(skipped).take(count).copied().collect();
    state.make_list(part)
}

pub fn rearranged(state: &mut State, list: Word, rearrange: fn(&mut State, &mut [Word])) -> Answer {
    let mut items = state.list(list)?;
    state.work(items.len())?;
    rearrange(state, &mut items);
    state.make_list(items)
}

pub fn shuffle(state: &mut State, items: &mut [Word]) {
    for last in (1..items.len()).rev() {
        items.swap(last, state.random.below(last + 1));
    }
}

/// Numbers come before text, which goes by its small letters first.
#[derive(PartialEq, PartialOrd)]
enum SortKey {
    Number(f64),
    Text(String, String),
}

/// With a key, it goes by that item of each list or table, or by that key of each object. Equal ones keep their order.
pub fn sorted(state: &mut State, task: &Task, given: &[Word]) -> Answer {
    let items = state.list(given[0])?;
    state.work(items.len() * items.len().max(1).ilog2() as usize)?;
    let mut keys = Vec::with_capacity(items.len());
    for mut item in items.iter().copied() {
        let by = match given.get(1) {
            None => item,
            Some(key) if item.is_collection() => self::item(state, &mut item, *key)?,
            Some(key) => {
                let (row, key) = (state.readable_row(item, task)?, state.key(*key)?);
                state.boards.get(row.unwrap_or(NOBODY), key)
            }
        };
        keys.push(match by.as_text() {
            Some(_) => text::read(state, by).map(|text| SortKey::Text(text.to_lowercase(), text))?,
            None if by.is_number() => SortKey::Number(by.float()),
            None => return Err(state.wrong_type("a number or text", by)),
        });
    }
    let mut order = Vec::from_iter(0..items.len());
    order.sort_unstable_by(|a, b| keys[*a].partial_cmp(&keys[*b]).unwrap_or(Ordering::Equal).then(a.cmp(b)));
    state.make_list(order.into_iter().map(|at| items[at]).collect())
}

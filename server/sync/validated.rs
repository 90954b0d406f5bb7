//! Checks a Yjs update's shape before yrs sees it, and works out what the update depends on.
//!
//! yrs recurses into nested values while it decodes, so a small update can overflow the stack. It also
//! applies half of an update that comes before its predecessors. Neither may happen to a script.

use std::collections::{BTreeSet, HashMap, HashSet};

use prose_lang::is_uid;
use prose_lang::limits::MAX_TEXT_BYTES;
use smallvec::SmallVec;
use yrs::block::{
    BLOCK_ITEM_ANY_REF_NUMBER, BLOCK_ITEM_DELETED_REF_NUMBER, BLOCK_SKIP_REF_NUMBER, HAS_ORIGIN,
    HAS_PARENT_SUB,
};
use yrs::encoding::read::{Cursor, Read};
use yrs::{ClientID, ID, StateVector};

use crate::realtime::Close;

pub const KINDS: &str = "kinds";
pub const PLACES: &str = "places";
pub const VALUES: &str = "values";

const PLAIN_EDIT_WRITES: usize = 64;
const MAX_FIELD_BYTES: usize = 1024;
/// yrs subtracts clocks as `i32`.
const MAX_CLOCK: u32 = i32::MAX as u32;
const MAX_CLIENT: u64 = (1 << 53) - 1;

const NOT_IN_THE_MAPS: Close = Close::Malformed("A script holds only the maps kinds, places and values.");
const GARBLED: Close = Close::Malformed("The update is garbled.");

/// A valid update, without its content.
#[derive(Default)]
pub struct ValidatedUpdate {
    writers: SmallVec<[Writer; 1]>,
    /// For each client, the clock up to which the update deletes.
    deletions: SmallVec<[ID; 2]>,
    writes: usize,
    deleted_ranges: usize,
    has_gaps: bool,
    /// How many keys it writes to `kinds` for the first time.
    pub new_nodes: usize,
}

struct Writer {
    client: ClientID,
    writes: SmallVec<[Write; 2]>,
}

struct Write {
    start: u32,
    end: u32,
    overwrites: Option<ID>,
}

impl ValidatedUpdate {
    pub fn read(update: &[u8], most_writes: usize) -> Result<Self, Close> {
        let mut validated = Self::default();
        let cursor = &mut Cursor::new(update);
        validated.read_writes(cursor, most_writes)?;
        validated.read_deletions(cursor)?;
        let is_sound = !cursor.has_content()
            && are_distinct(validated.writers.iter().map(|writer| writer.client))
            && are_distinct(validated.deletions.iter().map(|end| end.client));
        if is_sound { Ok(validated) } else { Err(GARBLED) }
    }

    fn read_writes(&mut self, cursor: &mut Cursor, most_writes: usize) -> Result<(), Close> {
        for _ in 0..read_number(cursor)? {
            let count = read_number(cursor)?;
            let ID { client, mut clock } = read_id(cursor)?;
            if count == 0 {
                return Err(GARBLED);
            }
            self.writes += count as usize;
            if self.writes > most_writes {
                return Err(Close::OverLimit("The update has too many writes."));
            }
            let mut writes = SmallVec::new();
            for _ in 0..count {
                let info = cursor.read_u8()?;
                if info == BLOCK_SKIP_REF_NUMBER {
                    (clock, self.has_gaps) = (advance(clock, read_number(cursor)?)?, true);
                    continue;
                }
                let (overwrites, length) = self.read_write(cursor, info)?;
                let end = advance(clock, length)?;
                writes.push(Write { start: clock, end, overwrites });
                clock = end;
            }
            self.writers.push(Writer { client, writes });
        }
        Ok(())
    }

    /// A map write names the write that it replaces, or else its map and key. It never has a right neighbour.
    fn read_write(&mut self, cursor: &mut Cursor, info: u8) -> Result<(Option<ID>, u32), Close> {
        let content = info & !(HAS_ORIGIN | HAS_PARENT_SUB);
        if content != BLOCK_ITEM_ANY_REF_NUMBER && content != BLOCK_ITEM_DELETED_REF_NUMBER {
            return Err(NOT_IN_THE_MAPS);
        }
        let overwrites = if info & HAS_ORIGIN != 0 {
            Some(read_id(cursor)?)
        } else if info & HAS_PARENT_SUB != 0 && read_number(cursor)? == 1 {
            let map = read_text(cursor)?;
            let map =
                [KINDS, PLACES, VALUES].into_iter().find(|known| *known == map).ok_or(NOT_IN_THE_MAPS)?;
            check_key(map, read_text(cursor)?)?;
            self.new_nodes += usize::from(map == KINDS);
            None
        } else {
            return Err(NOT_IN_THE_MAPS);
        };
        let length = read_number(cursor)?;
        if content == BLOCK_ITEM_ANY_REF_NUMBER {
            (0..length).try_for_each(|_| check_value(cursor))?;
        }
        Ok((overwrites, length))
    }

    fn read_deletions(&mut self, cursor: &mut Cursor) -> Result<(), Close> {
        for _ in 0..read_number(cursor)? {
            let client = read_client(cursor)?;
            let mut end = 0;
            for _ in 0..read_number(cursor)? {
                let start = read_number(cursor)?;
                if start < end {
                    return Err(GARBLED);
                }
                end = advance(start, read_number(cursor)?)?;
                self.deleted_ranges += 1;
            }
            self.deletions.push(ID::new(client, end));
        }
        Ok(())
    }

    /// Whether it is small and all new, so that it can be passed on as it is. A SyncStep2 is not, as it repeats old deletions.
    pub fn is_plain_edit(&self, known: &StateVector) -> bool {
        let continues = |writer: &Writer| writer.writes[0].start == known.get(&writer.client);
        !self.has_gaps
            && (self.deleted_ranges.max(1)..=PLAIN_EDIT_WRITES).contains(&self.writes)
            && self.writers.iter().all(continues)
    }

    pub fn deletes(&self) -> bool {
        self.deleted_ranges > 0
    }

    /// The clocks that the update's writers reach when it is applied on top of `known`, or `None` if it
    /// needs something that neither `known` nor the update itself has.
    pub fn reach(&self, known: &StateVector) -> Option<HashMap<ClientID, u32>> {
        let mut reached: HashMap<ClientID, u32> = HashMap::new();
        let clock = |reached: &HashMap<ClientID, u32>, client: ClientID| {
            reached.get(&client).copied().unwrap_or_else(|| known.get(&client))
        };
        // Each entry is a writer and its next write. A parked one starts with the id that it waits for.
        let mut ready: SmallVec<[(usize, usize); 1]> =
            (0..self.writers.len()).map(|writer| (writer, 0)).collect();
        let mut parked: BTreeSet<(ClientID, u32, usize, usize)> = BTreeSet::new();
        while let Some((writer, next)) = ready.pop() {
            let Writer { client, writes } = &self.writers[writer];
            for (index, write) in writes.iter().enumerate().skip(next) {
                let own = clock(&reached, *client);
                if write.end <= own {
                    continue;
                } else if write.start > own {
                    return None;
                } else if let Some(id) = write.overwrites.filter(|id| id.clock >= clock(&reached, id.client))
                {
                    parked.insert((id.client, id.clock, writer, index));
                    break;
                }
                reached.insert(*client, write.end);
            }
            let satisfied = (*client, 0, 0, 0)..(*client, clock(&reached, *client), 0, 0);
            ready.extend(parked.extract_if(satisfied, |_| true).map(|(.., writer, next)| (writer, next)));
        }
        let can_delete = self.deletions.iter().all(|end| end.clock <= clock(&reached, end.client));
        (parked.is_empty() && can_delete).then_some(reached)
    }
}

/// Read here because yrs reserves room for as many entries as the first bytes claim.
pub fn read_state_vector(bytes: &[u8]) -> Result<StateVector, Close> {
    let cursor = &mut Cursor::new(bytes);
    (0..read_number(cursor)?).map(|_| read_id(cursor).map(|id| (id.client, id.clock))).collect()
}

/// yrs drops the bits that do not fit a number, and Yjs keeps them. An update must mean the same to both.
fn read_long_number(cursor: &mut Cursor) -> Result<u64, Close> {
    let start = cursor.next;
    Some(cursor.read_var()?).filter(|_| cursor.next - start <= 8).ok_or(GARBLED)
}

fn read_number(cursor: &mut Cursor) -> Result<u32, Close> {
    read_long_number(cursor)?.try_into().map_err(|_| GARBLED)
}

fn read_text<'a>(cursor: &'a mut Cursor) -> Result<&'a str, Close> {
    let length = read_number(cursor)?;
    str::from_utf8(cursor.read_exact(length as usize)?).map_err(|_| GARBLED)
}

fn are_distinct(mut clients: impl ExactSizeIterator<Item = ClientID>) -> bool {
    let mut seen = HashSet::new();
    clients.len() < 2 || clients.all(|client| seen.insert(client))
}

pub fn read_client(cursor: &mut Cursor) -> Result<ClientID, Close> {
    Some(read_long_number(cursor)?).filter(|client| *client <= MAX_CLIENT).map(ClientID::new).ok_or(GARBLED)
}

fn read_id(cursor: &mut Cursor) -> Result<ID, Close> {
    Ok(ID::new(read_client(cursor)?, read_number(cursor)?))
}

fn advance(clock: u32, length: u32) -> Result<u32, Close> {
    clock.checked_add(length).filter(|end| length > 0 && *end <= MAX_CLOCK).ok_or(GARBLED)
}

pub fn is_value_key(key: &str) -> bool {
    key.split_once('|').is_some_and(|(id, field)| is_uid(id) && field.len() <= MAX_FIELD_BYTES)
}

fn check_key(map: &str, key: &str) -> Result<(), Close> {
    let is_valid = if map == VALUES { is_value_key(key) } else { is_uid(key) };
    match is_valid {
        true => Ok(()),
        false => Err(Close::Malformed("A key is not a node id, or in values not id|field.")),
    }
}

/// The tags are lib0's.
fn check_value(cursor: &mut Cursor) -> Result<(), Close> {
    const TEXT: u8 = 119;
    const TRUE: u8 = 120;
    const FALSE: u8 = 121;
    const FLOAT_64: u8 = 123;
    const FLOAT_32: u8 = 124;
    const INTEGER: u8 = 125;
    let is_valid = match cursor.read_u8()? {
        TEXT if read_text(cursor)?.len() > MAX_TEXT_BYTES => {
            return Err(Close::OverLimit("A text is too long."));
        }
        TEXT | TRUE | FALSE => true,
        FLOAT_64 => cursor.read_f64()?.is_finite(),
        FLOAT_32 => cursor.read_f32()?.is_finite(),
        INTEGER => {
            // Eight bytes hold more bits than JavaScript reads back, so the last one is short.
            let start = cursor.next;
            while cursor.read_u8()? >= 0x80 {}
            let digits = &cursor.buf[start..cursor.next];
            digits.len() < 8 || (digits.len() == 8 && digits[7] < 0x20)
        }
        _ => false,
    };
    if is_valid {
        Ok(())
    } else {
        Err(Close::Malformed("A value is not a string, a finite number or a boolean."))
    }
}

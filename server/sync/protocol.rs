//! The y-websocket messages, and our "Saved" mark.

use bytes::Bytes;
use yrs::encoding::read::{self, Cursor, Read};
use yrs::encoding::write::Write;

use crate::platform::limits::MAX_SAVE_MARK_BYTES;
use crate::realtime::Close;

const SYNC: u8 = 0;
const AWARENESS: u8 = 1;
const QUERY_AWARENESS: u8 = 3;
const SAVE_MARK: u8 = 102;

const STEP_1: u8 = 0;
const STEP_2: u8 = 1;
const UPDATE: u8 = 2;

pub enum Incoming<'a> {
    /// SyncStep1, with the sender's state vector.
    Request(&'a [u8]),
    /// SyncStep2 or an update, which mean the same here.
    Update(&'a [u8]),
    Presence(&'a [u8]),
    PresenceQuery,
    SaveMark,
}

impl From<read::Error> for Close {
    fn from(_: read::Error) -> Self {
        Self::Malformed("The message is cut short or garbled.")
    }
}

impl<'a> Incoming<'a> {
    pub fn parse(message: &'a [u8]) -> Result<Self, Close> {
        match message {
            [SYNC, STEP_1, rest @ ..] => payload(rest).map(Self::Request),
            [SYNC, STEP_2 | UPDATE, rest @ ..] => payload(rest).map(Self::Update),
            [AWARENESS, rest @ ..] => payload(rest).map(Self::Presence),
            [QUERY_AWARENESS] => Ok(Self::PresenceQuery),
            [SAVE_MARK, mark @ ..] if mark.len() <= MAX_SAVE_MARK_BYTES => Ok(Self::SaveMark),
            [SAVE_MARK, ..] => Err(Close::OverLimit("The save mark is too long.")),
            _ => Err(Close::Malformed("The message's type is unknown.")),
        }
    }
}

/// Takes from the front some bytes that follow their length.
pub fn take_field<'a>(rest: &mut &'a [u8]) -> Result<&'a [u8], read::Error> {
    let mut cursor = Cursor::new(rest);
    let length = cursor.read_buf()?.len();
    let (framed, after) = rest.split_at(cursor.next);
    *rest = after;
    Ok(&framed[framed.len() - length..])
}

fn payload(mut framed: &[u8]) -> Result<&[u8], Close> {
    let payload = take_field(&mut framed)?;
    if framed.is_empty() { Ok(payload) } else { Err(Close::Malformed("The message goes on past its end.")) }
}

fn frame(header: &[u8], payload: &[u8]) -> Bytes {
    let mut message = Vec::with_capacity(payload.len() + 8);
    message.write_all(header);
    message.write_buf(payload);
    message.into()
}

pub fn request(state_vector: &[u8]) -> Bytes {
    frame(&[SYNC, STEP_1], state_vector)
}

pub fn answer(update: &[u8]) -> Bytes {
    frame(&[SYNC, STEP_2], update)
}

pub fn update(update: &[u8]) -> Bytes {
    frame(&[SYNC, UPDATE], update)
}

pub fn presence(states: &[u8]) -> Bytes {
    frame(&[AWARENESS], states)
}

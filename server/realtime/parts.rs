//! Long messages as compressed parts. A WebSocket shows nothing of a message until all of it has come, so on a slow
//! network a whole one looks like a dead connection. See `docs/sync.md`.

use std::io::Read;

use bytes::Bytes;
use flate2::Compression;
use flate2::bufread::{DeflateDecoder, DeflateEncoder};
use tungstenite::Message;

use super::{Close, Meter, Outbox};
use crate::platform::limits::MAX_SCRIPT_BYTES;
use crate::platform::{LIGHT_BYTES, blocking, blocking_if};

/// Alone, it acknowledges a part.
const PART: u8 = 103;
const PART_BYTES: usize = 8 * 1024;
const INFLATE_STEP_BYTES: usize = 32 * 1024;
const LONGEST_WHOLE_BYTES: usize = 16 * 1024;

const GARBLED: Close = Close::Malformed("The parts do not make up a message.");

/// How long messages travel on a socket, in both directions.
#[derive(Clone, Copy, PartialEq)]
pub enum Framing {
    Whole,
    Parts,
}

impl Framing {
    pub(super) fn split(self, messages: Vec<Message>) -> Vec<Message> {
        if self == Self::Whole {
            return messages;
        }
        let mut split = Vec::with_capacity(messages.len());
        for message in messages {
            match message {
                Message::Binary(long) if long.len() > LONGEST_WHOLE_BYTES => split.extend(parts_of(&long)),
                short => split.push(short),
            }
        }
        split
    }
}

fn parts_of(message: &[u8]) -> Vec<Message> {
    let mut deflated = Vec::new();
    let mut encoder = DeflateEncoder::new(message, Compression::default());
    blocking_if(message.len() > LIGHT_BYTES, || encoder.read_to_end(&mut deflated))
        .expect("memory gives every read");
    let total = (deflated.len() as u32).to_be_bytes();
    deflated.chunks(PART_BYTES).map(|part| Message::binary([&[PART], &total[..], part].concat())).collect()
}

/// Puts the messages that come from one socket together again.
pub(super) struct Joiner {
    framing: Framing,
    deflated: Vec<u8>,
    meter: Meter,
}

impl Joiner {
    pub fn new(framing: Framing, meter: Meter) -> Self {
        Self { framing, deflated: Vec::new(), meter }
    }

    /// A message that `take` gave is counted until this.
    pub fn release(&mut self) {
        let _ = self.meter.set(self.deflated.len());
    }

    /// Gives a message once it is whole.
    pub fn take(&mut self, message: Bytes, outbox: &Outbox) -> Result<Option<Bytes>, Close> {
        let (Framing::Parts, [PART, rest @ ..]) = (self.framing, &message[..]) else {
            return Ok(Some(message));
        };
        if rest.is_empty() {
            return Ok(None);
        }
        let (total, part) = rest.split_first_chunk().ok_or(GARBLED)?;
        let total = u32::from_be_bytes(*total) as usize;
        if total > MAX_SCRIPT_BYTES {
            return Err(Close::TOO_BIG);
        }
        if self.deflated.len() + part.len() > total {
            return Err(GARBLED);
        }
        self.meter.set(self.deflated.len() + part.len())?;
        self.deflated.extend_from_slice(part);
        outbox.send(Message::Binary(Bytes::from_static(&[PART])));
        if self.deflated.len() < total {
            return Ok(None);
        }
        blocking(|| inflate(&std::mem::take(&mut self.deflated), &mut self.meter)).map(Some)
    }
}

fn inflate(deflated: &[u8], meter: &mut Meter) -> Result<Bytes, Close> {
    let (mut message, mut decoder) = (Vec::new(), DeflateDecoder::new(deflated));
    while decoder.by_ref().take(INFLATE_STEP_BYTES as u64).read_to_end(&mut message).or(Err(GARBLED))? > 0 {
        if message.len() > MAX_SCRIPT_BYTES {
            return Err(Close::TOO_BIG);
        }
        meter.set(deflated.len() + message.len())?;
    }
    Ok(message.into())
}

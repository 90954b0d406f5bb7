//! What the rooms of one document on different nodes say to each other.

use bytes::{Buf, Bytes};

use crate::platform::bus::{Bus, Subscription};
use crate::platform::ids::DocumentId;

/// Anything bigger goes by way of the database.
const MAX_NOTE_BYTES: usize = 512 * 1024;

const RECORD: u8 = 0;
const COMMITTED: u8 = 1;
const PRESENCE: u8 = 2;
const HELLO: u8 = 3;

pub enum Note {
    /// An edit that is not committed yet.
    Record(Bytes),
    /// The log has a new row, which only the database can give.
    Committed,
    /// An awareness message, ready to send to clients.
    Presence(Bytes),
    /// Someone has joined, and wants everybody's presence.
    Hello,
}

impl Note {
    pub fn parse(mut note: Bytes) -> Option<Self> {
        Some(match note.try_get_u8().ok()? {
            RECORD => Self::Record(note),
            COMMITTED => Self::Committed,
            PRESENCE => Self::Presence(note),
            HELLO => Self::Hello,
            _ => return None,
        })
    }
}

#[derive(Clone)]
pub struct Relay {
    bus: Bus,
    topic: String,
}

impl Relay {
    pub fn new(bus: &Bus, document: &DocumentId) -> Self {
        Self { bus: bus.clone(), topic: format!("document:{document}") }
    }

    pub fn subscribe(&self) -> Subscription {
        self.bus.subscribe(&self.topic)
    }

    pub fn record(&self, record: &[u8]) {
        if record.len() <= MAX_NOTE_BYTES {
            self.publish(&[&[RECORD], record]);
        }
    }

    pub fn committed(&self) {
        self.publish(&[&[COMMITTED]]);
    }

    pub fn presence(&self, message: &[u8]) {
        self.publish(&[&[PRESENCE], message]);
    }

    pub fn hello(&self) {
        self.publish(&[&[HELLO]]);
    }

    fn publish(&self, parts: &[&[u8]]) {
        if self.bus.is_shared() {
            self.bus.publish(&self.topic, &parts.concat());
        }
    }
}

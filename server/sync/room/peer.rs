//! One socket's standing in a room.

use std::collections::VecDeque;
use std::sync::Arc;

use bytes::Bytes;
use tungstenite::Message;

use crate::platform::limits::{MAX_WAITING_BYTES, MAX_WAITING_MESSAGES};
use crate::realtime::{Close, Connection, Meter};
use crate::sync::ledger::Ledger;
use crate::sync::presence::Presence;
use crate::sync::validated::ValidatedUpdate;

pub struct Peer {
    pub connection: Arc<Connection>,
    pub presence: Option<Presence>,
    /// Updates that came before their predecessors.
    pub early: Vec<(Bytes, ValidatedUpdate)>,
    /// Save marks, each with the count of records that it waits for: unknown while an early update is before it.
    marks: VecDeque<(Bytes, Option<u64>)>,
    waiting: Meter,
}

impl Peer {
    pub fn new(connection: Arc<Connection>) -> Self {
        Self {
            waiting: connection.outbox.new_meter(),
            connection,
            presence: None,
            early: Vec::new(),
            marks: VecDeque::new(),
        }
    }

    pub fn send(&self, message: Bytes) {
        self.connection.outbox.send(Message::Binary(message));
    }

    pub fn hold(&mut self, update: Bytes, validated: ValidatedUpdate) -> Result<(), Close> {
        self.early.push((update, validated));
        self.check_waiting()
    }

    pub fn ask_if_saved(&mut self, mark: Bytes, ledger: &mut Ledger) -> Result<(), Close> {
        ledger.has_been_asked = true;
        self.marks.push_back((mark, None));
        self.echo_saved_marks(ledger);
        self.check_waiting()
    }

    pub fn echo_saved_marks(&mut self, ledger: &mut Ledger) {
        if self.early.is_empty() {
            let unplaced = self.marks.iter_mut().rev().take_while(|(_, count)| count.is_none());
            unplaced.for_each(|(_, count)| *count = Some(ledger.want_all()));
        }
        while let Some((mark, _)) =
            self.marks.pop_front_if(|(_, count)| count.is_some_and(|it| it <= ledger.durable()))
        {
            self.send(mark);
        }
        if self.early.is_empty() && self.marks.is_empty() {
            let _ = self.waiting.set(0);
        }
    }

    fn check_waiting(&mut self) -> Result<(), Close> {
        let waiting =
            self.early.iter().map(|(update, _)| update).chain(self.marks.iter().map(|(mark, _)| mark));
        let (count, bytes) =
            waiting.fold((0, 0), |(count, bytes), message| (count + 1, bytes + message.len()));
        match count > MAX_WAITING_MESSAGES || bytes > MAX_WAITING_BYTES {
            true => Err(Close::TryAgain("Too much is waiting on this connection.")),
            false => self.waiting.set(bytes),
        }
    }
}

//! One open script and the people in it. Bytes come in and go to outboxes; sockets and SQL are elsewhere.

mod peer;
mod presences;
mod rows;

use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use bytes::Bytes;
use prose_lang::flat::Flat;
use tungstenite::Message;

use self::peer::Peer;
use super::document::{Applied, Document};
use super::ledger::Ledger;
use super::log::{Record, Stored};
use super::memory::RoomMemory;
use super::protocol::{self, Incoming};
use super::relay::Relay;
use super::validated::{ValidatedUpdate, read_state_vector};
use crate::platform::ids::UserId;
use crate::platform::limits::{MAX_PEOPLE_IN_SCRIPT, MAX_WRITES};
use crate::realtime::{Close, Connection};

/// The least time between two writes of other people's edits to one socket. A lone edit is never held back.
const PACE: Duration = Duration::from_millis(6);
const CROWD_PACE: Duration = Duration::from_millis(22);
const CROWD: usize = 16;

pub struct Room {
    document: Document,
    ledger: Ledger,
    peers: Vec<Peer>,
    relay: Relay,
}

impl Room {
    pub fn load(stored: &Stored, relay: Relay) -> anyhow::Result<Self> {
        Ok(Self {
            document: Document::load(&stored.updates()?).context("the log is damaged")?,
            ledger: Ledger::resume(stored),
            peers: Vec::new(),
            relay,
        })
    }

    pub fn join(&mut self, connection: &Arc<Connection>) -> Result<(), Close> {
        if self.peers.len() >= MAX_PEOPLE_IN_SCRIPT {
            return Err(Close::OverLimit("Too many people are in this script."));
        }
        let peer = Peer::new(connection.clone());
        peer.send(protocol::request(&self.document.state_vector()));
        if self.peers.iter().any(|other| other.presence.is_some()) {
            peer.send(self.everyone());
        }
        self.peers.push(peer);
        self.relay.hello();
        Ok(())
    }

    pub fn leave(&mut self, connection: &Arc<Connection>) {
        if let Some(presence) =
            self.index_of(connection).and_then(|index| self.peers.swap_remove(index).presence)
        {
            self.show(&presence.leave());
        }
    }

    pub fn receive(&mut self, from: &Arc<Connection>, message: &Bytes) -> Result<(), Close> {
        let Some(from) = self.index_of(from).filter(|_| !from.outbox.is_closed()) else { return Ok(()) };
        match Incoming::parse(message)? {
            Incoming::Request(known) => {
                let missing = self.document.since(&read_state_vector(known)?);
                self.peers[from].send(protocol::answer(&missing));
            }
            Incoming::Update(update) => self.receive_update(from, message.slice_ref(update))?,
            Incoming::Presence(states) => self.receive_presence(from, states)?,
            Incoming::PresenceQuery => self.peers[from].send(self.everyone()),
            Incoming::SaveMark => self.peers[from].ask_if_saved(message.clone(), &mut self.ledger)?,
        }
        Ok(())
    }

    fn receive_update(&mut self, from: usize, update: Bytes) -> Result<(), Close> {
        let validated = ValidatedUpdate::read(&update, MAX_WRITES)?;
        match self.apply(from, &update, &validated)? {
            Applied::Changed(_) => self.retry_early_updates(),
            Applied::Known => {}
            Applied::Early => {
                let peer = &mut self.peers[from];
                if peer.early.is_empty() {
                    peer.send(protocol::request(&self.document.state_vector()));
                }
                peer.hold(update, validated)?;
            }
        }
        Ok(())
    }

    fn apply<'a>(
        &mut self,
        from: usize,
        update: &'a [u8],
        validated: &ValidatedUpdate,
    ) -> Result<Applied<'a>, Close> {
        if !self.peers[from].connection.may_edit() {
            return if self.document.has(update, validated)? {
                Ok(Applied::Known)
            } else {
                Err(Close::NotAllowed)
            };
        }
        let applied = self.document.apply(update, validated)?;
        if let Applied::Changed(change) = &applied {
            self.record(change, &self.peers[from].connection.person.id.clone(), from);
        }
        Ok(applied)
    }

    fn retry_early_updates(&mut self) {
        loop {
            let applied = self.ledger.applied;
            for from in 0..self.peers.len() {
                if self.peers[from].early.is_empty() {
                    continue;
                }
                for (update, validated) in std::mem::take(&mut self.peers[from].early) {
                    match self.apply(from, &update, &validated) {
                        Ok(Applied::Early) => self.peers[from].early.push((update, validated)),
                        Ok(_) => {}
                        Err(close) => self.peers[from].connection.outbox.close(close),
                    }
                }
                self.peers[from].echo_saved_marks(&mut self.ledger);
            }
            if applied == self.ledger.applied {
                return;
            }
        }
    }

    fn record(&mut self, change: &[u8], author: &UserId, sender: usize) {
        let record = Record::encode(Some(author), change);
        self.relay.record(&record);
        self.ledger.add(record);
        self.ledger.want_all();
        self.broadcast(&protocol::update(change), Some(sender));
    }

    pub fn want_all(&mut self) -> u64 {
        self.ledger.want_all()
    }

    pub fn ledger(&self) -> &Ledger {
        &self.ledger
    }

    pub fn flat(&mut self) -> Flat {
        self.document.flat()
    }

    pub fn fit(&mut self, memory: &RoomMemory) {
        memory.fit(&mut self.document);
    }

    /// Whether any work on it is quick. An edit may set free the updates that are being held.
    pub fn is_light(&self) -> bool {
        self.document.is_light() && self.peers.iter().all(|peer| peer.early.is_empty())
    }

    pub fn broadcast(&self, message: &Bytes, except: Option<usize>) {
        let pace = if self.peers.len() > CROWD { CROWD_PACE } else { PACE };
        for (_, peer) in self.peers.iter().enumerate().filter(|(index, _)| Some(*index) != except) {
            peer.connection.outbox.send_paced(Message::Binary(message.clone()), pace);
        }
    }

    fn index_of(&self, connection: &Arc<Connection>) -> Option<usize> {
        self.peers.iter().position(|peer| Arc::ptr_eq(&peer.connection, connection))
    }
}

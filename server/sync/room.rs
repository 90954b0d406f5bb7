//! One open script and the people in it. Bytes come in and go to outboxes; sockets and SQL are elsewhere.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, anyhow};
use axum::extract::ws::Message;
use bytes::Bytes;
use prose_lang::flat::{Edit, Flat};

use super::document::{Applied, Document};
use super::ledger::Ledger;
use super::log::{Entry, Record, Row, Stored};
use super::outline::{Outline, read_state_vector};
use super::peer::Peer;
use super::presence::Presence;
use super::protocol::{self, Incoming};
use super::relay::Relay;
use crate::ids::UserId;
use crate::limits::MAX_PEOPLE_IN_SCRIPT;
use crate::live::{Close, Connection};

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

    pub fn receive(&mut self, from: &Arc<Connection>, message: Bytes) -> Result<(), Close> {
        let Some(from) = self.index_of(from).filter(|_| !from.outbox.is_closed()) else { return Ok(()) };
        match Incoming::parse(&message)? {
            Incoming::Request(known) => {
                let missing = self.document.since(&read_state_vector(known)?);
                self.peers[from].send(protocol::answer(&missing));
            }
            Incoming::Update(update) => self.receive_update(from, message.slice_ref(update))?,
            Incoming::Presence(states) => self.receive_presence(from, states)?,
            Incoming::PresenceQuery => self.peers[from].send(self.everyone()),
            Incoming::SaveMark => self.peers[from].ask_if_saved(message, &mut self.ledger)?,
        }
        Ok(())
    }

    fn receive_update(&mut self, from: usize, update: Bytes) -> Result<(), Close> {
        let outline = Outline::read(&update)?;
        match self.apply(from, &update, &outline)? {
            Applied::Changed(_) => self.retry_early_updates(),
            Applied::Known => {}
            Applied::Early => {
                let peer = &mut self.peers[from];
                if peer.early.is_empty() {
                    peer.send(protocol::request(&self.document.state_vector()));
                }
                peer.hold(update, outline)?;
            }
        }
        Ok(())
    }

    fn apply<'a>(&mut self, from: usize, update: &'a [u8], outline: &Outline) -> Result<Applied<'a>, Close> {
        if !self.peers[from].connection.may_edit() {
            return if self.document.has(update, outline)? {
                Ok(Applied::Known)
            } else {
                Err(Close::NotAllowed)
            };
        }
        let applied = self.document.apply(update, outline)?;
        if let Applied::Changed(change) = &applied {
            self.record(change, &self.peers[from].connection.person.id.clone(), Some(from));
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
                for (update, outline) in std::mem::take(&mut self.peers[from].early) {
                    match self.apply(from, &update, &outline) {
                        Ok(Applied::Early) => self.peers[from].early.push((update, outline)),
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

    fn receive_presence(&mut self, from: usize, states: &[u8]) -> Result<(), Close> {
        let sender = &self.peers[from];
        let holder = |client| {
            self.peers.iter().position(|peer| peer.presence.as_ref().is_some_and(|p| p.client == client))
        };
        // A socket speaks for one client. It may take that over from its own user's dead socket.
        let is_own = |client| match &sender.presence {
            Some(own) => own.client == client,
            None => {
                holder(client).is_none_or(|old| self.peers[old].connection.person == sender.connection.person)
            }
        };
        let Some(presence) = Presence::read(states, &sender.connection.person, is_own)? else {
            return Ok(());
        };
        if sender.presence.is_none() && presence.is_gone() {
            return Ok(());
        }
        if let Some(old) = holder(presence.client) {
            self.peers[old].presence = None;
        }
        self.show(&presence);
        self.peers[from].presence = Some(presence);
        Ok(())
    }

    /// The sender gets it too: a stock client hangs up on a socket that stays silent.
    fn show(&self, presence: &Presence) {
        let message = Presence::message(&[presence]);
        self.broadcast(&message, None);
        self.relay.presence(&message);
    }

    pub fn tell_presence(&self) {
        self.relay.presence(&self.everyone());
    }

    /// An edit that the server makes for an HTTP request.
    pub fn edit(&mut self, edits: &[Edit], author: &UserId) -> Result<(), Close> {
        if let Some(change) = self.document.edit(edits)? {
            self.record(&change, author, None);
        }
        Ok(())
    }

    fn record(&mut self, change: &[u8], author: &UserId, sender: Option<usize>) {
        let record = Record::encode(Some(author), change);
        self.relay.record(&record);
        self.ledger.add(record);
        self.ledger.want_all();
        self.broadcast(&protocol::update(change), sender);
    }

    /// Another node's uncommitted edit. If it comes early it is dropped, and comes again with its row.
    pub fn take_relayed(&mut self, record: Bytes) -> anyhow::Result<()> {
        let Some((Record { update, .. }, _)) = Record::all(&record).next().transpose()? else {
            return Ok(());
        };
        if let Applied::Changed(_) = self.take_checked(update)? {
            self.ledger.add(record);
            self.retry_early_updates();
        }
        Ok(())
    }

    /// Whether the room now has this row of the log. It does not if it lacks the one before.
    pub fn take_row(&mut self, row: &Row) -> anyhow::Result<bool> {
        if row.position == self.ledger.position + 1 {
            for record in self.ledger.news_in(row)? {
                if let Applied::Early = self.take_checked(record.update)? {
                    anyhow::bail!("row {} of the log builds on an update that the log lacks", row.position);
                }
            }
            self.settle(row);
            self.retry_early_updates();
        }
        Ok(row.position <= self.ledger.position)
    }

    fn take_checked<'a>(&mut self, update: &'a [u8]) -> anyhow::Result<Applied<'a>> {
        let applied =
            self.document.accept(update).map_err(|fault| anyhow!("the log is damaged: {fault:?}"))?;
        if let Applied::Changed(change) = &applied {
            self.broadcast(&protocol::update(change), None);
        }
        Ok(applied)
    }

    /// What the next commit should write for this room.
    pub fn next_entry(&mut self) -> Option<Entry> {
        self.ledger.next_entry(|| self.document.snapshot())
    }

    pub fn take_own_entry(&mut self, entry: &Entry) {
        // A recheck of the log may have found the row first.
        if entry.row.position > self.ledger.position {
            self.settle(&entry.row);
        }
        entry.snapshot.iter().for_each(|snapshot| self.ledger.note_snapshot(snapshot.len()));
        self.relay.committed(&entry.row);
    }

    fn settle(&mut self, row: &Row) {
        self.ledger.note_row(row);
        self.peers.iter_mut().for_each(|peer| peer.echo_saved_marks(&mut self.ledger));
    }

    /// For a document that has been erased.
    pub fn abandon(&mut self) {
        self.ledger.give_up();
        self.peers.iter().for_each(|peer| peer.connection.outbox.close(Close::Deleted));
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

    pub fn size(&self) -> usize {
        self.document.size()
    }

    pub fn broadcast(&self, message: &Bytes, except: Option<usize>) {
        let pace = if self.peers.len() > CROWD { CROWD_PACE } else { PACE };
        for (_, peer) in self.peers.iter().enumerate().filter(|(index, _)| Some(*index) != except) {
            peer.connection.outbox.send_paced(Message::Binary(message.clone()), pace);
        }
    }

    fn everyone(&self) -> Bytes {
        Presence::message(&self.peers.iter().filter_map(|peer| peer.presence.as_ref()).collect::<Vec<_>>())
    }

    fn index_of(&self, connection: &Arc<Connection>) -> Option<usize> {
        self.peers.iter().position(|peer| Arc::ptr_eq(&peer.connection, connection))
    }
}

//! One open script and the people in it. Bytes come in and go to outboxes; sockets and SQL are elsewhere.

use std::collections::VecDeque;
use std::sync::Arc;

use axum::extract::ws::Message;
use bytes::Bytes;
use prose_lang::flat::{Edit, Flat};

use super::document::{Applied, Document};
use super::log::{Entry, Log};
use super::outline::{Outline, read_state_vector};
use super::presence::Presence;
use super::protocol::{self, Incoming};
use crate::limits::{MAX_PEOPLE_IN_SCRIPT, MAX_WAITING_BYTES, MAX_WAITING_MESSAGES};
use crate::live::{Close, Connection};

pub struct Room {
    document: Document,
    log: Log,
    peers: Vec<Peer>,
}

struct Peer {
    connection: Arc<Connection>,
    presence: Option<Presence>,
    /// Updates that came before their predecessors.
    early: Vec<(Bytes, Outline)>,
    /// Save marks, each with the log position that it waits for: unknown while an early update is before it.
    marks: VecDeque<(Bytes, Option<i64>)>,
}

impl Peer {
    fn send(&self, message: Message) {
        self.connection.outbox.send(message);
    }

    fn check_waiting(&self) -> Result<(), Close> {
        let waiting =
            self.early.iter().map(|(update, _)| update).chain(self.marks.iter().map(|(mark, _)| mark));
        let (count, bytes) =
            waiting.fold((0, 0), |(count, bytes), message| (count + 1, bytes + message.len()));
        match count > MAX_WAITING_MESSAGES || bytes > MAX_WAITING_BYTES {
            true => Err(Close::TryAgain("Too much is waiting on this connection.")),
            false => Ok(()),
        }
    }

    fn echo_saved_marks(&mut self, log: &Log) {
        if self.early.is_empty() {
            let unplaced = self.marks.iter_mut().rev().take_while(|(_, position)| position.is_none());
            unplaced.for_each(|(_, position)| *position = Some(log.position));
        }
        while let Some((mark, _)) =
            self.marks.pop_front_if(|(_, at)| at.is_some_and(|at| at <= log.committed))
        {
            self.send(Message::Binary(mark));
        }
    }
}

impl Room {
    pub fn load(entries: &[Entry]) -> anyhow::Result<Self> {
        let document = Document::load(entries.iter().flat_map(Entry::updates))?;
        Ok(Self { document, log: Log::resume(entries), peers: Vec::new() })
    }

    pub fn join(&mut self, connection: &Arc<Connection>) -> Result<(), Close> {
        if self.peers.len() >= MAX_PEOPLE_IN_SCRIPT {
            return Err(Close::OverLimit("Too many people are in this script."));
        }
        let peer = Peer {
            connection: connection.clone(),
            presence: None,
            early: Vec::new(),
            marks: VecDeque::new(),
        };
        peer.send(protocol::request(&self.document.state_vector()));
        if self.peers.iter().any(|other| other.presence.is_some()) {
            peer.send(self.everyone());
        }
        self.peers.push(peer);
        Ok(())
    }

    pub fn leave(&mut self, connection: &Arc<Connection>) {
        if let Some(presence) =
            self.index_of(connection).and_then(|index| self.peers.swap_remove(index).presence)
        {
            self.broadcast(&Presence::message(&[&presence.leave()]), None);
        }
    }

    pub fn receive(&mut self, from: &Arc<Connection>, message: Bytes) -> Result<(), Close> {
        let Some(from) = self.index_of(from).filter(|_| !from.outbox.is_closed()) else { return Ok(()) };
        match Incoming::parse(&message)? {
            Incoming::Request(known) => {
                self.peers[from].send(protocol::answer(&self.document.since(&read_state_vector(known)?)));
            }
            Incoming::Update(update) => self.receive_update(from, message.slice_ref(update))?,
            Incoming::Presence(states) => self.receive_presence(from, states)?,
            Incoming::PresenceQuery => self.peers[from].send(self.everyone()),
            Incoming::SaveMark => {
                let peer = &mut self.peers[from];
                peer.marks.push_back((message, None));
                peer.echo_saved_marks(&self.log);
                peer.check_waiting()?;
            }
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
                peer.early.push((update, outline));
                peer.check_waiting()?;
            }
        }
        Ok(())
    }

    fn apply(&mut self, from: usize, update: &[u8], outline: &Outline) -> Result<Applied, Close> {
        if !self.peers[from].connection.may_edit() {
            return if self.document.has(update, outline)? {
                Ok(Applied::Known)
            } else {
                Err(Close::NotAllowed)
            };
        }
        let applied = self.document.apply(update, outline)?;
        if let Applied::Changed(change) = &applied {
            self.record(change, Some(from));
        }
        Ok(applied)
    }

    fn retry_early_updates(&mut self) {
        loop {
            let position = self.log.position;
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
                self.peers[from].echo_saved_marks(&self.log);
            }
            if position == self.log.position {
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
        // The sender gets it too: a stock client hangs up on a socket that stays silent.
        self.broadcast(&Presence::message(&[&presence]), None);
        self.peers[from].presence = Some(presence);
        Ok(())
    }

    /// An edit that the server makes itself, for an HTTP request.
    pub fn edit(&mut self, edits: &[Edit]) -> Result<(), Close> {
        if let Some(change) = self.document.edit(edits)? {
            self.record(&change, None);
        }
        Ok(())
    }

    pub fn flat(&self) -> Flat {
        self.document.flat()
    }

    pub fn size(&self) -> usize {
        self.document.size()
    }

    pub fn log(&self) -> &Log {
        &self.log
    }

    /// What the next commit should write for this room.
    pub fn uncommitted(&mut self) -> Option<Entry> {
        self.log.next_entry(|| self.document.snapshot())
    }

    pub fn mark_committed(&mut self, entry: &Entry) {
        self.log.mark_committed(entry);
        self.peers.iter_mut().for_each(|peer| peer.echo_saved_marks(&self.log));
    }

    fn record(&mut self, change: &[u8], author: Option<usize>) {
        self.log.append(change);
        self.broadcast(&protocol::update(change), author);
    }

    fn broadcast(&self, message: &Message, except: Option<usize>) {
        for (_, peer) in self.peers.iter().enumerate().filter(|(index, _)| Some(*index) != except) {
            peer.send(message.clone());
        }
    }

    fn everyone(&self) -> Message {
        Presence::message(&self.peers.iter().filter_map(|peer| peer.presence.as_ref()).collect::<Vec<_>>())
    }

    fn index_of(&self, connection: &Arc<Connection>) -> Option<usize> {
        self.peers.iter().position(|peer| Arc::ptr_eq(&peer.connection, connection))
    }
}

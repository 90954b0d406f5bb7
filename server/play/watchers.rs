//! The people who watch one run, on this node or on others.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Instant;

use prose_stage::{Insight, Inspector};
use tungstenite::{Message, Utf8Bytes};

use super::shared::{Outlet, SILENCE};
use crate::platform::error::Error;
use crate::realtime::{Close, Connection};

/// Random, so that nodes need not agree on them.
pub type WatcherId = u64;

pub enum Seat {
    Here(Arc<Connection>),
    Elsewhere { heard: Instant },
}

impl Seat {
    /// Says why, if the budget has refused the run. One on another node hears only that the run has ended.
    pub fn turn_away(&self, error: &Error) {
        if let (Self::Here(connection), Some(close)) = (self, Close::for_refusal(error)) {
            connection.outbox.close(close);
        }
    }
}

pub struct Watcher {
    pub name: String,
    pub seat: Seat,
    pub needs_picture: bool,
    pub debugger: Option<Debugger>,
}

#[derive(Default)]
pub struct Debugger {
    pub inspector: Inspector,
    pub breakpoints: Vec<String>,
    pub last_sent: Option<Insight>,
}

pub struct Watchers {
    pub all: BTreeMap<WatcherId, Watcher>,
    pub outlet: Outlet,
}

impl Watchers {
    pub fn send(&self, id: WatcherId, text: Utf8Bytes) {
        match self.all.get(&id).map(|watcher| &watcher.seat) {
            Some(Seat::Here(connection)) => connection.outbox.send(Message::Text(text)),
            Some(Seat::Elsewhere { .. }) => self.outlet.send(Some(id), &text),
            None => {}
        }
    }

    pub fn send_to_all(&self, text: &Utf8Bytes) {
        let mut any_elsewhere = false;
        for watcher in self.all.values() {
            match &watcher.seat {
                Seat::Here(connection) => connection.outbox.send(Message::Text(text.clone())),
                Seat::Elsewhere { .. } => any_elsewhere = true,
            }
        }
        if any_elsewhere {
            self.outlet.send(None, text);
        }
    }

    pub fn debuggers(&mut self) -> impl Iterator<Item = (WatcherId, &mut Debugger)> {
        self.all.iter_mut().filter_map(|(id, watcher)| Some((*id, watcher.debugger.as_mut()?)))
    }

    /// Those on a node that has died, or whose goodbye was lost.
    pub fn silent(&self) -> Vec<WatcherId> {
        let is_silent = |watcher: &Watcher| matches!(watcher.seat, Seat::Elsewhere { heard } if heard.elapsed() > SILENCE);
        self.all.iter().filter(|(_, watcher)| is_silent(watcher)).map(|(id, _)| *id).collect()
    }
}

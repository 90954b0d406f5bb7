//! Where the players of one run are: on this node, or on others.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Instant;

use prose_stage::run::{PlayerId, Report};
use tungstenite::{Message, Utf8Bytes};

use super::shared::{Outlet, SILENCE};
use crate::platform::error::Error;
use crate::realtime::{Close, Connection};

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

pub struct Seats {
    pub all: BTreeMap<PlayerId, Seat>,
    pub outlet: Outlet,
}

impl Seats {
    /// To one player, or to all.
    pub fn send(&self, to: Option<PlayerId>, report: &Report) {
        let text = Utf8Bytes::from(serde_json::to_string(report).expect("a report is plain data"));
        let mut any_elsewhere = false;
        for (_, seat) in self.all.range(to.map_or(0..=PlayerId::MAX, |id| id..=id)) {
            match seat {
                Seat::Here(connection) => connection.outbox.send(Message::Text(text.clone())),
                Seat::Elsewhere { .. } => any_elsewhere = true,
            }
        }
        if any_elsewhere {
            self.outlet.send(to, &text);
        }
    }

    /// Those on a node that has died, or whose goodbye was lost.
    pub fn silent(&self) -> Vec<PlayerId> {
        let is_silent = |seat: &Seat| matches!(seat, Seat::Elsewhere { heard } if heard.elapsed() > SILENCE);
        self.all.iter().filter(|(_, seat)| is_silent(seat)).map(|(id, _)| *id).collect()
    }
}

//! Tells the people in a room where the others are.

use bytes::Bytes;

use super::Room;
use crate::realtime::Close;
use crate::sync::presence::Presence;

impl Room {
    pub(super) fn receive_presence(&mut self, from: usize, states: &[u8]) -> Result<(), Close> {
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
    pub(super) fn show(&self, presence: &Presence) {
        let message = Presence::message(&[presence]);
        self.broadcast(&message, None);
        self.relay.presence(&message);
    }

    pub fn tell_presence(&self) {
        self.relay.presence(&self.everyone());
    }

    pub(super) fn everyone(&self) -> Bytes {
        Presence::message(&self.peers.iter().filter_map(|peer| peer.presence.as_ref()).collect::<Vec<_>>())
    }
}

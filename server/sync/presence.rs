//! Who is in a room, in the form of the Yjs awareness protocol.

use bytes::Bytes;
use serde_json::{Map, Value};
use yrs::ClientID;
use yrs::encoding::read::{Cursor, Read};
use yrs::encoding::write::Write;

use super::protocol;
use super::validated::read_client;
use crate::platform::limits::MAX_PRESENCE_BYTES;
use crate::platform::people::Person;
use crate::realtime::Close;

const GONE: &str = "null";

#[derive(Clone)]
pub struct Presence {
    pub client: ClientID,
    clock: u32,
    state: String,
}

impl Presence {
    /// The first state in the message that `is_own` accepts, with its `user` taken from the account.
    /// Stock clients send everybody's presence back, so the rest is passed over.
    pub fn read(
        states: &[u8],
        person: &Person,
        is_own: impl Fn(ClientID) -> bool,
    ) -> Result<Option<Self>, Close> {
        let cursor = &mut Cursor::new(states);
        for _ in 0..cursor.read_var::<u32>()? {
            let (client, clock) = (read_client(cursor)?, cursor.read_var()?);
            let state = cursor.read_string()?;
            if is_own(client) && state.len() <= MAX_PRESENCE_BYTES {
                let state = signed(state, person)
                    .map_err(|_| Close::Malformed("A presence is not a JSON object."))?;
                return Ok(Some(Self { client, clock, state }));
            }
        }
        Ok(None)
    }

    pub fn is_gone(&self) -> bool {
        self.state == GONE
    }

    /// Yjs accepts a removal at the clock it already has, which leaves the next one for the client's return.
    pub fn leave(self) -> Self {
        Self { state: GONE.to_owned(), ..self }
    }

    pub fn message(all: &[&Self]) -> Bytes {
        let mut states = Vec::new();
        states.write_var(all.len());
        for presence in all {
            states.write_var(presence.client.get());
            states.write_var(presence.clock);
            states.write_string(&presence.state);
        }
        protocol::presence(&states)
    }
}

fn signed(state: &str, person: &Person) -> serde_json::Result<String> {
    let mut state: Option<Map<String, Value>> = serde_json::from_str(state)?;
    if let Some(state) = &mut state {
        state.insert("user".to_owned(), serde_json::to_value(person)?);
    }
    serde_json::to_string(&state)
}

//! News about a project.

use axum::extract::ws::Message;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::accounts::Person;
use crate::platform::ids::ScriptId;

/// The channel that follows the editors.
pub const LIVE: &str = "live";

/// What the project socket says. A page answers by fetching what changed.
#[derive(Clone, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Event {
    Changed {
        what: Change,
    },
    Compiled {
        script: ScriptId,
    },
    /// Its scenes or prefabs have changed, or its shared run has begun or ended.
    Stage,
    /// A channel has a new bundle. Only games are told.
    Bundle {
        channel: String,
    },
    /// News from other nodes may have been lost, so anything may have changed.
    Unsure,
    Present {
        people: Vec<Visitor>,
    },
}

#[derive(Clone, Copy, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    /// Its name, its lists, or its list of scripts.
    Project,
    Registry,
    Members,
    /// The assignment that it belongs to, or the teacher's pause.
    Class,
    /// Its releases or its channels.
    Releases,
    /// The names of a script's versions.
    Versions,
    Comments,
}

/// Someone who has a script open.
#[derive(Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Visitor {
    #[serde(flatten)]
    pub person: Person,
    pub script: ScriptId,
}

impl Event {
    pub fn message(&self) -> Message {
        Message::text(serde_json::to_string(self).expect("an event is plain data"))
    }
}

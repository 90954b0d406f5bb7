//! Events about a project.

use serde::{Deserialize, Serialize};
use tungstenite::Message;
use utoipa::ToSchema;

use crate::platform::ids::{DocumentId, ScriptId};
use crate::platform::people::Person;

/// The channel that follows the editors.
pub const LIVE: &str = "live";

/// What the project socket says. A page answers by fetching what changed.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Event {
    Changed {
        what: Topic,
    },
    Compiled {
        script: ScriptId,
    },
    /// Its lists, scenes or prefabs have changed, or its shared run has begun or ended.
    Stage,
    /// A channel has a new bundle. Only games are told.
    Bundle {
        channel: String,
    },
    /// Events from other nodes may have been lost, so anything may have changed.
    Unsure,
    Present {
        people: Vec<Visitor>,
    },
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = Change)]
pub enum Topic {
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
    /// It has a new version.
    History,
}

/// Someone who has a script open.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
pub struct Visitor {
    #[serde(flatten)]
    pub person: Person,
    pub script: DocumentId,
}

impl Event {
    pub fn message(&self) -> Message {
        Message::text(serde_json::to_string(self).expect("an event is plain data"))
    }
}

//! What a player and a run say to each other, as JSON.

use serde::{Deserialize, Serialize};

use super::{BrokenScript, MissingUpload, UploadEntry};
use crate::{Frame, Input, Insight};

/// From a player. In a shared run, all but `inspect` and `refresh` act for everyone.
#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = PlayCommand))]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Command {
    Input {
        input: Input,
    },
    Pause {
        paused: bool,
    },
    /// Pauses, and runs one tick.
    Step,
    /// Makes each tick last so many times as long.
    Slow {
        times: u8,
    },
    Restart,
    /// Asks for insights into a script, and pauses the run whenever one of `breakpoints`, its sentences, fires.
    Inspect {
        script: String,
        object: Option<u64>,
        breakpoints: Vec<String>,
    },
    /// Asks for a whole frame.
    Refresh,
}

/// From the run.
#[derive(Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = PlayReport))]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Report<'a> {
    /// One comes every second at least, even if nothing has changed.
    Frame {
        /// Counts up by one. After a gap, ask for a whole frame.
        number: u64,
        /// The movement in it lasts `span` milliseconds from the time `at` of the run's own clock.
        at: f64,
        span: f64,
        /// Whether it replaces all that came before.
        whole: bool,
        frame: &'a Frame,
    },
    Status {
        status: &'a Status,
    },
    Insight {
        insight: &'a Insight,
    },
    /// What this player's teacher has asked for, when that changes.
    Hold {
        hold: Hold,
    },
}

#[derive(Default, PartialEq, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = PlayStatus))]
pub struct Status {
    pub paused: bool,
    /// How many have run, while it is paused.
    #[cfg_attr(feature = "openapi", schema(required))]
    pub tick: Option<u64>,
    pub slowed: u8,
    /// The sentence whose firing paused the run.
    #[cfg_attr(feature = "openapi", schema(required))]
    pub breakpoint: Option<String>,
    pub players: Vec<String>,
    pub broken: Vec<BrokenScript>,
    pub faults: Vec<Fault>,
    pub uploads: Vec<UploadEntry>,
    pub missing_uploads: Vec<MissingUpload>,
}

#[derive(PartialEq, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = PlayFault))]
pub struct Fault {
    /// The script's key and name.
    pub script: String,
    pub name: String,
    /// Of its block, or else of its sentence. A hand-written script has neither.
    #[cfg_attr(feature = "openapi", schema(required))]
    pub uid: Option<String>,
    pub line: usize,
    pub message: String,
}

/// A teacher's pause and mute.
#[derive(Clone, Copy, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = PlayHold))]
pub struct Hold {
    pub paused: bool,
    pub muted: bool,
}

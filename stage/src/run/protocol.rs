//! What a player and a run say to each other, as JSON.

use serde::{Deserialize, Serialize};

use super::{BrokenScript, MissingUpload, UploadEntry};
use crate::{Frame, Input, Insight};

/// From a player. In a shared run, all but `inspect` and `refresh` act for everyone. A player's slow motion and
/// breakpoints end when they leave.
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
    /// Pauses at a tick of the `Timeline`. Only a run in the browser has one.
    Rewind {
        tick: u64,
    },
    /// Drops the rest of a replay, and carries on with the player's own keys.
    TakeOver,
    /// What this player's teacher asks for. It comes from whoever drives the run, and a socket refuses it.
    Hold {
        paused: bool,
        muted: bool,
    },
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
    Timeline {
        timeline: Timeline,
    },
    /// Another player has carried on from this player's breakpoint, which no longer holds.
    BreakpointCleared {
        sentence: &'a str,
        by: &'a str,
    },
}

/// The ticks that a run can be rewound to. Before the `end`, it replays the inputs that it has recorded.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = PlayTimeline))]
pub struct Timeline {
    pub start: u64,
    pub now: u64,
    pub end: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum PauseCause {
    Player,
    Breakpoint,
    Teacher,
    Rewind,
    /// A replay has used up the recorded inputs.
    Replayed,
}

#[derive(Default, PartialEq, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = PlayStatus))]
pub struct Status {
    pub paused: bool,
    #[cfg_attr(feature = "openapi", schema(required))]
    pub pause_cause: Option<PauseCause>,
    /// The player who paused it, or whose breakpoint or teacher did.
    #[cfg_attr(feature = "openapi", schema(required))]
    pub paused_by: Option<String>,
    /// How many have run, while it is paused.
    #[cfg_attr(feature = "openapi", schema(required))]
    pub tick: Option<u64>,
    pub slowed: u8,
    #[cfg_attr(feature = "openapi", schema(required))]
    pub slowed_by: Option<String>,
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

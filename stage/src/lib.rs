//! The stage: a top-down world that is the runtime's `Host`. It does no I/O and reads no clock, so the same plan, seed
//! and inputs give the same game everywhere.
//!
//! ```text
//! Plan ──▶ Game ◀── Input
//!           │ tick: scripts, then movement, then bumps
//!           ├──▶ Frame      what changed, for a screen
//!           └──▶ Insight    whiteboards and sentences, for a debugger
//! ```
//!
//! A [`run::Run`] puts players, pausing and the debugger round a game.

mod actor;
mod calls;
mod controls;
pub mod defaults;
mod frame;
mod game;
mod host;
mod insight;
pub mod limits;
mod plan;
pub mod run;
mod scenes;
mod screen;
mod space;
mod stage;
mod still;

pub use actor::Appearance;
pub use controls::{Input, KEYS};
pub use frame::Frame;
pub use game::{Game, Object};
pub use insight::{Insight, Inspector};
pub use plan::{Plan, Program};
pub use screen::{Ending, Screen};
pub use still::Still;

pub const TICKS_PER_SECOND: u32 = 60;
pub const TICK_SECONDS: f64 = 1.0 / TICKS_PER_SECOND as f64;

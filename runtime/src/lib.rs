//! Runs Prose scripts inside a game. It does no I/O, and knows the game only as a [`Host`].
//!
//! ```
#![doc = include_str!("../examples/tower.rs")]
//! ```

mod budgets;
mod check;
mod compile;
mod error;
mod fault;
mod host;
mod library;
mod math;
mod program;
mod reload;
mod runtime;
mod save;
mod scene;
mod source;
mod state;
mod tick;
mod value;
mod vectorized;
mod vm;
mod watch;
mod word;

pub use budgets::Budgets;
pub use error::Error;
pub use fault::{Fault, FaultKind};
pub use host::{Call, Host};
pub use library::is_library_call;
pub use prose_lang::bundle::Needs;
pub use prose_lang::limits::MAX_VALUE_DEPTH;
pub use runtime::{Runtime, Snapshot};
pub use scene::{Board, Event, NewObject, Target};
pub use source::Source;
pub use value::{ObjectId, Value};
pub use watch::{Observation, Outcome, Pause};

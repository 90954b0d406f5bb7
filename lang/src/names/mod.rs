//! Keys, messages and other names across a project: hints about them, finding them and renaming them.

mod calls;
mod facts;
mod find;
mod index;
mod mention;
mod replay;
mod search;

pub use facts::Facts;
pub use find::{Found, Renamed};
pub use index::{Index, Name};
pub use replay::{Replayed, replay_rename};

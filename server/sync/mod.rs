//! Co-editing: one Yjs document for each script and one for each project, in a room, behind a durable log. See `docs/sync.md`.

mod amendment;
mod committer;
mod document;
mod follower;
#[cfg(test)]
mod fuzz;
mod ledger;
pub mod log;
mod maps;
mod memory;
mod packed;
mod presence;
mod protocol;
mod relay;
mod replay;
mod room;
mod rooms;
mod seed;
mod socket;
mod validated;

pub use amendment::{Amendment, Draft};
pub use committer::keep_committing;
pub use follower::catch_up;
pub use replay::{Map, Replay, Write};
pub use rooms::{Rooms, keep_evicting};
pub use seed::Seed;
pub use socket::routes;
pub use validated::is_value_key;

//! Co-editing: one Yjs document for each script, in a room, behind a durable log. See `docs/sync.md`.

mod document;
mod log;
mod outline;
mod presence;
mod protocol;
mod room;
mod rooms;
mod socket;

pub use log::Seed;
pub use outline::is_value_key;
pub use rooms::{Rooms, keep_committing, keep_evicting};
pub use socket::routes;

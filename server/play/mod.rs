//! Uploads and running games. The simulation itself is the crate `prose-stage`. See `docs/stage.md`.
//!
//! ```text
//! socket ──Command──▶ mailbox ──▶ Run, on a thread of its own ──Report──▶ the watchers' sockets
//!                        ▲                                          │
//!       director: new plans, the lease, other nodes' watchers ◀─────┘
//! ```

mod director;
mod hold;
mod overview;
mod pace;
mod protocol;
mod run;
mod shared;
mod socket;
mod staging;
pub mod uploads;
mod watchers;

pub use protocol::{Command, Report};
pub use shared::SharedRuns;
pub use socket::play_as_guest;

use crate::api::Routes;

pub fn routes() -> Routes {
    socket::routes().merge(overview::routes()).merge(uploads::routes())
}

//! The games that run on the server: shared ones, the gallery's, and those of programs. The simulation and its control
//! are the crate `prose-stage`. See `docs/stage.md`.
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
mod playable;
mod run;
mod seats;
mod shared;
mod socket;

use std::sync::Arc;

use axum::extract::FromRef;
use utoipa_axum::router::OpenApiRouter;

pub use socket::play_as_guest;

use crate::build::Builds;
use crate::realtime::Hub;

#[derive(Clone, FromRef)]
pub struct Games {
    hub: Hub,
    builds: Builds,
    shared_runs: Arc<shared::SharedRuns>,
}

impl Games {
    pub fn new(builds: Builds) -> Self {
        Self { hub: builds.hub.clone(), builds, shared_runs: Arc::default() }
    }
}

type Routes = OpenApiRouter<Games>;

pub fn routes() -> Routes {
    socket::routes().merge(overview::routes()).merge(hold::routes())
}

//! What every request shares.

use std::sync::Arc;

use crate::accounts::Throttle;
use crate::admission::Provider;
use crate::analysis::Surveys;
use crate::bus::Bus;
use crate::classes::Walls;
use crate::delivery::{Bundles, Repeats};
use crate::http::Site;
use crate::live::Connections;
use crate::operations::Metrics;
use crate::schedule::Schedule;
use crate::scripts::Turns;
use crate::stage::SharedRuns;
use crate::store::Store;
use crate::sync::Rooms;

pub type App = Arc<Services>;

pub struct Services {
    pub site: Site,
    pub provider: Option<Provider>,
    pub metrics: Metrics,
    pub store: Store,
    pub bus: Bus,
    pub rooms: Rooms,
    pub connections: Connections,
    pub schedule: Schedule,
    pub turns: Turns,
    pub surveys: Surveys,
    pub bundles: Bundles,
    pub repeats: Repeats,
    pub shared_runs: SharedRuns,
    pub throttle: Throttle,
    pub walls: Walls,
}

/// Runs work that may take long on a big script, without holding up other people's sockets.
pub fn heavy<T>(work: impl FnOnce() -> T) -> T {
    tokio::task::block_in_place(work)
}

/// Work on a document of up to this size takes a few milliseconds at most.
pub const LIGHT_BYTES: usize = 128 * 1024;

/// For work that is usually light. Moving that off its thread would cost about as much as doing it.
pub fn heavy_if<T>(is_heavy: bool, work: impl FnOnce() -> T) -> T {
    if is_heavy { heavy(work) } else { work() }
}

//! What every request shares.

use std::sync::Arc;

use crate::accounts::Throttle;
use crate::admission::Provider;
use crate::analysis::Surveys;
use crate::bus::Bus;
use crate::classes::Walls;
use crate::delivery::Bundles;
use crate::delivery::Repeats;
use crate::http::Site;
use crate::live::Connections;
use crate::operations::Metrics;
use crate::scripts::Compiler;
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
    pub compiler: Compiler,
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

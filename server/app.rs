//! What every request shares.

use std::sync::Arc;

use crate::accounts::Throttle;
use crate::analysis::ProjectIndexes;
use crate::classes::Walls;
use crate::delivery::{Bundles, Repeats};
use crate::operations::Metrics;
use crate::platform::bus::Bus;
use crate::platform::http::Site;
use crate::platform::store::Store;
use crate::play::SharedRuns;
use crate::realtime::Connections;
use crate::schedule::Schedule;
use crate::scripts::CompileLocks;
use crate::signup::Provider;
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
    pub turns: CompileLocks,
    pub surveys: ProjectIndexes,
    pub bundles: Bundles,
    pub repeats: Repeats,
    pub shared_runs: SharedRuns,
    pub throttle: Throttle,
    pub walls: Walls,
}

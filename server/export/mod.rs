//! A game as one file that plays with no server. See `docs/exporting.md`.

mod forms;
mod page;
mod route;

use axum::extract::FromRef;
pub use page::{Format, GameFile};
pub use route::routes;

use crate::build::Builds;
use crate::delivery::Delivery;
use crate::platform::http::page::Pages;
use crate::realtime::Hub;

#[derive(Clone, FromRef)]
pub struct Exports {
    hub: Hub,
    builds: Builds,
    delivery: Delivery,
    pages: Pages,
}

impl Exports {
    pub fn new(builds: Builds, delivery: Delivery, pages: Pages) -> Self {
        Self { hub: builds.hub.clone(), builds, delivery, pages }
    }
}

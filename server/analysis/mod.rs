//! What takes a whole project to know: what uses what, finding, renaming, and the outline that pages compile from.

mod find;
mod outline;
mod pages;
pub mod references;
mod rename;
mod steps;

use axum::extract::FromRef;
use utoipa_axum::router::OpenApiRouter;

use crate::build::Builds;
use crate::realtime::Hub;

#[derive(Clone, FromRef)]
pub struct Analysis {
    hub: Hub,
    builds: Builds,
}

impl Analysis {
    pub fn new(builds: Builds) -> Self {
        Self { hub: builds.hub.clone(), builds }
    }
}

type Routes = OpenApiRouter<Analysis>;

pub fn routes() -> Routes {
    outline::routes()
        .merge(references::routes())
        .merge(find::routes())
        .merge(rename::routes())
        .merge(steps::routes())
}

//! What takes a whole project to know: hints, the names in use, what uses what, finding and renaming.

mod find;
mod index;
mod pages;
mod problems;
pub mod references;
mod rename;
mod steps;

use std::sync::Arc;

use axum::extract::FromRef;
use utoipa_axum::router::OpenApiRouter;

use crate::build::Builds;
use crate::realtime::Hub;

#[derive(Clone, FromRef)]
pub struct Analysis {
    hub: Hub,
    builds: Builds,
    indexes: Arc<index::ProjectIndexes>,
}

impl Analysis {
    pub fn new(builds: Builds) -> Self {
        let indexes = Arc::new(index::ProjectIndexes::new(&builds.hub.budget));
        Self { hub: builds.hub.clone(), builds, indexes }
    }
}

type Routes = OpenApiRouter<Analysis>;

pub fn routes() -> Routes {
    problems::routes()
        .merge(references::routes())
        .merge(find::routes())
        .merge(rename::routes())
        .merge(steps::routes())
}

//! What an admin needs to run the service: health, metrics and backups.

pub mod backup;
mod health;
mod metrics;

pub use health::{about_routes, probes};
pub use metrics::{Metrics, measure};

use crate::api::Routes;

pub fn routes() -> Routes {
    about_routes().merge(metrics::routes())
}

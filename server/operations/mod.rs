//! What an admin needs to run the service: accounts, health, metrics, upgrades and backups.

pub mod admin;
pub mod backup;
pub mod handover;
mod health;
mod metrics;
mod quotas;
mod reclaiming;
pub mod upgrade;

use axum::extract::FromRef;
use utoipa_axum::router::OpenApiRouter;

pub use health::probes;
pub use metrics::measure;
pub use reclaiming::keep_claim;

use crate::accounts::Accounts;
use crate::realtime::Hub;
use crate::sync::Rooms;

#[derive(Clone, FromRef)]
pub struct Operations {
    pub hub: Hub,
    pub accounts: Accounts,
    pub rooms: Rooms,
    /// That of the sign-in provider.
    pub provider_name: Option<String>,
    pub backups: Option<backup::Schedule>,
}

type Routes = OpenApiRouter<Operations>;

pub fn routes() -> Routes {
    admin::routes()
        .merge(backup::routes())
        .merge(handover::routes())
        .merge(health::routes())
        .merge(metrics::routes())
        .merge(quotas::routes())
}

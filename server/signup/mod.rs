//! The ways to a new account, which comes with a first game: a link from an admin, or a sign-in provider.

mod admission;
pub mod invites;
mod oidc;
mod provider;

use std::sync::Arc;

use axum::extract::FromRef;
use utoipa_axum::router::OpenApiRouter;

pub use invites::setup_path;
pub use provider::Provider;

use crate::accounts::Accounts;
use crate::realtime::Hub;
use crate::versions::Versions;

#[derive(Clone, FromRef)]
pub struct Signup {
    pub hub: Hub,
    pub accounts: Accounts,
    pub versions: Versions,
    pub provider: Option<Arc<Provider>>,
}

type Routes = OpenApiRouter<Signup>;

pub fn routes() -> Routes {
    invites::routes().merge(oidc::routes())
}

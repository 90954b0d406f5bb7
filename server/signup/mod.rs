//! The ways to a new account, which comes with a first game: a link from an admin, or a sign-in provider.

mod invites;
mod oidc;
mod provider;

pub use invites::setup_path;
pub use provider::Provider;

use crate::api::Routes;

pub fn routes() -> Routes {
    invites::routes().merge(oidc::routes())
}

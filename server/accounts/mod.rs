//! Who is calling, and what they may do: users, their passwords, sessions and tokens, and their roles in projects.

mod access;
mod caller;
mod fetcher;
pub mod passwords;
mod personal;
pub mod sessions;
mod throttle;
pub mod tokens;
pub mod users;

use std::sync::Arc;

use axum::extract::FromRef;
use utoipa_axum::router::OpenApiRouter;

pub use access::{Commenter, Editor, Member, Owner, Viewer};
pub use caller::{Admin, Caller, Login, SESSION_COOKIE};
pub use fetcher::{Fetcher, Gate};
pub use throttle::{Guesser, Throttle};
pub use users::User;

use crate::platform::http::Site;
use crate::realtime::Hub;

#[derive(Clone, FromRef)]
pub struct Accounts {
    pub hub: Hub,
    pub site: Arc<Site>,
    pub throttle: Arc<Throttle>,
}

type Routes = OpenApiRouter<Accounts>;

pub fn routes() -> Routes {
    sessions::routes().merge(personal::routes())
}

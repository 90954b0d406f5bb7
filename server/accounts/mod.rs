//! Who is calling: users, their passwords, sessions, tokens and invitations.

mod admin;
mod caller;
mod invites;
pub mod passwords;
mod personal;
mod provider;
pub mod sessions;
mod sign_in;
mod throttle;
pub mod tokens;
pub mod users;

pub use caller::{Admin, Caller, Login, SESSION_COOKIE};
pub use invites::setup_path;
pub use provider::Provider;
pub use throttle::{Guesser, Throttle};
pub use users::{Person, User};

use crate::api::Routes;

pub fn routes() -> Routes {
    sessions::routes()
        .merge(invites::routes())
        .merge(personal::routes())
        .merge(admin::routes())
        .merge(sign_in::routes())
}

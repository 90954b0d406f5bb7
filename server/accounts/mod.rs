//! Who is calling: users, their passwords, sessions and tokens.

mod caller;
pub mod passwords;
mod personal;
pub mod sessions;
mod throttle;
pub mod tokens;
pub mod users;

pub use caller::{Admin, Caller, Login, SESSION_COOKIE};
pub use throttle::{Guesser, Throttle};
pub use users::{Person, User};

use crate::api::Routes;

pub fn routes() -> Routes {
    sessions::routes().merge(personal::routes())
}

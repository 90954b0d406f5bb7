//! Threads of comments on a script. They are kept apart from its document, so no compile, folder or bundle can hold
//! them. See `docs/history.md`.

mod posts;
mod reading;
mod threads;

pub use reading::texts_by;

use crate::projects::Routes;

pub fn routes() -> Routes {
    reading::routes().merge(threads::routes()).merge(posts::routes())
}

//! Looking back at a project, and talking about it. See `docs/history.md`.

pub mod comments;
mod history;

use crate::projects::Routes;

pub fn routes() -> Routes {
    history::routes().merge(comments::routes())
}

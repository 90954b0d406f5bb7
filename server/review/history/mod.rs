//! A script's past, read from its log. A version is a position of the log, and 0 is the empty script before it.
//! See `docs/history.md`.

mod authors;
mod names;
mod past;
mod releases;
mod timeline;
mod trash;
mod versions;

use crate::api::Routes;

pub fn routes() -> Routes {
    timeline::routes()
        .merge(names::routes())
        .merge(versions::routes())
        .merge(trash::routes())
        .merge(releases::routes())
}

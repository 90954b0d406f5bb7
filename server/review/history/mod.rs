//! The past of a script and of a project. A script's own version is a position of its log, and 0 is the empty script
//! before it. See `docs/history.md`.

mod authors;
mod credits;
mod names;
mod past;
mod project;
mod releases;
mod timeline;
mod trail;
mod trash;
mod versions;

use crate::projects::Routes;

pub fn routes() -> Routes {
    timeline::routes()
        .merge(names::routes())
        .merge(versions::routes())
        .merge(trash::routes())
        .merge(releases::routes())
        .merge(project::routes())
}

//! The history of a whole project: its timeline, what differs between two versions, and going back.

mod compare;
mod earlier;
mod restore;
mod scenes;
mod steps;
mod timeline;

use crate::projects::Routes;

pub fn routes() -> Routes {
    timeline::routes().merge(compare::routes()).merge(restore::routes()).merge(earlier::routes())
}

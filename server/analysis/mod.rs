//! What takes a whole project to know: hints, the names in use, finding and renaming.

mod find;
mod problems;
mod rename;
mod steps;
mod survey;

pub use problems::errors;
pub use survey::ProjectIndexes;

use crate::api::Routes;

pub fn routes() -> Routes {
    problems::routes().merge(find::routes()).merge(rename::routes()).merge(steps::routes())
}

//! Teaching: classes, their assignments, and the checks that run on students' work. See `docs/teaching.md`.

mod access;
mod assignments;
mod checks;
mod copies;
mod erasure;
mod export;
mod gallery;
mod grants;
mod joining;
mod lessons;
mod manage;
mod marking;
mod online;
mod reports;
mod results;
mod roster;
mod students;
mod thumbnail;
mod wall;
mod working;
mod works;

use sqlx::AnyConnection;

pub use grants::commit_right_to_teach;
pub use online::keep_answering;
pub use wall::Walls;

use crate::api::Routes;
use crate::platform::error::Result;
use crate::platform::ids::ClassId;

pub fn routes() -> Routes {
    manage::routes()
        .merge(joining::routes())
        .merge(students::routes())
        .merge(roster::routes())
        .merge(export::routes())
        .merge(erasure::routes())
        .merge(assignments::routes())
        .merge(lessons::routes())
        .merge(working::routes())
        .merge(marking::routes())
        .merge(wall::routes())
        .merge(gallery::routes())
        .merge(results::routes())
}

/// Makes other transactions that lock this class wait, so that a check and its write belong together.
async fn lock(connection: &mut AnyConnection, class: &ClassId) -> Result<()> {
    sqlx::query("UPDATE classes SET name = name WHERE id = $1").bind(class).execute(connection).await?;
    Ok(())
}

//! Teaching: classes, their assignments, and the checks that run on students' work. See `docs/teaching.md`.

mod access;
mod grants;
mod joining;
mod manage;
mod roster;
mod students;

use sqlx::AnyConnection;

use crate::api::Routes;
use crate::error::Result;
use crate::ids::ClassId;

pub fn routes() -> Routes {
    manage::routes().merge(joining::routes()).merge(students::routes()).merge(roster::routes())
}

/// Makes other transactions that lock this class wait, so that a check and its write belong together.
async fn lock(connection: &mut AnyConnection, class: &ClassId) -> Result<()> {
    sqlx::query("UPDATE classes SET name = name WHERE id = $1").bind(class).execute(connection).await?;
    Ok(())
}

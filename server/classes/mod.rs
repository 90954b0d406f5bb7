//! Teaching: classes, their assignments, and the checks that run on students' work. See `docs/teaching.md`.

mod access;
mod assignments;
mod checks;
mod copies;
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

use std::sync::Arc;

use axum::extract::FromRef;
use sqlx::AnyConnection;
use utoipa_axum::router::OpenApiRouter;

pub use access::Teacher;
pub use grants::apply_right_to_teach;
pub use joining::set_student;
pub use manage::{active_teacher, appoint};
pub use online::keep_answering;
pub use students::Enrolment;

use crate::accounts::Accounts;
use crate::build::Builds;
use crate::platform::error::Result;
use crate::platform::ids::ClassId;
use crate::play::Games;
use crate::realtime::Hub;
use crate::versions::Versions;

#[derive(Clone, FromRef)]
pub struct School {
    hub: Hub,
    accounts: Accounts,
    versions: Versions,
    builds: Builds,
    games: Games,
    walls: Arc<wall::Walls>,
}

impl School {
    pub fn new(accounts: Accounts, builds: Builds, games: Games) -> Self {
        Self {
            hub: builds.hub.clone(),
            accounts,
            versions: builds.versions.clone(),
            builds,
            games,
            walls: Arc::default(),
        }
    }
}

type Routes = OpenApiRouter<School>;

pub fn routes() -> Routes {
    manage::routes()
        .merge(joining::routes())
        .merge(students::routes())
        .merge(roster::routes())
        .merge(export::routes())
        .merge(assignments::routes())
        .merge(lessons::routes())
        .merge(working::routes())
        .merge(marking::routes())
        .merge(wall::routes())
        .merge(gallery::routes())
        .merge(results::routes())
}

/// Makes other transactions that lock this class wait, so that a check and its write belong together.
pub async fn lock(connection: &mut AnyConnection, class: &ClassId) -> Result<()> {
    sqlx::query("UPDATE classes SET name = name WHERE id = $1").bind(class).execute(connection).await?;
    Ok(())
}

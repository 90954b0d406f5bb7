//! A project as its members manage it: sharing it, and its scripts, files, blocks, lists and uploads.

mod block_ids;
mod blocks;
mod host;
mod lists;
mod manage;
mod members;
mod recovery;
mod renditions;
mod script_files;
mod scripts;
mod socket;
mod storage;
pub mod texts;
pub mod uploads;

use axum::extract::FromRef;
use sqlx::AnyExecutor;
use utoipa_axum::router::OpenApiRouter;

use crate::accounts::Gate;
use crate::build::Builds;
use crate::platform::error::Result;
use crate::platform::ids::{AssignmentId, ProjectId};
use crate::realtime::Hub;
use crate::versions::Versions;

/// What it takes to read and change projects.
#[derive(Clone, FromRef)]
pub struct Projects {
    pub hub: Hub,
    pub versions: Versions,
    pub builds: Builds,
    pub gate: Gate,
}

pub type Routes = OpenApiRouter<Projects>;

pub fn routes() -> Routes {
    manage::routes()
        .merge(members::routes())
        .merge(socket::routes())
        .merge(storage::routes())
        .merge(blocks::routes())
        .merge(block_ids::routes())
        .merge(lists::routes())
        .merge(host::routes())
        .merge(scripts::routes())
        .merge(script_files::routes())
        .merge(recovery::routes())
        .merge(texts::routes())
        .merge(uploads::routes())
}

/// Set for a project that a class holds.
pub async fn assignment_of(
    database: impl AnyExecutor<'_>,
    project: &ProjectId,
) -> Result<Option<AssignmentId>> {
    let query = sqlx::query_scalar("SELECT assignment_id FROM class_projects WHERE project_id = $1");
    Ok(query.bind(project).fetch_optional(database).await?)
}

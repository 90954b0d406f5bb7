//! Projects: their members, their block registry and their dropdown lists.

mod access;
mod blocks;
pub mod host;
mod inputs;
pub mod lists;
mod manage;
mod members;
pub mod registry;

use prose_lang::ProjectData;
use sqlx::{AnyConnection, AnyExecutor};

pub use access::{Commenter, Editor, Fetcher, Owner, Role, Viewer};
pub use inputs::Inputs;
pub use manage::rename;
pub use members::set_role;

use crate::api::Routes;
use crate::app::App;
use crate::error::Result;
use crate::ids::{AssignmentId, ProjectId, UserId};
use crate::live::{Change, Close};
use crate::scripts;
use crate::store::now;
use crate::sync::log;

pub fn routes() -> Routes {
    manage::routes()
        .merge(members::routes())
        .merge(blocks::routes())
        .merge(lists::routes())
        .merge(host::routes())
}

/// A project with the standard blocks and no scripts.
pub async fn create(
    connection: &mut AnyConnection,
    owner: &UserId,
    name: &str,
    data: &ProjectData,
) -> Result<ProjectId> {
    let project = ProjectId::random();
    sqlx::query("INSERT INTO projects (id, name, data, revision, created_at) VALUES ($1, $2, $3, 0, $4)")
        .bind(&project)
        .bind(name)
        .bind(serde_json::to_string(data)?)
        .bind(now())
        .execute(&mut *connection)
        .await?;
    members::set_role(connection, &project, owner, Some(Role::Owner)).await?;
    registry::copy_standard(connection, &project).await?;
    log::begin(connection, &project, &project.stage()).await?;
    Ok(project)
}

/// Set for a project that a class holds.
pub async fn assignment_of(
    database: impl AnyExecutor<'_>,
    project: &ProjectId,
) -> Result<Option<AssignmentId>> {
    let query = sqlx::query_scalar("SELECT assignment_id FROM class_projects WHERE project_id = $1");
    Ok(query.bind(project).fetch_optional(database).await?)
}

/// Makes other transactions that lock this project wait, so that a check and its write belong together.
/// It also tells those who keep a copy of the project's list of scripts and files to read it again.
pub async fn lock(connection: &mut AnyConnection, project: &ProjectId) -> Result<()> {
    sqlx::query("UPDATE projects SET layout = layout + 1 WHERE id = $1")
        .bind(project)
        .execute(connection)
        .await?;
    Ok(())
}

/// Locks the project and outdates its compiles. `inputs_changed` follows the commit.
pub async fn revise(connection: &mut AnyConnection, project: &ProjectId) -> Result<()> {
    sqlx::query("UPDATE projects SET revision = revision + 1 WHERE id = $1")
        .bind(project)
        .execute(connection)
        .await?;
    Ok(())
}

pub fn inputs_changed(app: &App, project: &ProjectId, what: Change) {
    app.connections.changed(project, what);
    scripts::compile_soon(app, project);
}

/// Removes projects for good, with all that they hold. `erased` follows the commit.
pub async fn erase(connection: &mut AnyConnection, projects: &[ProjectId]) -> Result<()> {
    for project in projects {
        sqlx::query("DELETE FROM projects WHERE id = $1").bind(project).execute(&mut *connection).await?;
    }
    Ok(())
}

pub fn erased(app: &App, projects: &[ProjectId]) {
    app.connections.close_all(|connection| projects.contains(&connection.project), Close::Deleted);
}

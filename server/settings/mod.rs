//! A project as its members manage it: creating and sharing it, and its blocks, dropdown lists, scenes and `host.json`.

mod blocks;
pub mod earlier_layout;
pub mod host;
pub mod layout;
pub mod lists;
mod manage;
mod members;

use prose_lang::ProjectData;
use sqlx::AnyConnection;

pub use manage::rename;

use crate::api::Routes;
use crate::app::App;
use crate::platform::error::Result;
use crate::platform::ids::{ProjectId, UserId};
use crate::platform::store::now;
use crate::projects::{Role, registry, set_role};
use crate::realtime::{Change, Close};
use crate::schedule;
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
    set_role(connection, &project, owner, Some(Role::Owner)).await?;
    registry::copy_standard(connection, &project).await?;
    log::begin(connection, &project, &project.stage()).await?;
    Ok(project)
}

pub fn inputs_changed(app: &App, project: &ProjectId, what: Change) {
    app.connections.changed(project, what);
    schedule::compile_soon(app, project);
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

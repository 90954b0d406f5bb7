//! Projects: their members, their block registry and their dropdown lists.

mod access;
mod blocks;
mod lists;
mod manage;
mod members;
pub mod registry;
mod starter;

use prose_lang::{ProjectData, Registry};
use sqlx::AnyConnection;

pub use access::{Editor, Fetcher, Owner, Role, Viewer};
pub use starter::create_starter;

use crate::api::Routes;
use crate::app::App;
use crate::error::Result;
use crate::ids::{ProjectId, UserId};
use crate::live::Change;
use crate::scripts;
use crate::store::{Store, now};

pub fn routes() -> Routes {
    manage::routes().merge(members::routes()).merge(blocks::routes()).merge(lists::routes())
}

/// What a project's scripts are compiled against.
pub struct Inputs {
    pub revision: i64,
    pub data: ProjectData,
    pub registry: Registry,
}

impl Inputs {
    /// The revision is read first, so a change that lands meanwhile makes these inputs look old, never new.
    pub async fn read(store: &Store, project: &ProjectId) -> Result<Self> {
        let query = sqlx::query_as("SELECT revision, data FROM projects WHERE id = $1");
        let (revision, data): (i64, String) = query.bind(project).fetch_one(&store.read).await?;
        let registry = Registry::new(registry::categories(store, project).await?);
        Ok(Self { revision, data: serde_json::from_str(&data)?, registry })
    }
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
    Ok(project)
}

/// Makes other transactions that lock this project wait, so that a check and its write belong together.
pub async fn lock(connection: &mut AnyConnection, project: &ProjectId) -> Result<()> {
    sqlx::query("UPDATE projects SET revision = revision WHERE id = $1")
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
    scripts::compile_soon(app, project, None);
}

//! What every subject needs of a project: who may do what in it, what its scripts are compiled against, and its locks.

mod access;
pub mod earlier;
mod inputs;
pub mod registry;

use sqlx::{AnyConnection, AnyExecutor};

pub use access::{Commenter, Editor, Fetcher, Owner, Role, Viewer};
pub use inputs::{Inputs, parse_host};

use crate::platform::error::Result;
use crate::platform::ids::{AssignmentId, ProjectId, UserId};

pub async fn set_role(
    connection: &mut AnyConnection,
    project: &ProjectId,
    user: &UserId,
    role: Option<Role>,
) -> Result<()> {
    let query = sqlx::query("DELETE FROM members WHERE project_id = $1 AND user_id = $2");
    query.bind(project).bind(user).execute(&mut *connection).await?;
    if let Some(role) = role {
        let query = sqlx::query("INSERT INTO members (project_id, user_id, role) VALUES ($1, $2, $3)");
        query.bind(project).bind(user).bind(role.as_str()).execute(connection).await?;
    }
    Ok(())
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

/// Locks the project and outdates its compiles. `settings::inputs_changed` follows the commit.
pub async fn revise(connection: &mut AnyConnection, project: &ProjectId) -> Result<()> {
    sqlx::query("UPDATE projects SET revision = revision + 1 WHERE id = $1")
        .bind(project)
        .execute(connection)
        .await?;
    Ok(())
}

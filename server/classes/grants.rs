//! The members of a class's projects follow from the class, and nothing else changes them: these projects
//! have no owner, so nobody can share or delete one.

use std::collections::HashMap;

use sqlx::AnyConnection;

use crate::app::App;
use crate::error::Result;
use crate::ids::{AssignmentId, ClassId, ProjectId, UserId};
use crate::live::Change;
use crate::projects::{self, Role};
use crate::store::Transaction;

type Grants = HashMap<(ProjectId, UserId), Role>;

async fn read(
    connection: &mut AnyConnection,
    query: &'static str,
    class: &ClassId,
    only: Option<&ProjectId>,
) -> Result<Grants> {
    let rows: Vec<(ProjectId, UserId, String)> =
        sqlx::query_as(query).bind(class).bind(only).fetch_all(connection).await?;
    rows.into_iter().map(|(project, user, role)| Ok(((project, user), role.try_into()?))).collect()
}

const WANTED: &str = "
    WITH held AS (
        SELECT h.project_id, h.work_id,
               CASE WHEN c.archived_at IS NOT NULL THEN 'viewer'
                    WHEN h.kind = 'hand_in' THEN 'commenter' ELSE 'editor' END AS role
        FROM class_projects h JOIN assignments a ON a.id = h.assignment_id JOIN classes c ON c.id = a.class_id
        WHERE c.id = $1 AND h.project_id = COALESCE($2, h.project_id))
    SELECT held.project_id, m.user_id, held.role FROM held, class_members m
    WHERE m.class_id = $1 AND m.role = 'teacher'
    UNION ALL
    SELECT held.project_id, m.user_id, held.role
    FROM held JOIN work_members w ON w.work_id = held.work_id JOIN class_members m ON m.user_id = w.user_id
    WHERE m.class_id = $1 AND m.role = 'student'";

const GIVEN: &str = "
    SELECT m.project_id, m.user_id, m.role
    FROM class_projects h JOIN assignments a ON a.id = h.assignment_id JOIN members m ON m.project_id = h.project_id
    WHERE a.class_id = $1 AND h.project_id = COALESCE($2, h.project_id)";

/// Commits a change to a locked class, together with what follows from it for the members of one of its
/// projects, or of all. Open sockets follow at once.
pub async fn commit(
    app: &App,
    mut transaction: Transaction,
    class: &ClassId,
    only: Option<&ProjectId>,
) -> Result<()> {
    let mut given = read(&mut transaction, GIVEN, class, only).await?;
    let wanted = read(&mut transaction, WANTED, class, only).await?.into_iter();
    let mut changes: Vec<_> = wanted
        .filter(|(who, role)| given.remove(who) != Some(*role))
        .map(|(who, role)| (who, Some(role)))
        .collect();
    changes.extend(given.into_keys().map(|who| (who, None)));
    for ((project, user), role) in &changes {
        projects::set_role(&mut transaction, project, user, *role).await?;
    }
    let app = app.clone();
    // Its own task: a caller who hangs up must not leave the sockets with the old roles.
    let task = tokio::spawn(async move {
        transaction.commit().await?;
        for ((project, user), role) in changes {
            app.connections.set_role(&project, &user, role);
            app.connections.changed(&project, Change::Members);
        }
        Ok(())
    });
    task.await.map_err(anyhow::Error::from)?
}

/// Tells the open pages of a class's projects, or those of one assignment's, that their class has news.
pub async fn announce(app: &App, class: &ClassId, only: Option<&AssignmentId>) -> Result<()> {
    let query = sqlx::query_scalar(
        "SELECT h.project_id FROM class_projects h JOIN assignments a ON a.id = h.assignment_id
         WHERE a.class_id = $1 AND a.id = COALESCE($2, a.id)",
    );
    let projects: Vec<ProjectId> = query.bind(class).bind(only).fetch_all(&app.store.read).await?;
    projects.iter().for_each(|project| app.connections.changed(project, Change::Class));
    Ok(())
}

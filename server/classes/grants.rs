//! The members of a class's projects follow from the class, and nothing else changes them: these projects
//! have no owner, so nobody can share or delete one.

use std::collections::HashMap;

use sqlx::AnyConnection;

use super::lock;
use crate::accounts::User;
use crate::app::App;
use crate::platform::error::Result;
use crate::platform::ids::{AssignmentId, ClassId, ProjectId, UserId};
use crate::platform::store::Transaction;
use crate::projects::{self, Role};
use crate::realtime::Change;

type Grants = HashMap<(ProjectId, UserId), Role>;
type Changes = Vec<((ProjectId, UserId), Option<Role>)>;

/// Whose access a change can have touched.
#[derive(Clone, Copy)]
pub enum Scope<'a> {
    Class,
    Project(&'a ProjectId),
    Person(&'a UserId),
}

/// The grants that the class `$1` calls for, and those that it has given. Each scope has its own text, so that the
/// database can start from the index that suits it.
macro_rules! queries {
    ($scope:literal) => {
        [
            concat!(
                "WITH held AS NOT MATERIALIZED (
                    SELECT h.project_id, h.work_id, a.class_id,
                           CASE WHEN c.archived_at IS NOT NULL THEN 'viewer'
                                WHEN h.kind = 'hand_in' THEN 'commenter' ELSE 'editor' END AS role
                    FROM class_projects h JOIN assignments a ON a.id = h.assignment_id JOIN classes c ON c.id = a.class_id)
                SELECT h.project_id, m.user_id, h.role FROM class_members m CROSS JOIN held h
                WHERE m.class_id = $1 AND m.role = 'teacher' AND h.class_id = $1", $scope, "
                UNION ALL
                SELECT h.project_id, m.user_id, h.role
                FROM held h JOIN work_members w ON w.work_id = h.work_id JOIN class_members m ON m.user_id = w.user_id
                WHERE m.class_id = $1 AND m.role = 'student' AND h.class_id = $1", $scope
            ),
            concat!(
                "SELECT m.project_id, m.user_id, m.role
                FROM class_projects h JOIN assignments a ON a.id = h.assignment_id JOIN members m ON m.project_id = h.project_id
                WHERE a.class_id = $1", $scope
            ),
        ]
    };
}

async fn read(connection: &mut AnyConnection, class: &ClassId, scope: Scope<'_>) -> Result<[Grants; 2]> {
    let (queries, id): (_, Option<&str>) = match scope {
        Scope::Class => (queries!(""), None),
        Scope::Project(project) => (queries!(" AND h.project_id = $2"), Some(project.as_ref())),
        Scope::Person(user) => (queries!(" AND m.user_id = $2"), Some(user.as_ref())),
    };
    let mut found: [Grants; 2] = Default::default();
    for (query, grants) in queries.into_iter().zip(&mut found) {
        let query = id.into_iter().fold(sqlx::query_as(query).bind(class), |query, id| query.bind(id));
        let rows: Vec<(ProjectId, UserId, String)> = query.fetch_all(&mut *connection).await?;
        for (project, user, role) in rows {
            grants.insert((project, user), role.try_into()?);
        }
    }
    Ok(found)
}

/// Commits a change to a locked class, together with what follows from it for the members of its projects. Open
/// sockets follow at once.
pub async fn commit(
    app: &App,
    mut transaction: Transaction,
    class: &ClassId,
    scope: Scope<'_>,
) -> Result<()> {
    let changes = apply(&mut transaction, class, scope).await?;
    finish(app, transaction, changes).await
}

/// Commits a change to an account. Whoever may not teach is suspended from the classes that they taught, and from
/// their projects, until they may again.
pub async fn commit_right_to_teach(app: &App, mut transaction: Transaction, user: &User) -> Result<()> {
    let (id, mut changes) = (&user.person.id, Vec::new());
    let (old, new) = if user.may_teach() { ("suspended", "teacher") } else { ("teacher", "suspended") };
    let query = sqlx::query_scalar(
        "SELECT class_id FROM class_members WHERE user_id = $1 AND role = $2 ORDER BY class_id",
    );
    let classes: Vec<ClassId> = query.bind(id).bind(old).fetch_all(&mut *transaction).await?;
    for class in &classes {
        lock(&mut transaction, class).await?;
        let query = sqlx::query("UPDATE class_members SET role = $3 WHERE class_id = $1 AND user_id = $2");
        query.bind(class).bind(id).bind(new).execute(&mut *transaction).await?;
        changes.extend(apply(&mut transaction, class, Scope::Person(id)).await?);
    }
    finish(app, transaction, changes).await
}

async fn apply(connection: &mut AnyConnection, class: &ClassId, scope: Scope<'_>) -> Result<Changes> {
    let [wanted, mut given] = read(connection, class, scope).await?;
    let mut changes: Vec<_> = wanted
        .into_iter()
        .filter(|(who, role)| given.remove(who) != Some(*role))
        .map(|(who, role)| (who, Some(role)))
        .collect();
    changes.extend(given.into_keys().map(|who| (who, None)));
    for ((project, user), role) in &changes {
        projects::set_role(connection, project, user, *role).await?;
    }
    Ok(changes)
}

async fn finish(app: &App, transaction: Transaction, changes: Changes) -> Result<()> {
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

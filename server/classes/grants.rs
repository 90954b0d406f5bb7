//! The members of a class's projects follow from the class, and nothing else changes them: these projects
//! have no owner, so nobody can share or delete one.

use std::collections::HashMap;

use sqlx::AnyConnection;

use super::lock;
use crate::accounts::User;
use crate::platform::error::Result;
use crate::platform::ids::{AssignmentId, ClassId, ProjectId, UserId, WorkId};
use crate::platform::people::Role;
use crate::realtime::{Event, Topic, Transaction};

type Grants = HashMap<(ProjectId, UserId), Role>;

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
pub async fn commit(mut transaction: Transaction, class: &ClassId, scope: Scope<'_>) -> Result<()> {
    apply(&mut transaction, class, scope).await?;
    transaction.commit().await
}

/// Follows a change to an account. Whoever may not teach is suspended from the classes that they taught, and from
/// their projects, until they may again.
pub async fn apply_right_to_teach(transaction: &mut Transaction, user: &User) -> Result<()> {
    let id = &user.person.id;
    let (old, new) = if user.may_teach() { ("suspended", "teacher") } else { ("teacher", "suspended") };
    let query = sqlx::query_scalar(
        "SELECT class_id FROM class_members WHERE user_id = $1 AND role = $2 ORDER BY class_id",
    );
    let classes: Vec<ClassId> = query.bind(id).bind(old).fetch_all(&mut **transaction).await?;
    for class in &classes {
        lock(transaction, class).await?;
        let query = sqlx::query("UPDATE class_members SET role = $3 WHERE class_id = $1 AND user_id = $2");
        query.bind(class).bind(id).bind(new).execute(&mut **transaction).await?;
        apply(transaction, class, Scope::Person(id)).await?;
    }
    Ok(())
}

pub async fn apply(transaction: &mut Transaction, class: &ClassId, scope: Scope<'_>) -> Result<()> {
    let [wanted, mut given] = read(transaction, class, scope).await?;
    for ((project, user), role) in wanted {
        if given.remove(&(project.clone(), user.clone())) != Some(role) {
            transaction.set_role(&project, &user, Some(role)).await?;
        }
    }
    for (project, user) in given.into_keys() {
        transaction.set_role(&project, &user, None).await?;
    }
    Ok(())
}

/// Whose open pages hear that their class has news.
pub enum Audience<'a> {
    /// Its own projects, and all others of its students, since a pause holds there too.
    Class(&'a ClassId),
    Assignment(&'a AssignmentId),
    Work(&'a WorkId),
}

pub async fn announce(transaction: &mut Transaction, audience: Audience<'_>) -> Result<()> {
    let query = match audience {
        Audience::Class(class) => sqlx::query_scalar(
            "SELECT h.project_id FROM class_projects h JOIN assignments a ON a.id = h.assignment_id WHERE a.class_id = $1
             UNION SELECT m.project_id FROM members m JOIN class_members c ON c.user_id = m.user_id
             WHERE c.class_id = $1 AND c.role = 'student'",
        )
        .bind(class),
        Audience::Assignment(id) => sqlx::query_scalar("SELECT project_id FROM class_projects WHERE assignment_id = $1").bind(id),
        Audience::Work(work) => sqlx::query_scalar("SELECT project_id FROM class_projects WHERE work_id = $1").bind(work),
    };
    let projects: Vec<ProjectId> = query.fetch_all(&mut **transaction).await?;
    projects.iter().for_each(|project| transaction.publish(project, Event::Changed { what: Topic::Class }));
    Ok(())
}

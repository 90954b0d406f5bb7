//! Turns play links off when what their publisher agreed to has changed. Such a link keeps its address, and stays off
//! until someone who may turns it on again. `delivery/play_links.rs` has the rest.

use sqlx::{AnyConnection, Executor};

use super::error::Result;
use super::ids::{ProjectId, UserId};
use super::people::Role;

/// Turns off the links that depend on the user `$1`: those that they turned on, and those to their work as a student.
macro_rules! depending_on_user {
    ($publishers:literal, $authors:literal) => {
        concat!(
            "UPDATE play_links SET publisher_id = NULL WHERE publisher_id = $1 ",
            $publishers,
            " OR project_id IN (SELECT project_id FROM student_authors WHERE user_id = $1 ",
            $authors,
            ")"
        )
    };
}

/// Notes that the projects which the student `$1` has worked on stay a student's work.
macro_rules! remembering_student {
    ($which:literal) => {
        concat!(
            "INSERT INTO former_student_projects (project_id) SELECT project_id FROM student_authors WHERE user_id = $1 ",
            $which,
            " ON CONFLICT DO NOTHING"
        )
    };
}

/// Comes before a member gets a lower role, or none.
pub async fn follow_demotion(
    connection: &mut AnyConnection,
    project: &ProjectId,
    user: &UserId,
    role: Option<Role>,
) -> Result<()> {
    // A student who steps down from owner to editor is still an author.
    let turn_off = match role < Some(Role::Editor) {
        true => depending_on_user!("AND project_id = $2", "AND project_id = $2"),
        false => "UPDATE play_links SET publisher_id = NULL WHERE publisher_id = $1 AND project_id = $2",
    };
    for query in [remembering_student!("AND project_id = $2"), turn_off] {
        sqlx::query(query).bind(user).bind(project).execute(&mut *connection).await?;
    }
    Ok(())
}

/// Comes before an account is erased, and when it is disabled.
pub async fn follow_lockout(connection: &mut AnyConnection, user: &UserId) -> Result<()> {
    for query in [remembering_student!(""), depending_on_user!("", "")] {
        sqlx::query(query).bind(user).execute(&mut *connection).await?;
    }
    Ok(())
}

/// Restoring a deleted project must not publish it again.
pub async fn follow_deletion(connection: &mut AnyConnection, project: &ProjectId) -> Result<()> {
    let query = sqlx::query("UPDATE play_links SET publisher_id = NULL WHERE project_id = $1");
    query.bind(project).execute(connection).await?;
    Ok(())
}

/// Any link in a backup may have been revoked since, and nothing says which.
pub async fn follow_restore(connection: &mut AnyConnection) -> Result<()> {
    connection.execute("UPDATE play_links SET publisher_id = NULL").await?;
    Ok(())
}

//! Removing projects for good.

use std::collections::BTreeSet;
use std::time::Duration;

use axum::http::StatusCode;
use tokio::time::{Instant, sleep};

use crate::platform::erasures::{self, Kind};
use crate::platform::error::Result;
use crate::platform::ids::ProjectId;
use crate::platform::store::now;
use crate::realtime::{Close, Hub, Sockets, Transaction};

const ANSWER_TIMEOUT: Duration = Duration::from_secs(10);
const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// Puts them out of everyone's reach at once, however big they are. Their histories, and all the content that no other
/// project refers to, are deleted afterwards.
pub async fn erase(transaction: &mut Transaction, projects: &[ProjectId]) -> Result<()> {
    // In the order in which all others lock them.
    for project in BTreeSet::from_iter(projects) {
        let query = sqlx::query("UPDATE projects SET deleted_at = $2 WHERE id = $1");
        query.bind(project).bind(now()).execute(&mut **transaction).await?;
        for query in [
            "DELETE FROM members WHERE project_id = $1",
            "DELETE FROM class_projects WHERE project_id = $1",
            "INSERT INTO erased_projects (id) VALUES ($1) ON CONFLICT DO NOTHING",
        ] {
            sqlx::query(query).bind(project).execute(&mut **transaction).await?;
        }
        transaction.charges.release(project);
        transaction.close(Sockets::InProject(project.clone()), Close::Deleted);
    }
    Ok(Kind::Project.add(transaction, projects).await?)
}

/// What a request answers once it has committed an erasure: 204 when the rows have gone, or 202 if that takes long.
pub async fn erased(hub: &Hub) -> StatusCode {
    hub.erasures.notify_one();
    let started = Instant::now();
    while started.elapsed() < ANSWER_TIMEOUT {
        if erasures::are_rows_deleted(&hub.store.read).await.is_ok_and(|are_deleted| are_deleted) {
            return StatusCode::NO_CONTENT;
        }
        sleep(POLL_INTERVAL).await;
    }
    StatusCode::ACCEPTED
}

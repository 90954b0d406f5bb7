//! Holds open connections against the database, for the changes of permission that this node was not told of.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use sqlx::{AssertSqlSafe, FromRow};
use tokio::time::{sleep, timeout};

use super::Hub;
use super::{Close, Connection, Event};
use crate::platform::bus::RECHECK_INTERVAL;
use crate::platform::error::Result;
use crate::platform::people::Role;
use crate::platform::store::{self, Store, now};

/// Said by a node on which somebody's access changed.
pub const ACCESS_TOPIC: &str = "access";
const CONNECTIONS_IN_A_QUERY: usize = 64;
/// A server on its own hears of every change but a session's expiry.
const LONE_INTERVAL: Duration = Duration::from_secs(60);
const SHORTEST_INTERVAL: Duration = Duration::from_millis(100);

#[derive(FromRow)]
struct Standing {
    number: i64,
    token: Option<String>,
    build_project: Option<String>,
    project: Option<String>,
    deleted_script: Option<String>,
    role: Option<String>,
    name: Option<String>,
}

impl Standing {
    fn role(self) -> Result<Role, Close> {
        match self {
            Self { token: None, .. } => Err(Close::LoggedOut),
            Self { project: None, .. } | Self { deleted_script: Some(_), .. } => Err(Close::Deleted),
            Self { build_project: Some(_), .. } => Ok(Role::Viewer),
            Self { role, .. } => role.and_then(|role| role.try_into().ok()).ok_or(Close::NotAllowed),
        }
    }
}

/// Gives each connection its present role, or closes it.
pub async fn recheck(store: &Store, connections: &[Arc<Connection>]) -> Result<()> {
    for chunk in connections.chunks(CONNECTIONS_IN_A_QUERY) {
        let mut query = sqlx::query_as::<_, Standing>(AssertSqlSafe(format!(
            "WITH asked (number, token, project, script, at) AS ({})
             SELECT a.number, t.id AS token, t.project_id AS build_project, p.id AS project, s.id AS deleted_script,
                    m.role, u.name
             FROM asked a
             LEFT JOIN tokens t ON t.id = a.token AND (t.expires_at IS NULL OR t.expires_at > a.at)
             LEFT JOIN projects p ON p.id = a.project AND p.deleted_at IS NULL
             LEFT JOIN scripts s ON s.id = a.script AND s.name_key IS NULL
             LEFT JOIN members m ON m.project_id = a.project AND m.user_id = t.user_id
             LEFT JOIN users u ON u.id = t.user_id",
            store::values(chunk.len(), 5),
        )));
        let changes: Vec<u32> = chunk.iter().map(|connection| connection.role_changes()).collect();
        for (number, connection) in (0i64..).zip(chunk) {
            query = query
                .bind(number)
                .bind(&connection.token)
                .bind(&connection.project)
                .bind(connection.document())
                .bind(now());
        }
        for standing in query.fetch_all(&store.read).await? {
            let index = standing.number as usize;
            let is_renamed = standing.name.as_ref().is_some_and(|name| *name != chunk[index].person.name);
            match standing.role() {
                Ok(_) if is_renamed && chunk[index].document().is_some() => {
                    chunk[index].outbox.close(Close::RENAMED)
                }
                Ok(role) => chunk[index].confirm_role(role, changes[index]),
                Err(close) => chunk[index].outbox.close(close),
            }
        }
    }
    Ok(())
}

/// For when anything may have changed unheard.
pub async fn catch_up(hub: &Hub) -> Result<()> {
    let connections = hub.connections.all();
    for project in connections.iter().map(|connection| &connection.project).collect::<HashSet<_>>() {
        hub.connections.with(project, |audience| audience.tell(&Event::Unsure));
    }
    recheck(&hub.store, &connections).await
}

pub async fn keep_rechecking(hub: Hub) {
    let mut changes = hub.bus.subscribe(ACCESS_TOPIC);
    loop {
        let _ =
            timeout(if hub.bus.is_shared() { RECHECK_INTERVAL } else { LONE_INTERVAL }, changes.next()).await;
        // One pass answers for all the changes that have come so far.
        while timeout(Duration::ZERO, changes.next()).await.is_ok() {}
        if let Err(error) = recheck(&hub.store, &hub.connections.all()).await {
            tracing::warn!("cannot recheck who is allowed: {error:#}");
        }
        sleep(SHORTEST_INTERVAL).await;
    }
}

//! Works through the queue of erasures.

use std::time::Duration;

use tokio::time::{Instant, sleep, timeout};

use super::{account, authors, class, project};
use crate::accounts::users;
use crate::platform::erasures::{self, Kind};
use crate::platform::error::Result;
use crate::realtime::{Hub, Transaction};
use crate::sync::Rooms;

/// A command or another node adds to the queue without a word.
const POLL_INTERVAL: Duration = Duration::from_secs(1);
const RETRY_INTERVAL: Duration = Duration::from_secs(10);

/// Reading the logs takes long in a big database, so it goes on beside the deleting.
pub async fn keep_erasing(rooms: Rooms) {
    let hub = &rooms.hub;
    let deleting = async {
        loop {
            rest_if_failed(delete_rows(hub).await).await;
            let _ = timeout(POLL_INTERVAL, hub.erasures.notified()).await;
        }
    };
    let forgetting = async {
        loop {
            rest_if_failed(authors::forget(&rooms).await).await;
            sleep(POLL_INTERVAL).await;
        }
    };
    tokio::join!(deleting, forgetting);
}

async fn rest_if_failed(outcome: Result<()>) {
    if let Err(error) = outcome {
        tracing::warn!("cannot go on with erasing, and will try again: {error:#}");
        sleep(RETRY_INTERVAL).await;
    }
}

/// For a command: returns when nothing that was erased is left. A running server does the work, or else this does.
pub async fn finish(hub: &Hub) -> anyhow::Result<()> {
    while !erasures::is_empty(&hub.store.read).await? || hub.store.needs_scrub().await? {
        match hub.store.claim(false).await {
            Ok(_claim) => {
                delete_rows(hub).await?;
                authors::forget(&Rooms::new(hub.clone())).await?;
                hub.store.scrub().await?;
            }
            Err(_) => sleep(POLL_INTERVAL / 4).await,
        }
    }
    Ok(())
}

async fn delete_rows(hub: &Hub) -> Result<()> {
    while !erasures::are_rows_deleted(&hub.store.read).await? {
        let started = Instant::now();
        let mut transaction = hub.begin_behind_others().await?;
        users::lock_accounts(&mut transaction).await?;
        step(&mut transaction).await?;
        commit_step(hub, transaction).await?;
        // Half of the time, and of the disk's, is left to others.
        sleep(started.elapsed()).await;
    }
    Ok(())
}

/// Each kind adds only to those after it.
async fn step(transaction: &mut Transaction) -> Result<()> {
    for kind in [Kind::Class, Kind::User, Kind::Project] {
        let query = sqlx::query_scalar("SELECT id FROM erasures WHERE kind = $1 ORDER BY id LIMIT 1");
        let id: Option<String> = query.bind(kind.as_str()).fetch_optional(&mut **transaction).await?;
        match (kind, id.as_deref()) {
            (_, None) => {}
            (Kind::Class, Some(id)) => return class::step(transaction, &id.into()).await,
            (Kind::User, Some(id)) => return account::step(transaction, &id.into()).await,
            (_, Some(id)) => return project::step(transaction, id).await,
        }
    }
    project::free_blobs(transaction).await
}

pub(super) async fn commit_step(hub: &Hub, mut transaction: Transaction) -> Result<()> {
    if erasures::is_empty(&mut *transaction).await? {
        hub.store.scrub_after(&mut transaction).await?;
    }
    transaction.commit().await?;
    Ok(hub.store.checkpoint().await?)
}

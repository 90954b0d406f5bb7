//! A teacher's pause and mute. They go with the student, so they hold in projects of their own too.

use std::time::Duration;

use prose_stage::run::Hold;

use crate::platform::ids::UserId;
use crate::platform::store::{Store, now};

/// The database is asked, because the teacher may be on another node.
const POLL_INTERVAL: Duration = Duration::from_secs(1);

/// `None` for someone who is in no class.
async fn hold_on(store: &Store, user: &UserId) -> sqlx::Result<Option<Hold>> {
    let query = sqlx::query_as(
            "SELECT MAX(c.paused_until), MAX(c.muted_until) FROM class_members m JOIN classes c ON c.id = m.class_id
             WHERE m.user_id = $1 AND m.role = 'student' AND c.archived_at IS NULL",
        );
    let (paused, muted): (Option<i64>, Option<i64>) = query.bind(user).fetch_one(&store.read).await?;
    Ok(paused.zip(muted).map(|(paused, muted)| Hold { paused: paused > now(), muted: muted > now() }))
}

/// Waits until the hold on `user` is another than `known`.
pub async fn next_hold(known: Hold, store: &Store, user: &UserId) -> Hold {
    loop {
        match hold_on(store, user).await {
            Ok(hold) if hold.unwrap_or_default() != known => return hold.unwrap_or_default(),
            Ok(None) => std::future::pending().await,
            _ => tokio::time::sleep(POLL_INTERVAL).await,
        }
    }
}

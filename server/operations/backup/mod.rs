//! Backup and restore. A backup is a SQLite database, whatever the store was, so an old backup is brought up to
//! date by the same migrations as any other store. See `docs/backups.md`.

pub mod credentials;
mod restoring;
mod schedule;
mod scratch;
mod status;
mod writing;

pub use restoring::{Restoring, mark_restored, restore};
pub use schedule::Schedule;
pub use status::{Outcomes, routes};
pub use writing::back_up;

use crate::platform::store::Store;

async fn has_users(store: &Store) -> sqlx::Result<bool> {
    Ok(sqlx::query("SELECT 1 FROM users LIMIT 1").fetch_optional(&store.read).await?.is_some())
}

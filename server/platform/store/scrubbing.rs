//! Takes erased data out of SQLite's files, where it outlives its rows in free pages, in the gaps of pages that are in
//! use, and in the write-ahead log.
//!
//! `secure_delete` would not do. It misses the copies that earlier writes left behind unless it is always on, and then
//! every save pays for it. So the database is rebuilt after an erasure.

use std::time::Duration;

use sqlx::{AnyConnection, Executor};
use tokio::time::{Instant, sleep};

use super::{Location, SQLITE_SETTINGS, Store};

const REST_AFTER_A_READER: Duration = Duration::from_secs(1);
/// Saves wait during each try, and a full disk does not mend itself soon.
const REST_AFTER_A_FAILURE: Duration = Duration::from_secs(600);

impl Store {
    /// The need for a scrub is committed with the erasure, so it outlasts a crash.
    pub async fn scrub_after(&self, transaction: &mut AnyConnection) -> sqlx::Result<()> {
        if let Location::Sqlite(_) = self.location {
            transaction.execute("PRAGMA user_version = 1").await?;
            // The scrub waits for this connection, so it starts after the commit.
            self.erased.notify_one();
        }
        Ok(())
    }

    pub async fn keep_scrubbing(self) {
        while let Location::Sqlite(_) = self.location {
            match self.scrub().await {
                Ok(Some(rebuilding)) => {
                    // Erasures in a row then share a rebuild, and most of the time is left to saves.
                    sleep(rebuilding * 10).await;
                    self.erased.notified().await;
                }
                Ok(None) => sleep(REST_AFTER_A_READER).await,
                Err(error) => {
                    tracing::error!("cannot take erased data out of the database's files yet: {error}");
                    sleep(REST_AFTER_A_FAILURE).await;
                }
            }
        }
    }

    /// How long a rebuild took, if one was due. `None` if a long reader, such as a backup, still needs the old pages.
    async fn scrub(&self) -> sqlx::Result<Option<Duration>> {
        let mut connection = self.write.acquire().await?;
        let started = Instant::now();
        let outcome = async {
            let is_due =
                sqlx::query_scalar::<_, i64>("PRAGMA user_version").fetch_one(&mut *connection).await? == 1;
            if is_due {
                // The working copy is as big as the database, so it must not be in memory.
                connection.execute("PRAGMA temp_store = FILE; VACUUM; PRAGMA user_version = 0").await?;
            }
            connection.execute("PRAGMA busy_timeout = 100").await?;
            let checkpoint = sqlx::query_scalar::<_, i64>("PRAGMA wal_checkpoint(TRUNCATE)");
            let is_done = checkpoint.fetch_one(&mut *connection).await? == 0;
            Ok(is_done.then(|| if is_due { started.elapsed() } else { Duration::ZERO }))
        }
        .await;
        connection.execute(SQLITE_SETTINGS).await?;
        outcome
    }
}

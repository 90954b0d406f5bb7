//! Backups that the server makes by itself, and which of them it keeps.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Context;
use indicatif::ProgressBar;
use time::OffsetDateTime;
use tokio::time::sleep;

use super::{Outcomes, has_users, writing};
use crate::platform::blocking;
use crate::platform::ids::random_text;
use crate::platform::store::{Store, now};

const INTERVAL: Duration = Duration::from_secs(6 * 60 * 60);
const LOOK_EVERY: Duration = Duration::from_secs(60);
const RETRY_AFTER: Duration = Duration::from_secs(10 * 60);
/// How far the clocks of two nodes may differ, in milliseconds.
const CLOCK_SKEW: i64 = 10 * 60 * 1000;
/// Every how-manieth backup is kept, and how many of those: a day's, then one a day for a week, then one a week for four.
/// They are counted and not timed, so no clock, and no holiday with the server off, makes one look old.
const RETENTION: [(i64, i64); 3] = [(1, 4), (4, 7), (28, 4)];

#[derive(Clone)]
pub struct Schedule {
    pub folder: PathBuf,
    pub interval: Duration,
}

fn is_kept(number: i64, newest: i64) -> bool {
    RETENTION.iter().any(|(every, count)| (number - 1) % every == 0 && newest - number < every * count)
}

impl Schedule {
    pub fn new(folder: PathBuf) -> std::io::Result<Self> {
        Ok(Self { folder: std::path::absolute(folder)?.components().collect(), interval: INTERVAL })
    }

    pub async fn keep_backing_up(self, store: Store) {
        loop {
            let pause = match self.back_up_if_due(&store).await {
                Ok(()) => LOOK_EVERY,
                Err(error) => {
                    tracing::error!("the scheduled backup failed: {error:#}");
                    // If the database is what failed, the last backup's age still tells.
                    let _ = Outcomes::record(&store, now(), &Err(error)).await;
                    RETRY_AFTER
                }
            };
            sleep(pause.min(self.interval)).await;
        }
    }

    /// Nodes that name the same folder share one series of backups.
    fn key(&self) -> String {
        self.folder.display().to_string()
    }

    /// The number of the next backup, if it is due. After the clock has been set back, one is due at once.
    async fn due(&self, store: &Store) -> sqlx::Result<Option<i64>> {
        let query = sqlx::query_as(
            "SELECT number, at FROM scheduled_backups WHERE folder = $1 ORDER BY number DESC LIMIT 1",
        );
        let last: Option<(i64, i64)> = query.bind(self.key()).fetch_optional(&store.read).await?;
        let Some((number, at)) = last else { return Ok(has_users(store).await?.then_some(1)) };
        Ok((!(-CLOCK_SKEW..self.interval.as_millis() as i64).contains(&(now() - at))).then_some(number + 1))
    }

    async fn back_up_if_due(&self, store: &Store) -> anyhow::Result<()> {
        if self.due(store).await?.is_none() {
            return Ok(());
        }
        let locks = store.lock_pool(1);
        let _one_node_at_a_time = store.lock_across_nodes(&locks, "backup").await?;
        let Some(number) = self.due(store).await? else { return Ok(()) };

        let mut folder = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
        blocking(|| folder.recursive(true).create(&self.folder))
            .with_context(|| format!("cannot create {}", self.folder.display()))?;
        // The random part keeps it from replacing a file of another server's, or one from before a restore.
        let (at, time) = (now(), OffsetDateTime::now_utc());
        let name = format!(
            "prose-{}T{:02}{:02}Z-{}.backup",
            time.date(),
            time.hour(),
            time.minute(),
            random_text(6)
        );
        let file = self.folder.join(&name);
        let bytes = writing::write(store, &file, &ProgressBar::hidden()).await?;
        let query = sqlx::query(
            "INSERT INTO scheduled_backups (folder, number, name, bytes, at) VALUES ($1, $2, $3, $4, $5)",
        );
        let query = query.bind(self.key()).bind(number).bind(name).bind(bytes as i64).bind(at);
        if let Err(error) = query.execute(&store.write).await {
            // Nothing would ever delete it, and each try would add another.
            let _ = blocking(|| fs::remove_file(&file));
            return Err(error.into());
        }
        tracing::info!("backed up to {}", file.display());
        Outcomes::record(store, at, &Ok(file)).await?;
        self.prune(store, number).await
    }

    /// It runs only when `newest` has just been written and checked.
    async fn prune(&self, store: &Store, newest: i64) -> anyhow::Result<()> {
        let query = sqlx::query_as("SELECT number, name, bytes FROM scheduled_backups WHERE folder = $1");
        let written: Vec<(i64, String, i64)> = query.bind(self.key()).fetch_all(&store.read).await?;
        let mut outcome = Ok(());
        for (number, name, bytes) in written.into_iter().filter(|(number, ..)| !is_kept(*number, newest)) {
            let file = self.folder.join(name);
            let found = blocking(|| fs::symlink_metadata(&file));
            // Its row waits for the node on whose own disk it may be.
            if found.is_err() && newest - number < 1_000 {
                continue;
            }
            if found.is_ok_and(|found| found.is_file() && found.len() as i64 == bytes)
                && let Err(error) = blocking(|| fs::remove_file(&file))
            {
                outcome =
                    Err(error).with_context(|| format!("cannot delete the old backup {}", file.display()));
                continue;
            }
            let query = sqlx::query("DELETE FROM scheduled_backups WHERE folder = $1 AND number = $2");
            query.bind(self.key()).bind(number).execute(&store.write).await?;
        }
        outcome
    }
}

//! Keeps servers that would not hear of each other's edits off one store.

use std::fs::{File, TryLockError};

use anyhow::{Context, bail};
use sqlx::{AnyConnection, Executor};

use super::opening::plainly;
use super::sqlite::private_file;
use super::{Location, Store};

const POSTGRES_SERVER_LOCK: i64 = i64::from_be_bytes(*b"\0\0\0prose");

/// Held by a running server. Only nodes that share a bus may serve one store: others would not hear of each other's edits.
pub enum Claim {
    File { locked: File },
    Connection { _locked: AnyConnection },
}

impl Drop for Claim {
    /// Closing the file is not enough while a child process that is starting still shares it.
    fn drop(&mut self) {
        if let Self::File { locked } = self {
            let _ = locked.unlock();
        }
    }
}

impl Store {
    pub async fn claim(&self, has_bus: bool) -> anyhow::Result<Claim> {
        match &self.location {
            Location::Sqlite(_) if has_bus => {
                bail!("--redis needs a PostgreSQL database; SQLite serves one server")
            }
            Location::Sqlite(path) => {
                // SQLite opens a file that it may not write as if nothing were wrong.
                self.begin()
                    .await
                    .map_err(plainly)
                    .with_context(|| format!("cannot write {}", path.display()))?;
                let path = path.with_extension("lock");
                let file = private_file(&path).with_context(|| format!("cannot write {}", path.display()))?;
                match file.try_lock() {
                    Ok(()) => return Ok(Claim::File { locked: file }),
                    Err(TryLockError::WouldBlock) => {}
                    Err(TryLockError::Error(error)) => return Err(error.into()),
                }
            }
            Location::Postgres(_) => {
                let mut connection = self.write.acquire().await?.detach();
                // PostgreSQL takes a moment to notice that a killed server's connection is gone.
                connection.execute("SET lock_timeout = '2s'").await?;
                let lock = sqlx::query(match has_bus {
                    true => "SELECT 1 FROM pg_advisory_lock_shared($1)",
                    false => "SELECT 1 FROM pg_advisory_lock($1)",
                })
                .bind(POSTGRES_SERVER_LOCK);
                if lock.execute(&mut connection).await.is_ok() {
                    return Ok(Claim::Connection { _locked: connection });
                }
            }
        }
        bail!(
            "another Prose Studio server is already using this database; several servers each need --redis and PostgreSQL"
        )
    }
}

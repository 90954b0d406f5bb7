//! Keeps servers that would not hear of each other's edits off one store.

use std::fs::{File, TryLockError};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, bail};
use sqlx::any::AnyConnectOptions;
use sqlx::{AnyConnection, ConnectOptions, Executor};
use tokio::time::{Instant, sleep};

use super::instance::Instance;
use super::opening::plainly;
use super::postgres::{RETRY_INTERVAL, answered, prepare};
use super::sqlite::private_file;
use super::{Location, SqlTransaction, Store};
use crate::platform::bus::Scope;

const POSTGRES_SERVER_LOCK: i64 = i64::from_be_bytes(*b"\0\0\0prose");
/// Kinds of advisory lock, whose second key is a server's id. One is held with the claim, so that the server's other
/// connections can tell that it has that. The other marks each transaction that began under it.
const FENCE_LOCK: i32 = i32::from_be_bytes(*b"prsF");
const WRITER_LOCK: i32 = i32::from_be_bytes(*b"prsW");
const POSTGRES_LOCK_TIMEOUT: &str = "55P03";
const CHECK_INTERVAL: Duration = Duration::from_millis(500);
/// How long a write waits for the claim to be taken again, once the database is back.
const FENCE_TIMEOUT: Duration = Duration::from_secs(3);

/// Held by a running server. Only nodes that share a bus may serve one store: others would not hear of each other's edits.
pub struct Claim(Held);

enum Held {
    File(File),
    Session(Box<Session>),
}

/// Advisory locks, which go with their connection.
struct Session {
    connection: Option<AnyConnection>,
    options: Arc<AnyConnectOptions>,
    has_bus: bool,
    /// This server's random id.
    fence: i32,
    instance: Option<Instance>,
    scope: Option<Scope>,
}

/// Why a claim cannot be had.
#[derive(Debug, thiserror::Error)]
pub enum Lost {
    #[error(
        "another Prose Studio server is already using this database; several servers each need --redis and PostgreSQL"
    )]
    Taken,
    #[error("another database has taken this one's place, as in a failover, and may lack its last commits")]
    Replaced,
}

impl Store {
    pub async fn claim(&self, has_bus: bool) -> anyhow::Result<Claim> {
        Ok(Claim(match &self.location {
            Location::Sqlite(_) if has_bus => {
                bail!("--redis needs a PostgreSQL database; SQLite serves one server")
            }
            Location::Sqlite(path) => Held::File(self.lock_file(path).await?),
            Location::Postgres(_) => {
                let (options, fence) = (self.write.connect_options(), rand::random_range(1..i32::MAX));
                let mut session =
                    Session { connection: None, options, has_bus, fence, instance: None, scope: None };
                answered(session.take()).await?;
                Held::Session(Box::new(session))
            }
        }))
    }

    async fn lock_file(&self, path: &Path) -> anyhow::Result<File> {
        // SQLite opens a file that it may not write, and begins a transaction on it, as if nothing were wrong.
        let trial = self.write.execute("DELETE FROM users WHERE 0").await;
        trial.map_err(plainly).with_context(|| format!("cannot write {}", path.display()))?;
        let path = path.with_extension("lock");
        let file = private_file(&path).with_context(|| format!("cannot write {}", path.display()))?;
        match file.try_lock() {
            Ok(()) => Ok(file),
            Err(TryLockError::WouldBlock) => bail!(Lost::Taken),
            Err(TryLockError::Error(error)) => Err(error.into()),
        }
    }

    /// The same store, which begins no transaction while the claim is not held.
    pub fn fenced_by(self, claim: &Claim) -> Self {
        Self { fence: claim.session().map(|session| session.fence), ..self }
    }

    /// It asks the database, which knows of a lost claim before this server does.
    pub(super) async fn begin_fenced(&self, fence: i32) -> sqlx::Result<SqlTransaction> {
        let mut deadline = None;
        loop {
            let mut transaction = self.write.begin().await?;
            let is_claimed = sqlx::query_scalar::<_, bool>(
                "SELECT CASE WHEN pg_try_advisory_xact_lock_shared($1, $3) THEN false
                             ELSE pg_try_advisory_xact_lock_shared($2, $3) END",
            );
            if is_claimed.bind(FENCE_LOCK).bind(WRITER_LOCK).bind(fence).fetch_one(&mut *transaction).await? {
                return Ok(transaction);
            }
            transaction.rollback().await?;
            if Instant::now() > *deadline.get_or_insert(Instant::now() + FENCE_TIMEOUT) {
                return Err(std::io::Error::other("this server has lost its lock on the database").into());
            }
            sleep(RETRY_INTERVAL).await;
        }
    }
}

impl Claim {
    fn session(&self) -> Option<&Session> {
        if let Held::Session(session) = &self.0 { Some(session) } else { None }
    }

    /// That of the bus, for a node of a cluster. It changes whenever PostgreSQL starts.
    pub fn scope(&self) -> Option<Scope> {
        self.session()?.scope.clone()
    }

    /// Waits until the claim has been lost, and then until it has been taken again.
    pub async fn retaken(&mut self) -> Result<(), Lost> {
        let Held::Session(session) = &mut self.0 else { return std::future::pending().await };
        let cause = session.lost().await;
        tracing::warn!("lost the lock on the database, and will save nothing until it is back: {cause:#}");
        let mut reported = String::new();
        while let Err(error) = answered(session.take()).await {
            let cause = format!("{:#}", error.downcast::<Lost>().map_or_else(Ok, Err)?);
            if cause != reported {
                tracing::warn!("cannot lock the database yet: {cause}");
                reported = cause;
            }
            sleep(RETRY_INTERVAL).await;
        }
        tracing::info!("the database is locked again");
        Ok(())
    }
}

impl Drop for Claim {
    /// Closing the file is not enough while a child process that is starting still shares it.
    fn drop(&mut self) {
        if let Held::File(locked) = &self.0 {
            let _ = locked.unlock();
        }
    }
}

impl Session {
    async fn take(&mut self) -> anyhow::Result<()> {
        let mut connection = self.options.connect().await?;
        prepare(&mut connection).await?;
        let instance = Instance::read(&mut connection).await?;
        if self.instance.as_ref().is_some_and(|earlier| !instance.continues(earlier)) {
            bail!(Lost::Replaced);
        }
        // If the network cut the last connection, PostgreSQL may not know it yet.
        let was_ours = end_sessions(&mut connection, (FENCE_LOCK, Some(self.fence)), "ExclusiveLock").await?;
        // PostgreSQL takes a moment to notice that a killed server's connection is gone.
        connection.execute("SET lock_timeout = '2s'").await?;
        let lock = sqlx::query(match self.has_bus {
            true => "SELECT 1 FROM pg_advisory_lock_shared($1)",
            false => "SELECT 1 FROM pg_advisory_lock($1)",
        });
        match lock.bind(POSTGRES_SERVER_LOCK).execute(&mut connection).await {
            Err(sqlx::Error::Database(refusal))
                if !was_ours && refusal.code().as_deref() == Some(POSTGRES_LOCK_TIMEOUT) =>
            {
                bail!(Lost::Taken)
            }
            outcome => outcome?,
        };
        if self.has_bus {
            self.scope = Some(instance.scope(&mut connection).await?);
        }
        // Transactions from a lost claim may be cut off or frozen, and would keep their projects locked.
        end_sessions(&mut connection, (WRITER_LOCK, self.has_bus.then_some(self.fence)), "ShareLock").await?;
        let fence = sqlx::query("SELECT 1 FROM pg_advisory_lock($1, $2)").bind(FENCE_LOCK).bind(self.fence);
        fence.execute(&mut connection).await?;
        (self.connection, self.instance) = (Some(connection), Some(instance));
        Ok(())
    }

    /// Gives the cause.
    async fn lost(&mut self) -> anyhow::Error {
        let (mut connection, instance) =
            self.connection.take().zip(self.instance.as_mut()).expect("the claim has been taken");
        loop {
            sleep(CHECK_INTERVAL).await;
            if let Err(cause) = answered(async { Ok(instance.refresh(&mut connection).await?) }).await {
                return cause;
            }
        }
    }
}

/// Ends those that hold a kind of lock, for one server or for any. Returns whether there were some.
async fn end_sessions(
    connection: &mut AnyConnection,
    (kind, server): (i32, Option<i32>),
    mode: &str,
) -> sqlx::Result<bool> {
    let query = sqlx::query(
        "SELECT pg_terminate_backend(pid) FROM pg_locks JOIN pg_database d ON d.oid = database
         WHERE datname = current_database() AND locktype = 'advisory' AND objsubid = 2
         AND classid::bigint = $1 AND $2 IN (0, objid::bigint) AND mode = $3",
    );
    Ok(!query.bind(kind).bind(server.unwrap_or(0)).bind(mode).fetch_all(connection).await?.is_empty())
}

//! The database. Everything that differs between SQLite and PostgreSQL is in this folder; the queries
//! live with their subjects and run on both.

mod claim;
mod copying;
mod instance;
mod opening;
mod postgres;
mod readers;
mod scrubbing;
mod sqlite;

use std::ffi::OsStr;
use std::fmt::{self, Display};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{SystemTime, UNIX_EPOCH};

pub use claim::{Claim, Lost};
pub use copying::copy_tables;
pub use opening::OtherVersion;
pub use readers::Readers;
pub use sqlite::{belongs_to_a_store, log_of};
use sqlx::migrate::Migrator;
use sqlx::{AnyConnection, AnyPool};
use tokio::sync::{Mutex, Notify};

pub type SqlTransaction = sqlx::Transaction<'static, sqlx::Any>;

#[derive(Clone, Debug)]
pub enum Location {
    Sqlite(PathBuf),
    Postgres(String),
}

impl Location {
    pub fn in_folder(folder: &Path) -> Self {
        Self::Sqlite(folder.join("prose.db"))
    }

    pub fn from_url(text: impl AsRef<OsStr>) -> Result<Self, String> {
        if let Some(path) = sqlite::path_in(text.as_ref()) {
            return path.map(Self::Sqlite);
        }
        let url = text.as_ref().to_str().unwrap_or_default();
        match url.split_once(':') {
            Some(("postgres" | "postgresql", _)) => Ok(Self::Postgres(url.to_owned())),
            _ => Err("a database URL starts with postgres:// or sqlite:".to_owned()),
        }
    }
}

/// Without the URL's password.
impl Display for Location {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Sqlite(path) => path.display().fmt(formatter),
            Self::Postgres(url) => match postgres::parse_url(url) {
                Some(url) => {
                    write!(formatter, "postgres://{}{}", url.host_str().unwrap_or_default(), url.path())
                }
                None => formatter.write_str("the PostgreSQL database"),
            },
        }
    }
}

#[derive(Clone)]
pub struct Store {
    pub read: Readers,
    /// On SQLite this is a single connection, so writers queue fairly instead of polling a lock.
    /// Never use it while holding a transaction.
    pub write: AnyPool,
    background: Arc<Mutex<()>>,
    erased: Arc<Notify>,
    location: Location,
    /// The id under which a running server holds its claim.
    fence: Option<i32>,
}

/// Connections for holding one kind of lock. They are apart from the others, so that whoever holds a lock can always get
/// a connection to work with.
pub struct LockPool(AnyPool);

static SQLITE_MIGRATIONS: Migrator = sqlx::migrate!("migrations/sqlite");
static POSTGRES_MIGRATIONS: Migrator = sqlx::migrate!("migrations/postgres");
/// Left to itself, SQLite would write a temporary file for each commit of many rooms, and copy the same pages out of
/// its journal every second. On macOS, only `fullfsync` gets a commit past the drive's own cache. `scrubbing` counts on
/// `secure_delete` for every write.
const SQLITE_SETTINGS: &str =
    "PRAGMA busy_timeout = 10000; PRAGMA fullfsync = ON; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;
                               PRAGMA temp_store = MEMORY; PRAGMA wal_autocheckpoint = 4000; PRAGMA secure_delete = ON";

impl Store {
    pub async fn begin(&self) -> sqlx::Result<SqlTransaction> {
        match self.location {
            // A deferred transaction that reads and then writes fails at once if another process wrote.
            Location::Sqlite(_) => self.write.begin_with("BEGIN IMMEDIATE").await,
            Location::Postgres(_) => match self.fence {
                Some(fence) => self.begin_fenced(fence).await,
                None => self.write.begin().await,
            },
        }
    }

    /// For work that can wait. However much of it there is, only one transaction queues ahead of a save.
    pub async fn begin_behind_others(&self) -> sqlx::Result<SqlTransaction> {
        let _place = self.background.lock().await;
        self.begin().await
    }

    /// Every query in it sees the same moment, and no writer waits for it.
    pub async fn begin_reading(&self) -> sqlx::Result<SqlTransaction> {
        let _place = self.read.clone().place().await?;
        match self.location {
            Location::Sqlite(_) => {
                let mut reading = self.read.pool.begin().await?;
                // Until it reads, a connection from before a migration takes `SELECT *` to mean the old columns.
                sqlx::query("SELECT 1 FROM sqlite_schema LIMIT 1").execute(&mut *reading).await?;
                Ok(reading)
            }
            Location::Postgres(_) => {
                self.read.pool.begin_with("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY").await
            }
        }
    }

    /// Waits until no other node holds the lock called `name`, and holds it until the result is dropped.
    pub async fn lock_across_nodes(&self, pool: &LockPool, name: &str) -> sqlx::Result<SqlTransaction> {
        let mut transaction = pool.0.begin().await?;
        self.lock(&mut transaction, name, false).await?;
        Ok(transaction)
    }

    /// Follows `ORDER BY` a text in a `SELECT` whose rows are about to be updated, so that they are locked in the order of
    /// its bytes.
    pub fn locking_rows(&self) -> &'static str {
        if let Location::Postgres(_) = self.location { r#"COLLATE "C" FOR NO KEY UPDATE"# } else { "" }
    }

    /// Holds the lock called `name` until the connection's transaction ends. SQLite's one writer needs none.
    pub async fn lock(
        &self,
        connection: &mut AnyConnection,
        name: &str,
        is_shared: bool,
    ) -> sqlx::Result<()> {
        if let Location::Postgres(_) = self.location {
            let lock = sqlx::query(match is_shared {
                true => "SELECT 1 FROM pg_advisory_xact_lock_shared(hashtextextended($1, 0))",
                false => "SELECT 1 FROM pg_advisory_xact_lock(hashtextextended($1, 0))",
            });
            lock.bind(name).execute(connection).await?;
        }
        Ok(())
    }

    /// Takes the lock called `name` alone, if nobody has it. Waiting for it would hold up all who come later to share it.
    pub async fn try_lock(&self, connection: &mut AnyConnection, name: &str) -> sqlx::Result<bool> {
        let Location::Postgres(_) = self.location else { return Ok(true) };
        let lock = sqlx::query("SELECT 1 WHERE pg_try_advisory_xact_lock(hashtextextended($1, 0))");
        Ok(lock.bind(name).fetch_optional(connection).await?.is_some())
    }

    pub async fn close(&self) {
        self.read.pool.close().await;
        self.write.close().await;
    }
}

/// Reads a column of 0 and 1 into a `bool`, as `#[sqlx(try_from = "Flag")]`.
#[derive(sqlx::Type)]
#[sqlx(transparent, no_pg_array)]
pub struct Flag(i64);

impl From<Flag> for bool {
    fn from(Flag(number): Flag) -> Self {
        number != 0
    }
}

/// `VALUES ($1, $2), ($3, $4)`, for a statement that takes many rows at once.
pub fn values(rows: usize, columns: usize) -> String {
    let row = |row: usize| {
        (1..=columns).map(|column| format!("${}", row * columns + column)).collect::<Vec<_>>().join(", ")
    };
    format!("VALUES ({})", (0..rows).map(row).collect::<Vec<_>>().join("), ("))
}

/// The time as the tables keep it.
pub fn now() -> i64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |time| time.as_millis() as i64)
}

pub fn is_duplicate(error: &sqlx::Error) -> bool {
    error.as_database_error().is_some_and(|error| error.is_unique_violation())
}

/// Whether the database is away, out of room or too busy, so that the same query may work later.
pub fn is_outage(error: &sqlx::Error) -> bool {
    const SQLITE_BUSY_IO_OR_FULL: [u8; 3] = [5, 10, 13];
    const POSTGRES_AWAY_READ_ONLY_OR_FULL: [&str; 5] = ["08", "25006", "53", "57", "58"];
    let sqlx::Error::Database(cause) = error else {
        return matches!(error, sqlx::Error::PoolTimedOut | sqlx::Error::PoolClosed | sqlx::Error::Io(_));
    };
    let code = cause.code().unwrap_or_default();
    match cause.try_downcast_ref::<sqlx::sqlite::SqliteError>() {
        // The low byte of an extended code is its kind.
        Some(_) => code.parse().is_ok_and(|code: u32| SQLITE_BUSY_IO_OR_FULL.contains(&(code as u8))),
        None => POSTGRES_AWAY_READ_ONLY_OR_FULL.iter().any(|class| code.starts_with(class)),
    }
}

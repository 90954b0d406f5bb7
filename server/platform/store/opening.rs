//! Connects to a database, and says in an admin's words why it cannot.

use std::fs::{self, File};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, anyhow, bail, ensure};
use sqlx::any::{AnyConnectOptions, AnyPoolOptions};
use sqlx::migrate::MigrateError;
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{AnyPool, ConnectOptions, Executor};

use super::{Location, LockPool, POSTGRES_MIGRATIONS, SQLITE_MIGRATIONS, SQLITE_SETTINGS, Store};

impl Store {
    /// Refuses a store that is not there, so that a mistyped folder or database is not taken for an empty one.
    pub async fn connect_existing(location: &Location) -> anyhow::Result<Self> {
        let missing =
            || format!("there is no database at {location}; name the server's with --data or --database");
        if let Location::Sqlite(path) = location {
            ensure!(path.try_exists().with_context(|| format!("cannot read {location}"))?, missing());
        }
        let store = Self::connect(location).await?;
        ensure!(matches!(location, Location::Sqlite(_)) || store.schema().await?.is_some(), missing());
        Ok(store)
    }

    /// The number of the last migration that it has had.
    pub async fn schema(&self) -> anyhow::Result<Option<i64>> {
        let table = sqlx::query(match self.location {
            Location::Sqlite(_) => "SELECT 1 FROM sqlite_schema WHERE name = '_sqlx_migrations'",
            Location::Postgres(_) => "SELECT 1 WHERE to_regclass('_sqlx_migrations') IS NOT NULL",
        });
        if table.fetch_optional(&self.read).await.map_err(plainly)?.is_none() {
            return Ok(None);
        }
        let query = sqlx::query_scalar("SELECT MAX(version) FROM _sqlx_migrations");
        query.fetch_one(&self.read).await.map_err(plainly)
    }

    /// Its tables may be missing or out of date. `operations::open` sees to that.
    pub async fn connect(location: &Location) -> anyhow::Result<Self> {
        sqlx::any::install_default_drivers();
        let pools = match location {
            Location::Sqlite(path) => connect_sqlite(path).await,
            Location::Postgres(url) => super::postgres::connect(url).await,
        };
        let (read, write) = pools.with_context(|| format!("cannot open {location}"))?;
        let (background, erased) = (Arc::default(), Arc::default());
        Ok(Self { read, write, background, erased, location: location.clone() })
    }

    pub fn lock_pool(&self, connections: u32) -> LockPool {
        LockPool(pool(connections).connect_lazy_with((*self.write.connect_options()).clone()))
    }

    pub async fn migrate_to(&self, schema: i64) -> anyhow::Result<()> {
        let (location, migrations) = match &self.location {
            location @ Location::Sqlite(_) => (location, &SQLITE_MIGRATIONS),
            location @ Location::Postgres(_) => (location, &POSTGRES_MIGRATIONS),
        };
        match migrations.run_to(schema, &self.write).await {
            Ok(()) => Ok(()),
            Err(MigrateError::VersionMissing(_)) => bail!(OtherVersion("a newer Prose Studio")),
            Err(MigrateError::VersionMismatch(_)) => {
                bail!(OtherVersion("an unreleased build of Prose Studio"))
            }
            Err(MigrateError::Execute(error) | MigrateError::ExecuteMigration(error, _)) => {
                Err(plainly(error).context(format!("cannot prepare {location}")))
            }
            Err(error) => Err(error).context(format!("cannot prepare {location}")),
        }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("this database is from {0}, and was left as it is")]
pub struct OtherVersion(&'static str);

pub(super) fn pool(connections: u32) -> AnyPoolOptions {
    AnyPoolOptions::new().acquire_timeout(Duration::from_secs(15)).max_connections(connections)
}

/// The pools for reading and for writing.
async fn connect_sqlite(path: &Path) -> anyhow::Result<(AnyPool, AnyPool)> {
    create_private(path)?;
    let url = SqliteConnectOptions::new().filename(std::path::absolute(path)?).to_url_lossy();
    let options = AnyConnectOptions::from_url(&url)?;
    // A pool would keep trying a damaged file until it timed out, and then not say why.
    let mut trial = options.connect().await.map_err(plainly)?;
    trial.execute(SQLITE_SETTINGS).await.map_err(plainly)?;
    let connect = |connections: u32| {
        pool(connections)
            .test_before_acquire(false)
            .after_connect(|connection, _| {
                Box::pin(async { connection.execute(SQLITE_SETTINGS).await.map(drop) })
            })
            .connect_with(options.clone())
    };
    let pools = (connect(4).await?, connect(1).await?);
    sqlx::Connection::close(trial).await?;
    Ok(pools)
}

/// sqlx's error repeats its cause, and adds a code or a line number of the database's own source.
pub(super) fn plainly(error: sqlx::Error) -> anyhow::Error {
    match error {
        sqlx::Error::Database(refusal) => anyhow!("{}", refusal.message()),
        sqlx::Error::PoolTimedOut => anyhow!("it does not answer"),
        error => anyhow!("{error}"),
    }
}

/// SQLite gives its journal files the permissions of the database file.
fn create_private(path: &Path) -> std::io::Result<()> {
    // Closing any handle to the file would drop this process's SQLite locks on it.
    if path.exists() {
        return Ok(());
    }
    if let Some(folder) = path.parent() {
        let mut builder = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(folder)?;
    }
    private_file(path).map(drop)
}

pub(super) fn private_file(path: &Path) -> std::io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.create(true).write(true).truncate(false).open(path)
}

//! Connects to a database, and says in an admin's words why it cannot.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, anyhow, bail, ensure};
use sqlx::any::AnyPoolOptions;
use sqlx::migrate::MigrateError;

use super::{Location, LockPool, POSTGRES_MIGRATIONS, Readers, SQLITE_MIGRATIONS, Store};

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
            Location::Sqlite(path) => super::sqlite::connect(path).await,
            Location::Postgres(url) => super::postgres::connect(url).await,
        };
        let (read, write) = pools.with_context(|| format!("cannot open {location}"))?;
        let (background, erased) = (Arc::default(), Arc::default());
        Ok(Self {
            read: Readers::new(read),
            write,
            background,
            erased,
            location: location.clone(),
            fence: None,
        })
    }

    pub fn lock_pool(&self, connections: u32) -> LockPool {
        let pool = self.write.options().clone().max_connections(connections);
        LockPool(pool.connect_lazy_with((*self.write.connect_options()).clone()))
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

/// sqlx's error repeats its cause, and adds a code or a line number of the database's own source.
pub(super) fn plainly(error: sqlx::Error) -> anyhow::Error {
    match error {
        sqlx::Error::Database(refusal) => anyhow!("{}", refusal.message()),
        sqlx::Error::PoolTimedOut => anyhow!("it does not answer"),
        error => anyhow!("{error}"),
    }
}

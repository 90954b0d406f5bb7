//! Tells one running PostgreSQL database from its copies, and from what has taken its place.

use sqlx::{AnyConnection, FromRow};

use crate::platform::bus::Scope;
use crate::platform::ids::random_text;

pub(super) struct Instance {
    /// The object ids of the database and of a table. A restore, a dump and a template each change one.
    tables: String,
    /// When PostgreSQL started, to the microsecond, which not even a copy of its files has.
    started: String,
    /// Some hosted services do not tell.
    wal: Option<Wal>,
}

/// How far the write-ahead log has come.
#[derive(FromRow)]
struct Wal {
    /// Another after each promotion of a standby, and after each recovery to a point in time.
    timeline: String,
    flushed: i64,
}

impl Instance {
    pub async fn read(connection: &mut AnyConnection) -> sqlx::Result<Self> {
        let wal = Wal::read(connection).await.ok();
        let query = sqlx::query_as(
            "SELECT concat_ws('.', oid, to_regclass('release_scripts')::oid),
                    extract(epoch FROM pg_postmaster_start_time())::text
             FROM pg_database WHERE datname = current_database()",
        );
        let (tables, started) = query.fetch_one(connection).await?;
        Ok(Self { tables, started, wal })
    }

    /// Fails if the connection has gone.
    pub async fn refresh(&mut self, connection: &mut AnyConnection) -> sqlx::Result<()> {
        match &mut self.wal {
            Some(wal) => *wal = Wal::read(connection).await?,
            None => sqlx::Connection::ping(connection).await?,
        }
        Ok(())
    }

    /// Whether it has every commit that `earlier` had, as after a restart. After a failover it may not.
    pub fn continues(&self, earlier: &Self) -> bool {
        let follows =
            |(now, then): (&Wal, &Wal)| now.timeline == then.timeline && now.flushed >= then.flushed;
        self.tables == earlier.tables
            && (self.started == earlier.started
                || self.wal.as_ref().zip(earlier.wal.as_ref()).is_some_and(follows))
    }

    /// The first node to ask makes the secret. One that came with a copy is another instance's, and is thrown away.
    pub async fn scope(&self, connection: &mut AnyConnection) -> sqlx::Result<Scope> {
        let query = sqlx::query_scalar::<_, String>(
            "WITH others AS (DELETE FROM bus_secrets WHERE instance <> $1)
             INSERT INTO bus_secrets (instance, secret) VALUES ($1, $2)
             ON CONFLICT (instance) DO UPDATE SET secret = bus_secrets.secret RETURNING secret",
        );
        let query = query.bind(format!("{}.{}", self.tables, self.started)).bind(random_text(43));
        Ok(Scope::new(&query.fetch_one(connection).await?))
    }
}

impl Wal {
    async fn read(connection: &mut AnyConnection) -> sqlx::Result<Self> {
        let query = sqlx::query_as(
            "SELECT system_identifier || '.' || left(pg_walfile_name(lsn), 8) AS timeline,
                    (lsn - '0/0')::bigint AS flushed
             FROM pg_control_system(), pg_current_wal_flush_lsn() AS lsn",
        );
        query.fetch_one(connection).await
    }
}

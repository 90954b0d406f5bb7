//! Connects to PostgreSQL, and makes sure of all that the server takes for granted there.

use std::time::Duration;

use anyhow::{Context, anyhow, ensure};
use futures_util::future::try_join_all;
use sqlx::any::AnyConnectOptions;
use sqlx::{AnyConnection, AnyPool, ConnectOptions, Connection, Executor, Row};
use tokio::time::{Instant, sleep, timeout};
use url::Url;

use super::opening::{plainly, pool};
use super::{Location, Store, is_outage};

const POOL_CONNECTIONS: u32 = 16;
/// The database may be starting together with this program.
const START_TIMEOUT: Duration = Duration::from_secs(15);
pub(super) const ANSWER_TIMEOUT: Duration = Duration::from_secs(10);
pub(super) const RETRY_INTERVAL: Duration = Duration::from_millis(250);

/// These override what an admin has set for the role, the database or the whole server.
///
/// - A timeout would end a backup, an upgrade or a wait for a lock. Keepalives free a dead computer's locks instead.
/// - A writer takes a lock and then reads, and must see what the lock's last holder wrote.
/// - Saved means on disk.
/// - A schema that is made later, and comes earlier in the path, would get empty tables that hide ours. Every version has
///   the table that is looked for.
const SESSION_SETTINGS: &str = "
    SET statement_timeout = 0;
    SELECT set_config(name, wanted, false) FROM pg_settings JOIN (VALUES
        ('lock_timeout', '0'), ('transaction_timeout', '0'),
        ('idle_session_timeout', '0'), ('idle_in_transaction_session_timeout', '0'),
        ('tcp_keepalives_idle', '10'), ('tcp_keepalives_interval', '5'), ('tcp_keepalives_count', '3'),
        ('default_transaction_isolation', 'read committed'),
        ('synchronous_commit', replace(current_setting('synchronous_commit'), 'off', 'on'))
    ) AS ours (name, wanted) USING (name);
    SELECT set_config('search_path', relnamespace::regnamespace::text, false)
    FROM pg_class WHERE oid = to_regclass('release_scripts')";

/// `None` also where a password's `/`, `?` or `#` has ended the host early, so that a part of it would be shown as a name.
pub(super) fn parse_url(text: &str) -> Option<Url> {
    Url::parse(text).ok().filter(|url| {
        let is_key_cut = url.query_pairs().any(|(key, _)| key.contains('@'));
        let is_path_cut = url.path().contains('@') && url.username().is_empty();
        !is_key_cut && !is_path_cut && url.fragment().is_none()
    })
}

/// The pools for reading and for writing.
pub(super) async fn connect(url: &str) -> anyhow::Result<(AnyPool, AnyPool)> {
    let url = parse_url(url).context(
        "its URL is not valid; percent-encode any / ? # @ % in the password, or give the password as PGPASSWORD",
    )?;
    let options = AnyConnectOptions::from_url(&url).map_err(plainly)?;
    // A pool would keep trying until it timed out, and then not say why.
    let mut trial = first_connection(&options).await?;
    answered(check_sessions(&mut trial, &options)).await?;
    answered(check_database(&mut trial)).await?;
    trial.close().await?;
    let pool = pool(POOL_CONNECTIONS)
        .after_connect(|connection, _| Box::pin(prepare(connection)))
        .connect_lazy_with(options);
    Ok((pool.clone(), pool))
}

/// Makes a new connection fit for use. During a failover it may have reached a standby, whose answers are out of date.
pub(super) async fn prepare(connection: &mut AnyConnection) -> sqlx::Result<()> {
    connection.execute(SESSION_SETTINGS).await?;
    match connection.fetch_optional("SELECT 1 WHERE pg_is_in_recovery()").await? {
        Some(_) => Err(std::io::Error::other("it is a read-only standby, and not the primary").into()),
        None => Ok(()),
    }
}

pub(super) async fn answered<T>(work: impl Future<Output = anyhow::Result<T>>) -> anyhow::Result<T> {
    let outcome = timeout(ANSWER_TIMEOUT, work).await.map_err(|_| anyhow!("it does not answer"))?;
    outcome.map_err(|error| error.downcast().map_or_else(|other| other, plainly))
}

async fn first_connection(options: &AnyConnectOptions) -> anyhow::Result<AnyConnection> {
    let deadline = Instant::now() + START_TIMEOUT;
    loop {
        match answered(async { Ok(options.connect().await) }).await? {
            Ok(connection) => return Ok(connection),
            Err(error) if error.to_string().contains("unsupported startup parameter") => {
                return Err(plainly(error).context(
                    "PgBouncer needs pool_mode = session, and ignore_startup_parameters = extra_float_digits",
                ));
            }
            Err(error) if may_be_starting(&error) && Instant::now() < deadline => sleep(RETRY_INTERVAL).await,
            Err(error) => return Err(plainly(error)),
        }
    }
}

fn may_be_starting(error: &sqlx::Error) -> bool {
    match error {
        sqlx::Error::Io(cause) => cause.kind() == std::io::ErrorKind::ConnectionRefused,
        sqlx::Error::Database(cause) => is_outage(error) && cause.is_transient_in_connect_phase(),
        _ => false,
    }
}

/// Locks, settings and prepared statements last for a session, so each connection must keep a session of its own. A pooler
/// that lends them out gives two connections the same one in turn, or one connection several.
async fn check_sessions(first: &mut AnyConnection, options: &AnyConnectOptions) -> anyhow::Result<()> {
    let mut second = options.connect().await?;
    let mut sessions = Vec::new();
    for _ in 0..2 {
        for connection in [&mut *first, &mut second] {
            for _ in 0..2 {
                sessions.push(connection.fetch_one("SELECT pg_backend_pid()").await?.try_get::<i32, _>(0)?);
            }
        }
    }
    second.close().await?;
    let (one, other) = (sessions[0], sessions[2]);
    ensure!(
        one != other && sessions == [one, one, other, other].repeat(2),
        "it is behind a pooler in transaction or statement mode, where no connection can keep a lock; \
         connect to PostgreSQL itself, or give PgBouncer pool_mode = session"
    );
    Ok(())
}

async fn check_database(connection: &mut AnyConnection) -> anyhow::Result<()> {
    let query = "SELECT current_setting('server_encoding'), current_setting('transaction_read_only'),
                        current_setting('fsync'), pg_is_in_recovery()";
    let row = connection.fetch_one(query).await?;
    let (encoding, read_only, fsync, is_standby): (String, String, String, bool) =
        sqlx::FromRow::from_row(&row)?;
    ensure!(
        encoding == "UTF8",
        "its encoding is {encoding}, which cannot hold every name; create it with UTF8"
    );
    ensure!(!is_standby, "it is a read-only standby; name the primary instead");
    ensure!(read_only == "off", "it is read-only, by default_transaction_read_only");
    // No reason to refuse: some hosted services make commits last by other means.
    if fsync == "off" {
        tracing::warn!("PostgreSQL runs with fsync = off, so a power cut can lose edits that said Saved");
    }
    Ok(prepare(connection).await?)
}

impl Store {
    /// Opens all the connections that a server may come to need, `more` of them for its locks. If one could not be had
    /// under load, saves would stall. Only trying finds a pooler's limit, and what other programs have taken.
    pub async fn check_connections(&self, more: u32) -> anyhow::Result<()> {
        let Location::Postgres(_) = self.location else { return Ok(()) };
        let (options, needed) = (self.write.connect_options(), POOL_CONNECTIONS + more);
        let open = async |_| {
            let mut connection = options.connect().await?;
            connection.execute("SELECT 1").await?;
            Ok(connection)
        };
        let opened: Vec<AnyConnection> = answered(try_join_all((self.write.size()..needed).map(open)))
            .await
            .with_context(|| {
                format!(
                    "this server needs {} connections to {}, and cannot get them; raise max_connections, the role's \
                     connection limit or the pooler's pool size",
                    needed + 1,
                    self.location,
                )
            })?;
        try_join_all(opened.into_iter().map(Connection::close)).await?;
        Ok(())
    }
}

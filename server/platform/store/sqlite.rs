//! Finds and opens a SQLite file, whatever its path holds.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use sqlx::any::AnyConnectOptions;
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{AnyPool, ConnectOptions, Executor};

use super::SQLITE_SETTINGS;
use super::opening::{plainly, pool};

/// What follows `sqlite:` or `sqlite://` is the path, letter for letter.
pub(super) fn path_in(location: &OsStr) -> Option<Result<PathBuf, String>> {
    let bytes = location.as_encoded_bytes();
    let rest = bytes.strip_prefix(b"sqlite://").or(bytes.strip_prefix(b"sqlite:"))?;
    // SAFETY: an `OsStr` may be split after any UTF-8 text in it.
    let path = Path::new(unsafe { OsStr::from_encoded_bytes_unchecked(rest) });
    if rest.is_empty() || rest == b":memory:" {
        return Some(Err("expected a file's path after sqlite:".to_owned()));
    }
    // Other programs read escapes and options here. Whoever means those must not get a new, empty database.
    let as_url = location.to_str().and_then(|url| url.parse::<SqliteConnectOptions>().ok());
    Some(match as_url.as_ref().map(SqliteConnectOptions::get_filename) {
        Some(meant) if !path.exists() && meant.is_file() => {
            Err(format!("a path takes no escapes or options; write sqlite:{}", meant.display()))
        }
        _ => Ok(path.to_owned()),
    })
}

/// Where SQLite keeps a database's newest commits while that is open, and after a crash.
pub fn log_of(database: &Path) -> PathBuf {
    let mut name = database.as_os_str().to_owned();
    name.push("-wal");
    name.into()
}

/// Whether a file is a database that is open or has been served, or one of those that SQLite keeps beside it.
pub fn belongs_to_a_store(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().as_encoded_bytes();
    name.ends_with(b"-wal")
        || name.ends_with(b"-shm")
        || log_of(file).exists()
        || name.ends_with(b".db") && file.with_extension("lock").exists()
}

/// The pools for reading and for writing.
pub(super) async fn connect(path: &Path) -> anyhow::Result<(AnyPool, AnyPool)> {
    create_private(path)?;
    let options = options(&std::path::absolute(path)?)?;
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

/// A name for SQLite that is ASCII, and in which no byte of the path has a meaning.
pub(super) fn uri(path: &Path) -> String {
    let bytes = path.as_os_str().as_encoded_bytes().iter();
    format!("file:{}", bytes.map(|byte| format!("%{byte:02X}")).collect::<String>())
}

/// sqlx's `Any` driver takes nothing but a URL, and decodes it once before SQLite sees it.
fn options(path: &Path) -> sqlx::Result<AnyConnectOptions> {
    format!("sqlite:{}", uri(path).replace('%', "%25")).parse()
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

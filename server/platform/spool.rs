//! Bodies on their way in or out. How long that takes is up to the client, so they wait in a small pool of memory, or
//! else in private temporary files. Both are bounded in sum and for each party.

use std::fs::File;
use std::io::{self, BufReader, Cursor, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Context;
use bytes::Bytes;
use futures_util::stream::{self, BoxStream, StreamExt};
use parking_lot::Mutex;
use tokio::sync::OnceCell;
use tokio::task::spawn_blocking;

use super::budget::{self, Hold, Pool};
use super::error::{Error, Result};
use super::keyed::WeakMap;
use super::store::Location;

/// So little is not worth counting.
const FREE_BYTES: usize = 8 * 1024;
/// What is written piece by piece moves to a file beyond this. No file counts as less, which bounds their number.
const SMALL_BYTES: usize = 1024 * 1024;
const CHUNK_BYTES: usize = 64 * 1024;

#[derive(Clone)]
pub struct Spools(Arc<Shared>);

struct Shared {
    folder: PathBuf,
    memory: Arc<Pool>,
    disk: Arc<Pool>,
    in_use: WeakMap<String, OnceCell<Content>>,
}

/// Content that never changes. Its room is free again once the last clone is dropped.
#[derive(Clone)]
pub struct Spool(Arc<OnceCell<Content>>);

pub enum Content {
    Memory { bytes: Bytes, _hold: Hold },
    File { file: Arc<TempFile>, length: usize, _hold: Hold },
}

pub struct SpoolWriter {
    spools: Spools,
    buffer: Vec<u8>,
    length: usize,
    file: Option<Arc<TempFile>>,
    /// Of disk once there is a file, and until then of memory.
    hold: Hold,
}

pub trait ReadSeek: Read + Seek + Send {}
impl<T: Read + Seek + Send> ReadSeek for T {}

impl Spools {
    /// The usual temporary folder is often memory, so it is the last choice.
    pub fn new(database: &Location, memory_bytes: usize, disk_bytes: usize) -> anyhow::Result<Self> {
        let preferred = match database {
            Location::Sqlite(path) => std::path::absolute(path)?.parent().map(PathBuf::from),
            Location::Postgres(_) => Some(std::env::var_os("TMPDIR").unwrap_or("/var/tmp".into()).into()),
        };
        let mut folders = preferred.into_iter().chain([std::env::temp_dir()]);
        let folder = folders.find(|folder| tempfile::tempfile_in(folder).is_ok());
        let folder = folder.context("cannot write temporary files; name a folder for them in TMPDIR")?;
        let (memory, disk) = (Pool::new(memory_bytes), Pool::new(disk_bytes));
        Ok(Self(Arc::new(Shared { folder, memory, disk, in_use: WeakMap::default() })))
    }

    /// The bytes that are taken, of memory and of disk.
    pub fn in_use(&self) -> (usize, usize) {
        (self.0.memory.in_use(), self.0.disk.in_use())
    }

    /// Room for `expected` bytes is taken at once, so that a refusal comes before they are sent.
    pub async fn writer(&self, expected: usize) -> Result<SpoolWriter> {
        let hold = self.0.memory.hold(budget::party());
        let mut writer =
            SpoolWriter { spools: self.clone(), buffer: Vec::new(), length: 0, file: None, hold };
        writer.reserve(expected).await?;
        Ok(writer)
    }

    pub async fn keep(&self, bytes: Bytes) -> Result<Content> {
        let mut hold = self.0.memory.hold(budget::party());
        if bytes.len() <= FREE_BYTES || hold.resize(bytes.len()).is_ok() {
            return Ok(Content::Memory { bytes, _hold: hold });
        }
        let ((file, hold), length) = (self.create_file(bytes.len()).await?, bytes.len());
        file.append(bytes).await?;
        Ok(Content::File { file, length, _hold: hold })
    }

    /// One copy for all who use `key` at the same time. Only those who find none wait for a `turn` to `make` it.
    pub async fn share<Turn>(
        &self,
        key: String,
        turn: impl Future<Output = Result<Turn>>,
        make: impl Future<Output = Result<Bytes>>,
    ) -> Result<Spool> {
        let cell = self.0.in_use.get_or(key, OnceCell::new);
        if !cell.initialized() {
            let _turn = turn.await?;
            cell.get_or_try_init(|| async { self.keep(make.await?).await }).await?;
        }
        Ok(Spool(cell))
    }

    async fn create_file(&self, bytes: usize) -> Result<(Arc<TempFile>, Hold)> {
        let (mut hold, folder) = (self.0.disk.hold(budget::party()), self.0.folder.clone());
        grow_on_disk(&mut hold, bytes.max(SMALL_BYTES))?;
        let file = on_disk(move || tempfile::tempfile_in(folder)).await?;
        Ok((Arc::new(TempFile(Some(Mutex::new(file)))), hold))
    }
}

impl SpoolWriter {
    async fn reserve(&mut self, bytes: usize) -> Result<()> {
        if bytes <= FREE_BYTES.max(self.hold.bytes()) {
            return Ok(());
        }
        if self.file.is_some() {
            return grow_on_disk(&mut self.hold, bytes);
        }
        if bytes > SMALL_BYTES || self.hold.resize(bytes).is_err() {
            let (file, hold) = self.spools.create_file(bytes).await?;
            (self.file, self.hold) = (Some(file), hold);
        }
        Ok(())
    }

    pub async fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.length += bytes.len();
        self.reserve(self.length).await?;
        self.buffer.extend_from_slice(bytes);
        match &self.file {
            Some(file) if self.buffer.len() >= CHUNK_BYTES => {
                file.append(std::mem::take(&mut self.buffer).into()).await
            }
            _ => Ok(()),
        }
    }

    pub async fn finish(self) -> Result<Spool> {
        let Self { buffer, length, file, hold, .. } = self;
        let Some(file) = file else {
            return Ok(Content::Memory { bytes: buffer.into(), _hold: hold }.into());
        };
        file.append(buffer.into()).await?;
        Ok(Content::File { file, length, _hold: hold }.into())
    }
}

impl From<Content> for Spool {
    fn from(content: Content) -> Self {
        Self(Arc::new(content.into()))
    }
}

impl Spool {
    fn content(&self) -> &Content {
        self.0.get().expect("a spool is filled before it is handed out")
    }

    pub fn length(&self) -> usize {
        match self.content() {
            Content::Memory { bytes, .. } => bytes.len(),
            Content::File { length, .. } => *length,
        }
    }

    /// All of it, in memory that the caller answers for.
    pub async fn load(&self) -> Result<Bytes> {
        match self.content() {
            Content::Memory { bytes, .. } => Ok(bytes.clone()),
            Content::File { file, length, .. } => file.read(0..*length).await,
        }
    }

    /// Its reads block, and only one may be in use at a time.
    pub fn reader(&self) -> Result<Box<dyn ReadSeek>> {
        match self.content() {
            Content::Memory { bytes, .. } => Ok(Box::new(Cursor::new(bytes.clone()))),
            Content::File { file, .. } => {
                let mut file = file.lock().try_clone().map_err(unavailable)?;
                file.rewind().map_err(unavailable)?;
                Ok(Box::new(BufReader::new(file)))
            }
        }
    }

    pub fn stream(self, range: Range<usize>) -> BoxStream<'static, Result<Bytes>> {
        let Content::File { file, .. } = self.content() else {
            let (bytes, end) = (Bytes::from_owner(InMemory(self)), range.end);
            let chunks = stream::iter(range.step_by(CHUNK_BYTES)).then(move |start| {
                let chunk = bytes.slice(start..end.min(start + CHUNK_BYTES));
                async move {
                    // Or each of a crowd would write megabytes before any other socket was served.
                    if start > 0 {
                        tokio::task::yield_now().await;
                    }
                    Ok(chunk)
                }
            });
            return chunks.boxed();
        };
        let (file, end) = (file.clone(), range.end);
        let chunks = stream::iter(range.step_by(CHUNK_BYTES)).then(move |start| {
            // Capturing the spool keeps its room counted, and lets others share it.
            let (_spool, file) = (&self, file.clone());
            async move { file.read(start..end.min(start + CHUNK_BYTES)).await }
        });
        chunks.boxed()
    }
}

/// Keeps the memory counted until the last byte has been written to the socket.
struct InMemory(Spool);

impl AsRef<[u8]> for InMemory {
    fn as_ref(&self) -> &[u8] {
        if let Content::Memory { bytes, .. } = self.0.content() { bytes } else { &[] }
    }
}

/// It has no name, so nobody else can open it, and not even a crash leaves it behind.
pub struct TempFile(Option<Mutex<File>>);

impl TempFile {
    fn lock(&self) -> parking_lot::MutexGuard<'_, File> {
        self.0.as_ref().expect("the file is there until it is dropped").lock()
    }

    async fn append(self: &Arc<Self>, bytes: Bytes) -> Result<()> {
        let file = self.clone();
        on_disk(move || file.lock().write_all(&bytes)).await
    }

    async fn read(self: &Arc<Self>, range: Range<usize>) -> Result<Bytes> {
        let file = self.clone();
        on_disk(move || {
            let (mut file, mut bytes) = (file.lock(), vec![0; range.len()]);
            file.seek(SeekFrom::Start(range.start as u64))?;
            file.read_exact(&mut bytes).map(|()| bytes.into())
        })
        .await
    }
}

impl Drop for TempFile {
    /// Closing frees all its blocks, which takes a while.
    fn drop(&mut self) {
        if let (Some(file), Ok(runtime)) = (self.0.take(), tokio::runtime::Handle::try_current()) {
            runtime.spawn_blocking(|| drop(file));
        }
    }
}

fn grow_on_disk(hold: &mut Hold, bytes: usize) -> Result<()> {
    hold.resize(bytes).map_err(|error| match error {
        Error::NeedsMoreMemory => {
            Error::OverLimit("This is too big for the server's temporary files.".to_owned())
        }
        error => error,
    })
}

async fn on_disk<T: Send + 'static>(work: impl FnOnce() -> io::Result<T> + Send + 'static) -> Result<T> {
    spawn_blocking(work).await.map_err(anyhow::Error::from)?.map_err(unavailable)
}

fn unavailable(error: io::Error) -> Error {
    tracing::warn!("cannot use a temporary file: {error}");
    Error::Unavailable
}

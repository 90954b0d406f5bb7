//! Where a backup stands until it is whole: a hidden folder beside its place, so that one rename puts it there.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempDir};

use crate::platform::files;

const PREFIX: &str = ".prose-partial-";
const LOCK: &str = "lock";

pub struct Scratch {
    /// It is empty at first, and only its owner can read it.
    pub file: PathBuf,
    /// Says that its writer is alive. It is closed first, since Windows does not remove a folder with an open file.
    _lock: File,
    folder: TempDir,
}

impl Scratch {
    /// Also clears away what a writer that was killed has left in `parent`.
    pub fn new(parent: &Path) -> io::Result<Self> {
        for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
            let is_unlocked =
                || File::open(entry.path().join(LOCK)).is_ok_and(|lock| lock.try_lock().is_ok());
            if entry.file_name().to_string_lossy().starts_with(PREFIX) && is_unlocked() {
                let _ = fs::remove_dir_all(entry.path());
            }
        }
        let folder = tempfile::Builder::new().prefix(PREFIX).tempdir_in(parent)?;
        let lock = File::create_new(folder.path().join(LOCK))?;
        // On a network disk that has no locks, nobody else can take it either.
        let _ = lock.try_lock();
        let (_, file) = NamedTempFile::new_in(&folder)?.keep()?;
        Ok(Self { file, _lock: lock, folder })
    }

    /// Once this returns, the file at `place` outlasts a power cut. Gives its size.
    pub fn persist(self, place: &Path) -> io::Result<u64> {
        let file = File::options().write(true).open(&self.file)?;
        file.sync_all()?;
        let bytes = file.metadata()?.len();
        drop(file);
        files::rename(&self.file, place)?;
        // Windows and some network disks cannot sync a folder.
        let _ = self.folder.path().parent().map(|parent| File::open(parent)?.sync_all());
        Ok(bytes)
    }
}

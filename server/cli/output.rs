//! Writing the files that commands make.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use anyhow::Context;

use crate::platform::files;

/// Whoever reads the file gets all of the old one or all of the new one, even after a crash. A link is replaced.
pub(super) fn write_atomically(path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
    let write = || -> std::io::Result<()> {
        let folder = path.parent().filter(|parent| *parent != "").unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        // Unlike a plain temporary file, this gets the usual permissions. Its name is hidden.
        let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        file.write_all(bytes)?;
        if let Ok(old) = fs::metadata(path) {
            file.as_file().set_permissions(old.permissions())?;
        }
        file.as_file().sync_data()?;
        let mut written = file.into_temp_path();
        files::rename(&written, path)?;
        written.disable_cleanup(true);
        Ok(())
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// Likewise for a path that the user gave, which may be a link, or a device such as /dev/null.
pub(super) fn write(path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
    if path.exists() && !path.is_file() {
        return fs::write(path, bytes).with_context(|| format!("cannot write {}", path.display()));
    }
    write_atomically(&path.canonicalize().unwrap_or_else(|_| path.into()), bytes)
}

//! A project folder as a zip.

use std::io::{Cursor, Read, Write};

use prose_lang::Files;
use zip::result::ZipError;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::zip_paths;
use crate::platform::error::{Error, Result};
use crate::platform::limits::{MAX_FOLDER_BYTES, MAX_ZIP_ENTRIES};

/// Equal files give equal bytes.
pub fn pack(files: &Files, mut on_each: impl FnMut()) -> anyhow::Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, bytes) in files {
        zip.start_file(path, SimpleFileOptions::default().compression_level(Some(2)))?;
        zip.write_all(bytes)?;
        on_each();
    }
    Ok(zip.finish()?.into_inner())
}

/// The project's files and its link, wherever in the zip its folder is. Nothing else is inflated.
pub fn unpack(bytes: &[u8]) -> Result<Files> {
    let unreadable =
        |error: ZipError| Error::Invalid(format!("This is not a zip that can be read: {error}."));
    let mut zip = ZipArchive::new(Cursor::new(bytes)).map_err(unreadable)?;
    if zip.len() > MAX_ZIP_ENTRIES {
        return Err(Error::OverLimit(format!("A zip can hold {MAX_ZIP_ENTRIES} files at most.")));
    }
    if zip.has_duplicate_names() {
        return Err(Error::Invalid("The zip holds two files with the same path.".to_owned()));
    }
    let (mut files, mut room) = (Files::new(), MAX_FOLDER_BYTES as u64);
    for (index, path) in zip_paths::project_files(&mut zip)? {
        let refused = |why: &dyn std::fmt::Display| {
            Error::Invalid(format!("“{path}” in the zip cannot be read: {why}."))
        };
        let entry = zip.by_index(index).map_err(|error| refused(&error))?;
        if entry.is_symlink() {
            return Err(refused(&"it is a link, not a file"));
        }
        let size = entry.size();
        room = room.checked_sub(size).ok_or_else(|| {
            Error::OverLimit(format!("Unzipped, a project can have {} MiB at most.", MAX_FOLDER_BYTES >> 20))
        })?;
        let mut content = Vec::new();
        if entry.take(size + 1).read_to_end(&mut content).map_err(|error| refused(&error))? as u64 != size {
            return Err(refused(&"it is not the size that the zip says"));
        }
        if files.insert(path.clone(), content).is_some() {
            return Err(refused(&"it is there twice"));
        }
    }
    Ok(files)
}

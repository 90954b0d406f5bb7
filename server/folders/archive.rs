//! A project folder as a zip.

use std::cell::Cell;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::rc::Rc;
use std::sync::Arc;

use parking_lot::Mutex;
use prose_lang::Files;
use prose_lang::layout::AssetKind;
use zip::result::ZipError;
use zip::write::{PreparedZipFile, SimpleFileOptions, StreamWriter};
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use super::zip_paths;
use crate::platform::error::{Error, Result};
use crate::platform::limits::{MAX_FOLDER_BYTES, MAX_ZIP_DIRECTORY_BYTES, MAX_ZIP_ENTRIES};

/// Makes a zip piece by piece. Equal files give equal bytes.
pub struct Packer {
    zip: ZipWriter<StreamWriter<Output>>,
    output: Output,
}

#[derive(Clone, Default)]
struct Output(Arc<Mutex<Vec<u8>>>);

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Default for Packer {
    fn default() -> Self {
        let output = Output::default();
        Self { zip: ZipWriter::new(StreamWriter::new(output.clone())), output }
    }
}

impl Packer {
    /// For a zip of one file, whose content comes through [`Self::extend`]. Its sizes stand after it.
    pub fn of_one(path: &str) -> anyhow::Result<Self> {
        let output = Output::default();
        let mut zip = ZipWriter::new_stream(output.clone());
        zip.start_file(path, SimpleFileOptions::default().compression_level(Some(2)))?;
        Ok(Self { zip, output })
    }

    /// Gives the zip's next bytes.
    pub fn extend(&mut self, content: &[u8]) -> anyhow::Result<Vec<u8>> {
        self.zip.write_all(content)?;
        Ok(std::mem::take(&mut self.output.0.lock()))
    }

    /// Gives the zip's next bytes. Each file's sizes stand before it, which some readers of streams need.
    pub fn add(
        &mut self,
        files: impl IntoIterator<Item = (String, impl AsRef<[u8]>)>,
    ) -> anyhow::Result<Vec<u8>> {
        for (path, bytes) in files {
            let is_upload = path.rsplit('/').nth(1).and_then(AssetKind::named).is_some();
            let options = match is_upload {
                // Compressing pictures and sound takes long and saves little.
                true => SimpleFileOptions::default().compression_method(CompressionMethod::Stored),
                false => SimpleFileOptions::default().compression_level(Some(2)),
            };
            self.zip.add_prepared_file(PreparedZipFile::from_data(path, options, bytes.as_ref())?)?;
        }
        Ok(std::mem::take(&mut self.output.0.lock()))
    }

    /// Gives the last bytes, without which nothing takes the rest for a zip.
    pub fn finish(self) -> anyhow::Result<Vec<u8>> {
        self.zip.finish()?;
        Ok(std::mem::take(&mut self.output.0.lock()))
    }
}

pub fn pack(files: &Files, mut on_each: impl FnMut()) -> anyhow::Result<Vec<u8>> {
    let mut packer = Packer::default();
    let mut zip =
        packer.add(files.iter().map(|(path, bytes)| (path.clone(), bytes)).inspect(|_| on_each()))?;
    zip.extend(packer.finish()?);
    Ok(zip)
}

/// Fails once it has given `room` bytes.
struct Rationed<R> {
    reader: R,
    room: Rc<Cell<usize>>,
}

impl<R: Read> Read for Rationed<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.reader.read(buffer)?;
        let room = self.room.get().checked_sub(count);
        self.room.set(room.unwrap_or(0));
        room.map(|_| count).ok_or_else(|| io::Error::other("its list of files is missing or too long"))
    }
}

impl<R: Seek> Seek for Rationed<R> {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.reader.seek(position)
    }
}

fn open(reader: impl Read + Seek) -> Result<ZipArchive<impl Read + Seek>> {
    // The whole list of files is read into memory before they can be counted.
    let room = Rc::new(Cell::new(MAX_ZIP_DIRECTORY_BYTES));
    let zip = ZipArchive::new(Rationed { reader, room: room.clone() }).map_err(|error| {
        Error::Invalid(match error {
            ZipError::InvalidArchive(_) => "This is not a zip, or it is cut off or damaged.".to_owned(),
            error => format!("This is not a zip that can be read: {error}."),
        })
    })?;
    room.set(usize::MAX);
    if zip.len() > MAX_ZIP_ENTRIES {
        return Err(Error::OverLimit(format!("A zip can hold {MAX_ZIP_ENTRIES} files at most.")));
    }
    if zip.has_duplicate_names() {
        return Err(Error::Invalid("The zip holds two files with the same path.".to_owned()));
    }
    Ok(zip)
}

/// The bytes that `unpack` would give, without inflating any.
pub fn measure(reader: impl Read + Seek) -> Result<usize> {
    let mut zip = open(reader)?;
    let files = zip_paths::project_files(&mut zip)?;
    // `unpack` says what is wrong with one that cannot be read.
    let sizes = files.iter().map(|(index, _)| zip.by_index_raw(*index).map_or(0, |entry| entry.size()));
    let bytes = usize::try_from(sizes.fold(0, u64::saturating_add));
    bytes.ok().filter(|bytes| *bytes <= MAX_FOLDER_BYTES).ok_or_else(too_large)
}

fn too_large() -> Error {
    Error::OverLimit(format!("Unzipped, a project can have {} MiB at most.", MAX_FOLDER_BYTES >> 20))
}

/// The project's files and its link, wherever in the zip its folder is. Nothing else is inflated.
pub fn unpack(reader: impl Read + Seek) -> Result<Files> {
    let mut zip = open(reader)?;
    let (mut files, mut room) = (Files::new(), MAX_FOLDER_BYTES as u64);
    for (index, path) in zip_paths::project_files(&mut zip)? {
        let refused = |why: &dyn std::fmt::Display| {
            Error::Invalid(format!("“{path}” in the zip cannot be read: {why}."))
        };
        let entry = zip.by_index(index).map_err(|error| match error {
            ZipError::CompressionMethodNotSupported(_) => {
                refused(&"it must be compressed with Deflate, or not at all")
            }
            error => refused(&error),
        })?;
        if entry.is_symlink() {
            return Err(refused(&"it is a link, not a file"));
        }
        let size = entry.size();
        room = room.checked_sub(size).ok_or_else(too_large)?;
        let mut content = Vec::with_capacity(size as usize + 1);
        if entry.take(size + 1).read_to_end(&mut content).map_err(|error| refused(&error))? as u64 != size {
            return Err(refused(&"it is not the size that the zip says"));
        }
        if files.insert(path.clone(), content).is_some() {
            return Err(refused(&"it is there twice"));
        }
    }
    Ok(files)
}

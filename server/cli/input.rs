//! Reading the files and folders that the offline commands are given.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, ensure};
use prose_lang::limits::MAX_FILE_BYTES;
use prose_lang::{Category, Checked, Files, PathError, Project, Registry, decode};
use walkdir::WalkDir;

use super::report;
use crate::standard;

#[derive(clap::Args)]
pub(super) struct BlocksArgs {
    /// A folder of registry files, which add to or replace the standard categories of a lone file
    #[arg(long, env = "PROSE_BLOCKS", value_name = "DIR")]
    blocks: Option<PathBuf>,
}

impl BlocksArgs {
    pub fn registry(&self) -> anyhow::Result<Registry> {
        let mut categories: Vec<_> = standard::FILES.iter().map(|file| file.category.clone()).collect();
        let mut broken = Vec::new();
        if let Some(folder) = &self.blocks {
            let files =
                read_folder(folder, |name| is_json(name) && !name.starts_with('.') && !name.contains('/'))?;
            ensure!(!files.is_empty(), "{} holds no registry files, which end in .json", folder.display());
            for (name, bytes) in files {
                match decode(&bytes).and_then(|text| Category::parse(&text)) {
                    Ok(category) => categories.push(Arc::new(category)),
                    Err(error) => broken.push(Checked::refused(&shown(&folder.join(name)), &bytes, error)),
                }
            }
        }
        report::show(&broken);
        ensure!(broken.is_empty(), "the blocks could not be loaded");
        Ok(Registry::new(categories))
    }
}

/// The project in a folder's files. Shows each file that cannot be read.
pub(super) fn parse_project(folder: &Path, files: &Files) -> anyhow::Result<Project> {
    Project::from_files(files, &standard::sources()).map_err(|errors| {
        let refused = errors.into_iter().map(|PathError { path, error }| {
            Checked::refused(&shown(&folder.join(&path)), files.get(&path).map_or(&[], Vec::as_slice), error)
        });
        report::show(&refused.collect::<Vec<_>>());
        anyhow::anyhow!("{} cannot be read as a project", folder.display())
    })
}

/// Stops one byte past the limit, which is enough for the file to be refused.
pub(super) fn read(path: &Path) -> anyhow::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes))
        .with_context(|| format!("cannot read {}", path.display()))?;
    Ok(bytes)
}

/// The files whose paths within the folder are `wanted`. Only a project's own subfolders are entered.
pub(super) fn read_folder(folder: &Path, wanted: impl Fn(&str) -> bool) -> anyhow::Result<Files> {
    ensure!(folder.is_dir(), "{} is not a folder", folder.display());
    let is_ours = |entry: &walkdir::DirEntry| {
        let is_named = |name| entry.file_name().eq_ignore_ascii_case(name);
        entry.depth() != 1
            || entry.path().is_file()
            || ["blocks", "scripts", "text", "scenes", "images", "sounds", "music"].into_iter().any(is_named)
    };
    let mut files = Files::new();
    for entry in WalkDir::new(folder).follow_links(true).max_depth(3).into_iter().filter_entry(is_ours) {
        // A link to nothing is not a file of ours: some editors keep their locks that way.
        let is_gone = |error: &walkdir::Error| {
            error.io_error().is_some_and(|it| it.kind() == std::io::ErrorKind::NotFound)
        };
        if entry.as_ref().is_err_and(is_gone) {
            continue;
        }
        let entry = entry?;
        let parts: Vec<_> =
            entry.path().strip_prefix(folder)?.iter().map(|part| part.to_string_lossy()).collect();
        let name = parts.join("/");
        if entry.file_type().is_file() && wanted(&name) {
            files.insert(name, read(entry.path())?);
        }
    }
    Ok(files)
}

pub(super) fn is_json(name: &str) -> bool {
    name.to_ascii_lowercase().ends_with(".json")
}

/// A path as messages give it.
pub(super) fn shown(path: &Path) -> String {
    path.strip_prefix(".").unwrap_or(path).display().to_string()
}

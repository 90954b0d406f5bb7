//! Reading the files and folders that the offline commands are given.

use std::collections::HashSet;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, ensure};
use prose_lang::limits::MAX_FILE_BYTES;
use prose_lang::{
    Category, Checked, Files, PathError, Project, Registry, decode, is_project_file, script_name,
};
use walkdir::WalkDir;

use super::report;
use crate::platform::standard;

#[derive(clap::Args)]
pub(super) struct BlocksArgs {
    /// A folder of registry files, which add to or replace a file's categories
    #[arg(long, env = "PROSE_BLOCKS", value_name = "DIR")]
    blocks: Option<PathBuf>,
}

impl BlocksArgs {
    pub fn refuse_for_a_folder(&self) {
        if self.blocks.is_some() {
            report::wrong_usage("a project folder has its own blocks, and takes no --blocks or PROSE_BLOCKS");
        }
    }

    /// The blocks for a file: those of the project that it is in, or else the standard ones, and then `--blocks`.
    pub fn registry(&self, file: &Path) -> anyhow::Result<Registry> {
        let mut categories: Vec<_> = match project_of(file) {
            Some(folder) => {
                let is_wanted = |name: &str| {
                    let name = name.to_ascii_lowercase();
                    is_project_file(&name) && (name == "project.json" || name.starts_with("blocks/"))
                };
                let project = parse_project(&folder, &read_folder(&folder, is_wanted)?)?;
                project.categories.into_iter().map(|category| category.value).collect()
            }
            None => standard::FILES.iter().map(|file| file.category.clone()).collect(),
        };
        if let Some(folder) = &self.blocks {
            categories.extend(read_categories(folder)?);
        }
        Ok(Registry::new(categories))
    }
}

/// The project folder that has this file among its scripts.
fn project_of(file: &Path) -> Option<PathBuf> {
    let file = std::path::absolute(file).ok()?;
    let (shelf, folder) = (file.parent()?.file_name()?, file.parent()?.parent()?);
    let is_script = ["scripts", "text"].iter().any(|name| shelf.eq_ignore_ascii_case(name));
    (is_script && folder.join("project.json").is_file()).then(|| folder.into())
}

fn read_categories(folder: &Path) -> anyhow::Result<Vec<Arc<Category>>> {
    let files = read_folder(folder, |name| is_json(name) && !name.starts_with('.') && !name.contains('/'))?;
    ensure!(!files.is_empty(), "{} holds no registry files, which end in .json", folder.display());
    let (mut categories, mut broken) = (Vec::new(), Vec::new());
    for (name, bytes) in files {
        match decode(&bytes).and_then(|text| Category::parse(&text)) {
            Ok(category) => categories.push(Arc::new(category)),
            Err(error) => broken.push(Checked::refused(&shown(&folder.join(name)), &bytes, error)),
        }
    }
    report::show(&broken);
    ensure!(broken.is_empty(), "the blocks could not be loaded");
    Ok(categories)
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

/// Whoever wrote one expects it to count.
pub(super) fn warn_of_orphans(files: &Files) {
    let keys: HashSet<_> = files.keys().map(|path| script_name::key(path)).collect();
    for path in files.keys() {
        let key = script_name::key(path);
        if let Some(stem) = key.strip_suffix(".prose").filter(|stem| stem.starts_with("scripts/"))
            && !keys.contains(&format!("{stem}.json"))
        {
            eprintln!("warning: {path} has no .json, so it is left out; `prose decompile --write` makes one");
        }
    }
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

/// Whether it has no comments and no trailing commas, which writing it again would lose.
pub(super) fn is_plain_json(text: &str) -> bool {
    serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok()
}

/// A path as messages give it.
pub(super) fn shown(path: &Path) -> String {
    path.strip_prefix(".").unwrap_or(path).display().to_string()
}

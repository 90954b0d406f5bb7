//! A folder that is pulled into. Nothing here writes outside it.

use std::collections::BTreeSet;
use std::fs;
use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, ensure};
use prose_lang::Files;

use crate::cli::input::shown;
use crate::cli::output::write_atomically;
use crate::cli::progress::files_bar;
use crate::folders::Link;
use crate::platform::store::now;

/// Each file waits for the disk, and a disk serves many at once as fast as one.
const WRITERS: usize = 16;
const REPLACED: &str = ".prose/replaced";
const PREVIOUS: &str = ".prose/previous";
const PULLS_KEPT: usize = 20;

pub struct Disk(pub PathBuf);

impl Disk {
    /// Refuses a path that would lead elsewhere, as one through a link that came with a checkout would.
    fn locate(&self, name: &str) -> anyhow::Result<PathBuf> {
        let is_plain = Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
        ensure!(is_plain, "“{name}” is not a path inside the folder");
        for folder in Path::new(name).ancestors().skip(1).filter(|folder| *folder != "") {
            let folder = self.0.join(folder);
            ensure!(
                !folder.is_symlink(),
                "{} is a link, so its files would land somewhere else",
                folder.display()
            );
        }
        Ok(self.0.join(name))
    }

    /// A link that came with a checkout must not send one of its user's other files to the server.
    pub fn check_inside(&self, files: &Files) -> anyhow::Result<()> {
        let folder = fs::canonicalize(&self.0)?;
        for name in files.keys() {
            ensure!(
                fs::canonicalize(folder.join(name))?.starts_with(&folder),
                "{name} is a link to a file outside the folder; put a copy in its place"
            );
        }
        Ok(())
    }

    pub fn read(&self, name: &str) -> anyhow::Result<Option<Vec<u8>>> {
        let path = self.locate(name)?;
        match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            read => read.map(Some).with_context(|| format!("cannot read {}", path.display())),
        }
    }

    /// Skips the files that are already as they should be.
    pub fn write(&self, files: &Files) -> anyhow::Result<()> {
        let located = files.iter().map(|(name, bytes)| Ok((self.locate(name)?, bytes)));
        let located: Vec<_> = located.collect::<anyhow::Result<_>>()?;
        let bar = files_bar("Writing", files.len());
        let write = |(path, bytes): &(PathBuf, &Vec<u8>)| {
            bar.inc(1);
            if fs::read(path).is_ok_and(|old| old == **bytes) {
                Ok(())
            } else {
                write_atomically(path, bytes)
            }
        };
        std::thread::scope(|scope| {
            let shares = located.chunks(located.len() / WRITERS + 1);
            let writers: Vec<_> =
                shares.map(|share| scope.spawn(|| share.iter().try_for_each(write))).collect();
            writers.into_iter().try_for_each(|writer| writer.join().expect("a writer does not panic"))
        })
    }

    pub fn rename(&self, from: &str, to: &str) -> anyhow::Result<()> {
        fs::rename(self.locate(from)?, self.locate(to)?).with_context(|| format!("cannot rename {from}"))
    }

    pub fn remove(&self, name: &str) -> anyhow::Result<()> {
        match fs::remove_file(self.locate(name)?) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
            removed => removed.with_context(|| format!("cannot remove {name}")),
        }
    }

    /// For files that are about to go, and may hold something that the server does not.
    pub fn keep_replaced(&self, files: Files) -> anyhow::Result<()> {
        if !files.is_empty() {
            eprintln!(
                "Copies of the replaced files are in {}.",
                shown(&self.0.join(self.copy(REPLACED, files)?))
            );
        }
        Ok(())
    }

    /// For files that are about to go, and that the server had.
    pub fn keep_previous(&self, files: Files) -> anyhow::Result<()> {
        if files.is_empty() {
            return Ok(());
        }
        self.copy(PREVIOUS, files)?;
        for number in self.copies(PREVIOUS)?.iter().rev().skip(PULLS_KEPT) {
            fs::remove_dir_all(self.locate(PREVIOUS)?.join(number.to_string()))?;
        }
        Ok(())
    }

    /// The numbers that the shelf's folders are named by.
    fn copies(&self, shelf: &str) -> anyhow::Result<BTreeSet<i64>> {
        let entries = fs::read_dir(self.locate(shelf)?).into_iter().flatten().flatten();
        Ok(entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect())
    }

    /// Returns the folder that it made.
    fn copy(&self, shelf: &str, files: Files) -> anyhow::Result<String> {
        // It is named by the time, unless the clock has been set back.
        let number = self.copies(shelf)?.last().map_or(0, |last| last.saturating_add(1)).max(now());
        let folder = format!("{shelf}/{number}");
        self.write(&files.into_iter().map(|(path, bytes)| (format!("{folder}/{path}"), bytes)).collect())?;
        Ok(folder)
    }

    pub fn link(&self) -> anyhow::Result<Option<Link>> {
        let Some(mut link) = self.read(Link::PATH)?.map(|bytes| Link::parse(&bytes)).transpose()? else {
            return Ok(None);
        };
        let has_moved = link.git_head.as_ref().zip(self.git_head()).is_some_and(|(then, now)| *then != now);
        if has_moved && link.base.take().is_some() {
            eprintln!(
                "note: git has another branch than at the last pull or push, so what differs from the server's is a \
                 conflict, and nothing is deleted"
            );
        }
        Ok(Some(link))
    }

    pub fn remember(&self, link: Link) -> anyhow::Result<()> {
        self.write(&Link { git_head: self.git_head(), ..link }.to_files())
    }

    /// A branch, or without one a commit. In a worktree, `.git` is a file that names the real one.
    fn git_head(&self) -> Option<String> {
        let folder = fs::canonicalize(&self.0).ok()?;
        let root = folder.ancestors().find(|folder| folder.join(".git").exists())?;
        let named = fs::read_to_string(root.join(".git")).unwrap_or_default();
        let git = root.join(named.strip_prefix("gitdir:").map_or(".git", str::trim));
        Some(fs::read_to_string(git.join("HEAD")).ok()?.trim().to_owned())
    }
}

//! Pulls a project's sources into a folder that may have changes of its own.

use std::collections::{HashMap, HashSet};

use anyhow::bail;
use prose_lang::{Category, Files, Project, decode, is_project_file, script_name};

use crate::cli::progress::spinner;
use crate::cli::remote::{self, Client, Disk};
use crate::cli::{input, report};
use crate::folders::{self, Direction, Link, Overwrite, archive};
use crate::platform::error::Error;

const MANIFEST: &str = "project.json";
const ADVICE: &str = "To take the server's versions, pull with --force, which keeps a copy of the folder's in \
                      .prose/replaced. To keep the folder's, push with --force.";

pub fn pull(
    disk: &Disk,
    client: Client,
    project: String,
    mut link: Option<Link>,
    overwrite: Overwrite,
) -> anyhow::Result<()> {
    let zip = client.download(client.call(|| client.get(&format!("/projects/{project}/folder")))?)?;
    let files = archive::unpack(std::io::Cursor::new(zip))?;
    let exported = files.get(Link::PATH).map(|bytes| Link::parse(bytes)).transpose()?;
    let (server, stamp) = (folders::parse(&files)?, exported.and_then(|link| link.stamp));
    drop(files);
    remote::check_base(&client, &project, link.as_mut())?;
    let base = link.and_then(|link| link.base_for(&project));

    // Read after the wait for the server, so that an edit made meanwhile counts.
    let on_disk = if disk.0.exists() { input::read_folder(&disk.0, is_project_file)? } else { Files::new() };
    let has_manifest = on_disk.keys().any(|path| path.eq_ignore_ascii_case(MANIFEST));
    let local = match (overwrite, has_manifest) {
        (Overwrite::Everything, _) => folders::parse(&on_disk).unwrap_or_default(),
        (_, true) => input::parse_project(&disk.0, &on_disk)?,
        (_, false) => {
            let mut files = on_disk.clone();
            files.insert(MANIFEST.into(), br#"{"categories": []}"#.into());
            input::parse_project(&disk.0, &files)?
        }
    };
    let comparing = spinner("Comparing");
    let base = base.filter(|_| has_manifest);
    let typed =
        folders::worth_keeping(&local, base.as_ref()).iter().map(|path| script_name::key(path)).collect();
    let merged = match folders::merge(Direction::Pull, &local, &server, base, overwrite) {
        Err(Error::Conflicts { detail, conflicts }) => {
            return Err(remote::conflicts(&detail, &conflicts, ADVICE));
        }
        merged => merged?,
    };
    let (before, after) = without_equal_trees(local, merged.project, &on_disk);
    let update = Update::new(&on_disk, &before, &after, overwrite, &typed)?;
    drop(comparing);
    let written = update.written.len();
    update.apply(disk)?;
    disk.remember(Link { base: Some(merged.base), stamp, ..client.link(project) })?;
    if merged.differences.is_empty() && written > 0 {
        eprintln!(
            "The server has no changes. Wrote {}: compiled Prose, or standard blocks.",
            report::counted(written, "file")
        );
        return Ok(());
    }
    Ok(remote::show(&merged.differences, "Pulled")?)
}

/// Empties, on both sides, the scripts that stay as they are on disk, so that they need not be written out to be compared.
fn without_equal_trees(mut before: Project, mut after: Project, on_disk: &Files) -> (Project, Project) {
    let mut old: HashMap<_, _> =
        before.scripts.iter_mut().map(|it| (it.name.clone(), &mut it.script)).collect();
    for new in
        after.scripts.iter_mut().filter(|it| on_disk.contains_key(&format!("scripts/{}.json", it.name)))
    {
        if let Some(old) = old.remove(&new.name).filter(|old| **old == new.script) {
            (*old, new.script) = Default::default();
        }
    }
    (before, after)
}

/// What to do on disk. A file whose meaning stays is left alone, with its comments, layout and line endings.
#[derive(Default)]
struct Update {
    /// In letter case, say, so on some disks the two are one file.
    renamed: Vec<(String, String)>,
    written: Files,
    removed: Vec<String>,
    /// Of the files that go, those that may hold something that the server does not: a change, or a comment.
    copies: Files,
    /// The other sources that go.
    previous: Files,
}

impl Update {
    /// `typed` are the keys of the `.prose` files that someone may have typed in.
    fn new(
        on_disk: &Files,
        before: &Project,
        after: &Project,
        overwrite: Overwrite,
        typed: &HashSet<String>,
    ) -> anyhow::Result<Self> {
        let mut paths: HashMap<_, _> =
            on_disk.iter().map(|(path, bytes)| (place_of(path, bytes), path)).collect();
        let canonical = folders::files(before)?;
        let mut before: HashMap<_, _> =
            canonical.iter().map(|file| (script_name::key(file.0), file)).collect();
        let taken: HashMap<_, _> = on_disk.keys().map(|path| (script_name::key(path), path)).collect();
        let mut update = Self::default();
        for (path, bytes) in folders::files(after)? {
            let key = script_name::key(&path);
            let (found, old) = (paths.remove(&key), before.remove(&key));
            let is_respelt = old.as_ref().map_or(found != Some(&path), |(old_path, _)| **old_path != path);
            if let Some(other) =
                taken.get(&key).filter(|other| (is_respelt || found.is_none()) && found != Some(other))
            {
                bail!(
                    "{other} is in the way of another category's file; rename it after the category that it holds"
                );
            }
            match found {
                Some(found) if is_respelt => {
                    update.renamed.push((found.clone(), path.clone()));
                    update.written.insert(path, bytes);
                }
                Some(_) if old.is_some_and(|(_, old)| old == &bytes) => {}
                _ => drop(update.written.insert(found.cloned().unwrap_or(path), bytes)),
            }
        }
        let is_gone = |key: &String| overwrite == Overwrite::Everything || before.contains_key(key);
        update
            .removed
            .extend(paths.into_iter().filter(|(key, _)| is_gone(key)).map(|(_, path)| path.clone()));

        let lost =
            update.written.keys().chain(&update.removed).chain(update.renamed.iter().map(|(old, _)| old));
        for (path, bytes) in lost.filter_map(|path| on_disk.get_key_value(path)) {
            let is_plain = canonical.get(path).is_some_and(|plain| lines(plain).eq(lines(bytes)));
            if overwrite != Overwrite::Nothing || !is_plain || typed.contains(&script_name::key(path)) {
                update.copies.insert(path.clone(), bytes.clone());
            } else if !(path.starts_with("scripts/") && path.ends_with(".prose")) {
                update.previous.insert(path.clone(), bytes.clone());
            }
        }
        Ok(update)
    }

    /// In an order that leaves no file missing if it is cut short, since the next push would take that for a deletion.
    fn apply(mut self, disk: &Disk) -> anyhow::Result<()> {
        disk.keep_replaced(self.copies)?;
        disk.keep_previous(self.previous)?;
        let manifest = self.written.extract_if(.., |path, _| path.eq_ignore_ascii_case(MANIFEST)).collect();
        self.renamed.iter().try_for_each(|(from, to)| disk.rename(from, to))?;
        disk.write(&self.written)?;
        disk.write(&manifest)?;
        self.removed.iter().try_for_each(|path| disk.remove(path))
    }
}

fn lines(file: &[u8]) -> impl Iterator<Item = &[u8]> {
    file.trim_ascii_end().split(|byte| *byte == b'\n').map(<[u8]>::trim_ascii_end)
}

/// The key of the path that a file would be written to. A registry file need not be named after its category.
fn place_of(path: &str, bytes: &[u8]) -> String {
    let key = script_name::key(path);
    let category = key.starts_with("blocks/").then(|| Category::parse(&decode(bytes).ok()?).ok()).flatten();
    category.map_or(key, |category| script_name::key(&format!("blocks/{}.json", category.id)))
}

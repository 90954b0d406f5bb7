//! What every change must keep to: names that differ, the service's limits, and an assignment's palette.

use std::collections::{HashMap, HashSet};
use std::mem::discriminant;

use prose_lang::limits::MAX_NAME_LENGTH;
use prose_lang::script_name;
use sqlx::{AnyConnection, AnyExecutor};

use super::catalog::name_key;
use super::{File, Item, Patch};
use crate::platform::error::{Error, Result};
use crate::platform::http::numbered;
use crate::platform::ids::ProjectId;
use crate::platform::limits::*;

/// The project is locked.
pub(super) async fn enforce(patch: &Patch, connection: &mut AnyConnection) -> Result<()> {
    if patch.files.is_empty() {
        return Ok(());
    }
    let (project, version) = (&patch.base.project, patch.base.version);
    let newer = sqlx::query("SELECT 1 FROM files WHERE project_id = $1 AND version > $2 LIMIT 1");
    if newer.bind(project).bind(version).fetch_optional(&mut *connection).await?.is_some() {
        return Err(Error::Conflict("Someone changed the project at the same moment. Try again.".to_owned()));
    }
    if patch.files.iter().any(|(item, file)| evades_palette(item, file.as_ref()))
        && is_fixed(connection, project).await?
    {
        return Err(Error::Forbidden(
            "This assignment is done with the blocks that your teacher chose.".to_owned(),
        ));
    }
    patch.check()
}

/// There are two ways round a palette: changing the blocks, and writing text in their place.
pub(super) fn evades_palette(item: &Item, new: Option<&File>) -> bool {
    matches!((item, new), (Item::Category(_), _) | (Item::Text(_), Some(_)))
}

/// Holds a project to the blocks that it has, as an assignment with a reduced palette does.
pub async fn set_fixed(connection: &mut AnyConnection, project: &ProjectId, is_fixed: bool) -> Result<()> {
    let query = sqlx::query("UPDATE projects SET fixed_blocks = $1 WHERE id = $2");
    query.bind(i64::from(is_fixed)).bind(project).execute(connection).await?;
    Ok(())
}

pub async fn is_fixed(database: impl AnyExecutor<'_>, project: &ProjectId) -> Result<bool> {
    let query = sqlx::query("SELECT 1 FROM projects WHERE id = $1 AND fixed_blocks = 1");
    Ok(query.bind(project).fetch_optional(database).await?.is_some())
}

impl Patch {
    /// Refuses the names and the sizes that no project may have.
    pub fn check(&self) -> Result<()> {
        let mut counted = HashSet::new();
        for (item, file) in self.files.iter().filter_map(|(item, file)| Some((item, file.as_ref()?))) {
            check_file(item, file)?;
            if counted.insert(discriminant(item)) {
                check_room(item, self.files_like(item))?;
            }
        }
        let Some((_, holder)) = self.clashes().into_iter().next() else { return Ok(()) };
        let name = self.file(&holder).map_or("", |file| &file.name);
        Err(Error::Conflict(match holder {
            Item::Script(_) => format!("The project already has a script called “{name}”."),
            Item::Category(_) => format!("The project already has a category “{name}”."),
            _ => format!("The project already has a file called “{name}”."),
        }))
    }

    /// A script whose name is taken gets a number after it. Any other file replaces the one that has its name.
    pub fn settle_names(&mut self) {
        for (newcomer, holder) in self.clashes() {
            let Some(file) = self.file(&newcomer).filter(|_| newcomer.script().is_some()) else {
                self.remove(holder);
                continue;
            };
            let taken: HashSet<_> =
                self.files_like(&newcomer).map(|file| script_name::key(&file.name)).collect();
            let name = numbered(&file.name, MAX_NAME_LENGTH, |name| !taken.contains(&script_name::key(name)));
            self.rename(newcomer, &name);
        }
    }

    /// Each file that wants a name, with the one that has it.
    fn clashes(&self) -> Vec<(Item, Item)> {
        let key_of = |item: &Item| Some(name_key(item, &self.file(item)?.name));
        let (mut claimed, mut clashes) = (HashMap::new(), Vec::new());
        for (item, key) in self.files.keys().filter_map(|item| Some((item, key_of(item)?))) {
            let keeper =
                self.base.catalog.holder_of(&key).filter(|holder| key_of(holder).as_ref() == Some(&key));
            let holder = keeper.unwrap_or_else(|| *claimed.entry(key).or_insert(item));
            clashes.extend((holder != item).then(|| (item.clone(), holder.clone())));
        }
        clashes
    }
}

fn check_file(item: &Item, file: &File) -> Result<()> {
    let (path, limit) = match item {
        Item::Script(_) => return script_name::check(&file.name).map_err(Error::Invalid),
        Item::Upload(_, id) => return script_name::check(id).map_err(Error::Invalid),
        Item::Category(id) => (format!("blocks/{id}.json"), MAX_REGISTRY_FILE_BYTES),
        Item::Text(name) => (format!("text/{name}"), MAX_TEXT_FILE_BYTES),
        _ => (file.name.clone(), MAX_REGISTRY_FILE_BYTES),
    };
    match file.bytes as usize > limit {
        true => Err(Error::OverLimit(format!("{path} is over its limit of {} MiB.", limit >> 20))),
        false => Ok(()),
    }
}

/// `files` are all those of the item's kind.
fn check_room<'a>(item: &Item, files: impl Iterator<Item = &'a File>) -> Result<()> {
    let (count, bytes) = files.fold((0, 0), |(count, bytes), file| (count + 1, bytes + file.bytes as usize));
    Err(Error::OverLimit(match item {
        Item::Script(_) if count > MAX_SCRIPTS => {
            format!("A project can have {MAX_SCRIPTS} scripts at most.")
        }
        Item::Text(_) if count > MAX_SCRIPTS => {
            format!("A project can have {MAX_SCRIPTS} hand-written files at most.")
        }
        Item::Category(_) if count > MAX_CATEGORIES => {
            format!("A project can have {MAX_CATEGORIES} categories at most.")
        }
        Item::Upload(..) if count > MAX_UPLOADS || bytes > MAX_UPLOADS_BYTES => {
            format!("A project can have {MAX_UPLOADS} uploads, of {} MiB in all.", MAX_UPLOADS_BYTES >> 20)
        }
        _ => return Ok(()),
    }))
}

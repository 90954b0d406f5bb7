//! Makes a stored project what a `Project` value says. All is checked, and the slow work done, before any write.

use std::collections::HashMap;

use prose_lang::layout::Layout;
use prose_lang::{BlockScript, Project, Script, script_name};
use sqlx::AnyConnection;

use super::read::Stored;
use super::{Action, Difference};
use crate::platform::blocking;
use crate::platform::error::{Error, Result};
use crate::platform::http::clean_name;
use crate::platform::ids::{ProjectId, ScriptId, UserId};
use crate::platform::limits::*;
use crate::play::uploads;
use crate::projects::{self, registry};
use crate::scripts::{TextFile, catalog};
use crate::settings::{self, host, layout};
use crate::standard;
use crate::sync::Seed;

/// A project that has been checked and is ready to be stored, as often as it is wanted.
pub struct NewProject(Plan);

impl NewProject {
    /// This takes time, so call it before beginning a transaction.
    pub fn of(project: Project) -> Result<Self> {
        let empty = Stored { project: standard::project(), ..Stored::default() };
        blocking(|| Plan::new(empty, project, &[], None)).map(Self)
    }

    pub async fn create(
        &self,
        connection: &mut AnyConnection,
        owner: &UserId,
        name: &str,
    ) -> Result<ProjectId> {
        let project = settings::create(connection, owner, name, &self.0.new.data).await?;
        let scenes = self.0.write(connection, &project).await?;
        layout::seed(connection, &project, &scenes).await?;
        Ok(project)
    }
}

pub struct Plan {
    pub old: Stored,
    pub new: Project,
    /// For each of the new project's scripts.
    origins: Vec<Origin>,
    /// Each with its index among the old project's scripts.
    removed: Vec<(ScriptId, usize)>,
}

enum Origin {
    New(Seed),
    Old(ScriptId, usize),
}

impl Plan {
    /// A script that `differences` has as renamed keeps its id, and so its history and its open editors.
    /// `author` is that of the scripts that it adds.
    pub fn new(
        old: Stored,
        new: Project,
        differences: &[Difference],
        author: Option<&UserId>,
    ) -> Result<Self> {
        check(&new)?;
        let key_of =
            |path: &str| Some(script_name::key(path.strip_prefix("scripts/")?.strip_suffix(".json")?));
        let renames = differences.iter().filter(|difference| difference.action == Action::Renamed);
        let old_keys: HashMap<_, _> =
            renames.filter_map(|rename| key_of(&rename.item).zip(key_of(rename.from.as_ref()?))).collect();
        let mut unclaimed: HashMap<_, _> =
            old.project.scripts.iter().map(|script| script_name::key(&script.name)).zip(0..).collect();
        let mut origins = Vec::new();
        for script in &new.scripts {
            let key = script_name::key(&script.name);
            origins.push(match unclaimed.remove_entry(old_keys.get(&key).unwrap_or(&key)) {
                None => Origin::New(Seed::of(&script.script, author).map_err(too_large(&script.name))?),
                Some((key, index)) => Origin::Old(old.ids[&key].clone(), index),
            });
        }
        let removed = unclaimed.into_iter().map(|(key, index)| (old.ids[&key].clone(), index)).collect();
        Ok(Self { old, new, origins, removed })
    }

    /// Each script that is changed in place, with its old tree and its new self. `write` leaves these out.
    pub fn edited(&self) -> impl Iterator<Item = (&ScriptId, &Script, &BlockScript)> {
        let kept = self.origins.iter().zip(&self.new.scripts).filter_map(|(origin, new)| match origin {
            Origin::Old(id, index) => Some((id, &self.old.project.scripts[*index].script, new)),
            Origin::New(_) => None,
        });
        kept.filter(|(_, old, new)| **old != new.script)
    }

    pub fn removed(&self) -> impl Iterator<Item = (&ScriptId, &Script)> {
        self.removed.iter().map(|(id, index)| (id, &self.old.project.scripts[*index].script))
    }

    pub fn changes_blocks(&self) -> bool {
        let (old, new) = (&self.old.project.categories, &self.new.categories);
        old.len() != new.len() || old.iter().zip(new).any(|(old, new)| !same_text(&old.text, &new.text))
    }

    /// All but the project's name and its scenes, which it returns with their scripts' ids. The project must be locked.
    pub async fn write(&self, connection: &mut AnyConnection, project: &ProjectId) -> Result<Layout> {
        let (old, new) = (&self.old.project, &self.new);
        let [old_host, new_host] = [old, new].map(|it| it.host.as_ref().map(|host| host.text.as_str()));
        let changes_host = !same_text(old_host.unwrap_or(""), new_host.unwrap_or(""));
        if old.data != new.data || changes_host || self.changes_blocks() {
            projects::revise(connection, project).await?;
            settings::lists::set(connection, project, &new.data).await?;
        }
        if changes_host {
            host::set(connection, project, new_host).await?;
        }
        if self.changes_blocks() {
            self.write_blocks(connection, project).await?;
        }
        for name in old.texts.keys().filter(|name| !new.texts.contains_key(*name)) {
            TextFile::remove(connection, project, name).await?;
        }
        for (name, text) in new.texts.iter().filter(|(name, text)| old.texts.get(*name) != Some(text)) {
            TextFile::new(name, text)?.write(connection, project).await?;
        }
        uploads::replace(connection, project, &old.uploads, &new.uploads).await?;
        // A scene that still has the old name of a renamed script keeps that script.
        let mut ids = self.old.ids.clone();
        let names = new.scripts.iter().map(|script| script_name::key(&script.name));
        ids.extend(names.zip(self.write_scripts(connection, project).await?));
        Ok(layout::by_id(&new.layout, &ids))
    }

    async fn write_blocks(&self, connection: &mut AnyConnection, project: &ProjectId) -> Result<()> {
        let mut old: HashMap<_, _> =
            self.old.project.categories.iter().map(|it| (&it.value.id, &it.text)).collect();
        for category in &self.new.categories {
            if !old.remove(&category.value.id).is_some_and(|old| same_text(old, &category.text)) {
                registry::put(connection, project, &category.value.id, &category.text).await?;
            }
        }
        for category in old.into_keys() {
            registry::remove(connection, project, category).await?;
        }
        let order: Vec<_> = self.new.categories.iter().map(|category| category.value.id.as_str()).collect();
        registry::set_order(connection, project, &order).await
    }

    async fn write_scripts(
        &self,
        connection: &mut AnyConnection,
        project: &ProjectId,
    ) -> Result<Vec<ScriptId>> {
        for (script, _) in &self.removed {
            catalog::delete(&mut *connection, script).await?;
        }
        let (mut order, mut has_moved) = (Vec::new(), false);
        for (at, (origin, script)) in self.origins.iter().zip(&self.new.scripts).enumerate() {
            order.push(match origin {
                Origin::New(seed) => catalog::append(connection, project, &script.name, seed).await?,
                Origin::Old(id, index) => {
                    has_moved |= *index != at;
                    if self.old.project.scripts[*index].name != script.name {
                        catalog::give_name(connection, project, id, &script.name).await?;
                    }
                    id.clone()
                }
            });
        }
        if has_moved {
            catalog::set_order(connection, project, &order).await?;
        }
        Ok(order)
    }
}

pub fn too_large(script: &str) -> impl Fn(Error) -> Error {
    move |error| Error::OverLimit(format!("scripts/{script}.json: {error}"))
}

/// Whatever their line endings.
fn same_text(a: &str, b: &str) -> bool {
    a.lines().eq(b.lines()) && a.ends_with('\n') == b.ends_with('\n')
}

/// The server's own limits, which a folder knows nothing of.
fn check(project: &Project) -> Result<()> {
    let counts = [
        (project.scripts.len(), MAX_SCRIPTS, "scripts"),
        (project.texts.len(), MAX_SCRIPTS, "hand-written files"),
        (project.categories.len(), MAX_CATEGORIES, "categories"),
    ];
    if let Some((_, limit, what)) = counts.into_iter().find(|(count, limit, _)| count > limit) {
        return Err(Error::OverLimit(format!("A project can have {limit} {what} at most.")));
    }
    let blocks = project.categories.iter().map(|it| (format!("blocks/{}.json", it.value.id), &it.text));
    let host = project.host.iter().map(|host| ("host.json".to_owned(), &host.text));
    let texts =
        project.texts.iter().map(|(name, text)| ((format!("text/{name}"), text), MAX_TEXT_FILE_BYTES));
    let mut files = blocks.chain(host).map(|file| (file, MAX_REGISTRY_FILE_BYTES)).chain(texts);
    if let Some(((path, _), limit)) = files.find(|((_, text), limit)| text.len() > *limit) {
        return Err(Error::OverLimit(format!("{path} is over its limit of {} MiB.", limit >> 20)));
    }
    layout::check(&project.layout, &project.data)?;
    uploads::check_room(
        project.uploads.len(),
        project.uploads.values().map(|upload| upload.bytes.len()).sum(),
    )?;
    let invalid = |place| move |error| Error::Invalid(format!("{place}: {error}"));
    project.name.as_deref().map(clean_name).transpose().map_err(invalid("the name in project.json"))?;
    settings::lists::check(&project.data).map_err(invalid("project.json"))
}

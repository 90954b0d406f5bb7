//! Carries a folder's changes into a stored project, as one patch.

use std::collections::HashMap;

use prose_lang::layout::Layout;
use prose_lang::{Flat, Project, ProjectData, script_name};

use super::{Action, Base, Difference, Direction, Overwrite, merge};
use crate::build::Build;
use crate::platform::blocking;
use crate::platform::error::{Error, Result};
use crate::platform::http::clean_name;
use crate::platform::ids::ScriptId;
use crate::versions::{Item, Patch, ProjectDocument};

pub struct Import {
    pub folder: Project,
    pub base: Option<Base>,
    pub overwrite: Overwrite,
    pub may_rename: bool,
}

impl Import {
    /// Fills an empty patch, and gives what it changes in the folder's terms. `build` has the server's `.prose` files.
    pub async fn plan(self, patch: &mut Patch, build: &Build) -> Result<Vec<Difference>> {
        // With a base, only values that the folder's author has seen are replaced, unless the push is forced.
        patch.is_wholesale = self.base.is_none() || self.overwrite != Overwrite::Nothing;
        let old = super::read::read(&patch.base, build).await?;
        let merged = blocking(|| merge(Direction::Push, &self.folder, &old, self.base, self.overwrite))?;
        let (mut new, differences) = (merged.project, merged.differences);
        if differences.is_empty() {
            return Ok(differences);
        }
        if let Some(name) = new.name.as_deref().filter(|_| new.name != old.name) {
            if !self.may_rename {
                return Err(Error::Forbidden(
                    "Only an owner can change the name in project.json.".to_owned(),
                ));
            }
            let name = clean_name(name)
                .map_err(|error| Error::Invalid(format!("the name in project.json: {error}")))?;
            patch.rename(Item::Name, name);
        }
        enlist(&mut new, &self.folder.data);
        blocking(|| ProjectDocument::check(&new.data, &new.layout))?;
        let ids = plan_scripts(patch, &old, &new, &differences).await?;
        plan_document(patch, &new, &ids, self.overwrite).await?;
        blocking(|| plan_files(patch, old, new));
        patch.check()?;
        Ok(differences)
    }
}

/// A scene's file can win a conflict in which its entry has no part. It then gets the entry that the folder has.
fn enlist(Project { data, layout, .. }: &mut Project, folder: &ProjectData) {
    let Layout { scenes, prefabs } = layout.clone().listed_in(data);
    let is_lost = |id: &String| layout.scenes.contains_key(id) && !scenes.contains_key(id);
    data.scenes.extend(folder.scenes.iter().filter(|entry| is_lost(&entry.id)).cloned());
    let is_lost = |id: &String| layout.prefabs.contains_key(id) && !prefabs.contains_key(id);
    data.prefabs.extend(folder.prefabs.iter().filter(|entry| is_lost(&entry.id)).cloned());
}

/// Gives the id of each new script. One that is renamed keeps its id, and so its history and its open editors.
async fn plan_scripts(
    patch: &mut Patch,
    old: &Project,
    new: &Project,
    differences: &[Difference],
) -> Result<Vec<ScriptId>> {
    let key_of = |path: &str| Some(script_name::key(path.strip_prefix("scripts/")?.strip_suffix(".json")?));
    let renames = differences.iter().filter(|difference| difference.action == Action::Renamed);
    let old_keys: HashMap<_, _> =
        renames.filter_map(|it| key_of(&it.item).zip(key_of(it.from.as_ref()?))).collect();
    let base = patch.base.clone();
    let stored = base.catalog.scripts().into_iter().zip(&old.scripts);
    let mut unclaimed: HashMap<_, _> =
        stored.map(|((id, _), old)| (script_name::key(&old.name), (id.clone(), old))).collect();
    // One with the name of a deleted script is that script again, so objects that had it find it.
    let mut removed: Vec<_> = base.catalog.removed().collect();
    removed.sort_by_key(|row| row.version);
    let removed: HashMap<_, _> = removed
        .into_iter()
        .filter_map(|row| Some((script_name::key(&row.file.name), (row.item.script()?, &row.file))))
        .collect();
    let mut ids = Vec::new();
    for script in &new.scripts {
        let key = script_name::key(&script.name);
        let too_large = |error| match error {
            Error::OverLimit(why) => Error::OverLimit(format!("scripts/{}.json: {why}", script.name)),
            other => other,
        };
        let (id, old) = match (unclaimed.remove(old_keys.get(&key).unwrap_or(&key)), removed.get(&key)) {
            (Some((id, old)), _) => (id, Some(&old.script)),
            (None, Some(&(id, file))) => {
                patch.set(Item::Script(id.clone()), Some(file.clone()));
                (id.clone(), None)
            }
            (None, None) => {
                ids.push(patch.add_script(&script.name, &script.script).map_err(too_large)?);
                continue;
            }
        };
        patch.rename(Item::Script(id.clone()), &script.name);
        if old != Some(&script.script) {
            patch.edit_script(&id, &script.script).await.map_err(too_large)?;
        }
        ids.push(id);
    }
    unclaimed.into_values().for_each(|(id, _)| patch.remove(Item::Script(id)));
    patch.arrange(&ids.iter().cloned().map(Item::Script).collect::<Vec<_>>());
    Ok(ids)
}

async fn plan_document(
    patch: &mut Patch,
    new: &Project,
    ids: &[ScriptId],
    overwrite: Overwrite,
) -> Result<()> {
    let base = patch.base.clone();
    let stored = base.catalog.scripts().into_iter().map(|(id, file)| (&*file.name, id));
    // A scene that still has the old name of a renamed script keeps that script.
    let names = stored.chain(new.scripts.iter().map(|script| &*script.name).zip(ids));
    let wanted = ProjectDocument::layout_by_id(&new.layout, names);
    // A folder does not show an object's deleted script, which stays for when it comes back.
    let stays = |key: &str| {
        let item = Item::Script(key.into());
        overwrite != Overwrite::Everything && base.catalog.is_removed(&item) && patch.file(&item).is_none()
    };
    let old = base.document().await?;
    let shown = old.layout.clone().with_scripts(|key| (!stays(key)).then(|| key.to_owned()));
    if (&old.data, &shown) == (&new.data, &wanted) {
        return Ok(());
    }
    let plan = |flat: &Flat| {
        // What a deleted scene or prefab has left in the document must not show in a new one with its id.
        let mut known = flat.layout();
        known.scenes.extend(shown.scenes);
        known.prefabs.extend(shown.prefabs);
        Ok([flat.list_edits(&new.data), flat.layout_edits(&known.listed_in(&new.data), &wanted)].concat())
    };
    patch.edit_document(plan).await
}

fn plan_files(patch: &mut Patch, old: Project, mut new: Project) {
    for category in &mut new.categories {
        let same = old
            .categories
            .iter()
            .find(|old| old.value.id == category.value.id && same_text(&old.text, &category.text));
        same.into_iter().for_each(|old| category.clone_from(old));
    }
    patch.set_categories(new.categories);
    match (old.host, new.host) {
        (Some(old), Some(new)) if same_text(&old.text, &new.text) => {}
        (_, Some(new)) => drop(patch.put_host(new.text)),
        (_, None) => patch.remove(Item::Host),
    }
    old.texts
        .keys()
        .filter(|name| !new.texts.contains_key(*name))
        .for_each(|name| patch.remove(Item::Text(name.clone())));
    for (name, text) in new.texts.into_iter().filter(|(name, text)| old.texts.get(name) != Some(text)) {
        patch.put_text(&name, text);
    }
    for (kind, id) in old.uploads.keys().filter(|key| !new.uploads.contains_key(*key)) {
        patch.remove(Item::Upload(*kind, id.clone()));
    }
    for ((kind, id), upload) in
        new.uploads.into_iter().filter(|(key, upload)| old.uploads.get(key) != Some(upload))
    {
        patch.put_upload(kind, &id, upload);
    }
}

/// Whatever their line endings.
fn same_text(a: &str, b: &str) -> bool {
    a.lines().eq(b.lines()) && a.ends_with('\n') == b.ends_with('\n')
}

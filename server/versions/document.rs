//! What a project's own document holds: its lists, scenes and prefabs.
//!
//! There, an object has its block scripts by id, so that renaming one changes nothing. A folder has them by name.

use std::collections::{HashMap, HashSet};

use prose_lang::layout::{Layout, Scene, SceneObject};
use prose_lang::limits::{MAX_LIST_ENTRIES, MAX_TEXT_BYTES};
use prose_lang::{Edit, Flat, List, ListEntry, ProjectData, script_name};
use prose_stage::limits::MAX_OBJECTS;

use super::Item;
use super::catalog::Catalog;
use crate::platform::error::{Error, Result};
use crate::platform::http::clean_name;
use crate::platform::ids::ScriptId;
use crate::sync::is_value_key;

#[derive(Clone, Default)]
pub struct ProjectDocument {
    pub data: ProjectData,
    /// The entries that can be brought back.
    pub deleted: ProjectData,
    /// Of the scenes and prefabs in `data`.
    pub layout: Layout,
    /// By list and id, deleted entries included.
    names: HashMap<List, HashMap<String, String>>,
}

impl ProjectDocument {
    pub fn of(flat: &Flat) -> Self {
        let (data, deleted) = (flat.lists(), flat.deleted_entries());
        let names = List::ALL.map(|list| {
            let entries = deleted.list(list).into_iter().chain(data.list(list));
            (list, entries.map(|entry| (entry.id, entry.name)).collect())
        });
        let layout = flat.layout().listed_in(&data);
        Self { layout, data, deleted, names: names.into() }
    }

    /// Whether or not the entry has been deleted.
    pub fn name_of(&self, list: List, id: &str) -> Option<&str> {
        self.names.get(&list)?.get(id).map(String::as_str)
    }

    pub fn entry(&self, list: List, id: &str) -> Option<ListEntry> {
        self.data.list(list).into_iter().find(|entry| entry.id == id)
    }

    /// What an entry holds. A prefab is taken as a scene with one object, and the other lists hold nothing.
    pub fn scene(&self, list: List, id: &str) -> Scene {
        let mut scene = Scene::default();
        match list {
            List::Scenes => scene = self.layout.scenes.get(id).cloned().unwrap_or_default(),
            List::Prefabs => {
                let prefab = self.layout.prefabs.get(id).cloned().unwrap_or_default();
                scene.objects.push(SceneObject { uid: format!("prefab|{id}"), ..prefab });
            }
            _ => {}
        }
        scene
    }

    /// As a folder has it, without the scripts that are deleted.
    pub fn layout_by_name(&self, catalog: &Catalog) -> Layout {
        self.layout.clone().with_scripts(|key| {
            let item = Item::Script(key.into());
            catalog.row(&item).map_or(Some(key.to_owned()), |_| Some(catalog.get(&item)?.name.clone()))
        })
    }

    /// `scripts` has each name with its id. Of two with one name, the later counts.
    pub fn layout_by_id<'a>(
        layout: &Layout,
        scripts: impl Iterator<Item = (&'a str, &'a ScriptId)>,
    ) -> Layout {
        let ids: HashMap<_, _> = scripts.map(|(name, id)| (script_name::key(name), id)).collect();
        layout.clone().with_scripts(|name| {
            Some(ids.get(&script_name::key(name)).map_or(name, |id| id.as_ref()).to_owned())
        })
    }

    /// Refuses the parts of a folder that the document could not hold, or would not show.
    pub fn check(data: &ProjectData, layout: &Layout) -> Result<()> {
        List::ALL.into_iter().try_for_each(|list| check_list(list, &data.list(list)))?;
        check_sizes(layout)?;
        let listed = layout.clone().listed_in(data);
        let scenes = layout.scenes.keys().filter(|id| !listed.scenes.contains_key(*id));
        let prefabs = layout.prefabs.keys().filter(|id| !listed.prefabs.contains_key(*id));
        let scenes = scenes.map(|id| (format!("scenes/{id}.json"), id, "scenes"));
        match scenes.chain(prefabs.map(|id| ("prefabs.json".to_owned(), id, "prefabs"))).next() {
            Some((file, id, list)) => Err(Error::Invalid(format!(
                "{file}: “{id}” is not among the {list} in project.json. Add it there."
            ))),
            None => Ok(()),
        }
    }
}

fn check_list(list: List, entries: &[ListEntry]) -> Result<()> {
    let (mut ids, list_name) = (HashSet::new(), list.as_str());
    let refusal = |why: String| Error::Invalid(format!("project.json: {why}"));
    for ListEntry { id, name, kind } in entries {
        list.check_id(id).map_err(refusal)?;
        let names = std::iter::once(name).chain(kind).try_for_each(|name| clean_name(name).map(drop));
        names.map_err(|error| refusal(format!("“{id}” in {list_name}: {error}")))?;
        if !ids.insert(list.id_key(id)) {
            return Err(refusal(format!("“{id}” is in {list_name} twice.")));
        }
    }
    match entries.len() > MAX_LIST_ENTRIES {
        true => Err(refusal(format!("A list can have {MAX_LIST_ENTRIES} entries at most."))),
        false => Ok(()),
    }
}

fn check_sizes(layout: &Layout) -> Result<()> {
    if let Some(id) = layout.prefabs.keys().find(|id| id.contains('|')) {
        return Err(Error::Invalid(format!("prefabs.json: the id “{id}” cannot have a | in it.")));
    }
    if let Some((id, _)) = layout.scenes.iter().find(|(_, scene)| scene.objects.len() > MAX_OBJECTS) {
        return Err(Error::OverLimit(format!(
            "scenes/{id}.json: a scene can have {MAX_OBJECTS} objects at most."
        )));
    }
    for edit in Flat::default().layout_edits(&Layout::default(), layout) {
        if let Edit::SetValue { key, value } = edit
            && (!is_value_key(&key) || value.as_text().is_some_and(|text| text.len() > MAX_TEXT_BYTES))
        {
            let start: String = key.chars().take(40).collect();
            return Err(Error::OverLimit(format!(
                "A key or a text in the scenes or prefabs is too long: {start}"
            )));
        }
    }
    Ok(())
}

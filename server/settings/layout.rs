//! A project's scenes and prefabs are one shared document, which has the project's own id.
//!
//! There, an object has its block scripts by id, so that renaming one changes nothing. A folder has them by name.

use std::collections::HashMap;

use prose_lang::layout::Layout;
use prose_lang::limits::MAX_TEXT_BYTES;
use prose_lang::{Edit, Files, Flat, Project, ProjectData, script_name};
use prose_stage::limits::MAX_OBJECTS;
use sqlx::AnyConnection;

use super::earlier_layout;
use crate::app::App;
use crate::platform::blocking;
use crate::platform::error::{Error, Result};
use crate::platform::ids::{ProjectId, ScriptId};
use crate::platform::store::Store;
use crate::projects::Inputs;
use crate::scripts;
use crate::sync::{Seed, is_value_key};

/// Rises with each saved edit.
pub async fn position(store: &Store, project: &ProjectId) -> Result<i64> {
    let query = sqlx::query_scalar("SELECT COALESCE(MAX(position), 0) FROM script_log WHERE script_id = $1");
    Ok(query.bind(project).fetch_one(&store.read).await?)
}

/// Without the prefabs and scenes that were deleted.
pub async fn read(app: &App, project: &ProjectId, data: &ProjectData) -> Result<Layout> {
    Ok(read_with_deleted(app, project).await?.listed_in(data))
}

async fn read_with_deleted(app: &App, project: &ProjectId) -> Result<Layout> {
    let (flat, _) = app.rooms.open(project, &project.stage()).await?.committed_state().await?;
    Ok(blocking(|| flat.layout()))
}

/// As a folder has it, without the scripts that were deleted.
pub async fn read_by_name(app: &App, project: &ProjectId, data: &ProjectData) -> Result<Layout> {
    let scripts = scripts::list_with_deleted(&app.store, project).await?.into_iter();
    let names: HashMap<_, _> =
        scripts.map(|it| (it.id.to_string(), it.deleted_at.is_none().then_some(it.name))).collect();
    let layout = read(app, project, data).await?;
    Ok(layout.with_scripts(|key| names.get(key).map_or(Some(key.to_owned()), Clone::clone)))
}

/// `ids` are by the keys of the scripts' names.
pub fn by_id(layout: &Layout, ids: &HashMap<String, ScriptId>) -> Layout {
    layout.clone().with_scripts(|name| {
        Some(ids.get(&script_name::key(name)).map_or(name.to_owned(), ScriptId::to_string))
    })
}

/// The scenes and prefabs that do not show, because the project's lists lack them.
pub fn unlisted(mut layout: Layout, data: &ProjectData) -> Layout {
    data.scenes.iter().for_each(|entry| drop(layout.scenes.remove(&entry.id)));
    data.prefabs.iter().for_each(|entry| drop(layout.prefabs.remove(&entry.id)));
    layout
}

/// Gives each unlisted scene and prefab the entry that `other` has for it, if any.
pub fn enlist(project: &mut Project, other: &ProjectData) {
    let Layout { scenes, prefabs } = unlisted(project.layout.clone(), &project.data);
    project.data.scenes.extend(other.scenes.iter().filter(|entry| scenes.contains_key(&entry.id)).cloned());
    project
        .data
        .prefabs
        .extend(other.prefabs.iter().filter(|entry| prefabs.contains_key(&entry.id)).cloned());
}

/// The ids for which the document has something, deleted ones included. Only scenes and prefabs have any.
pub async fn ids_in_use(app: &App, project: &ProjectId, list: &str) -> Result<Vec<String>> {
    Ok(match list {
        "scenes" => read_with_deleted(app, project).await?.scenes.into_keys().collect(),
        "prefabs" => read_with_deleted(app, project).await?.prefabs.into_keys().collect(),
        _ => Vec::new(),
    })
}

/// The earlier file to keep when an entry is deleted, if it stands for anything.
pub async fn file_of(app: &App, project: &ProjectId, list: &str, id: &str) -> Result<Files> {
    if !["scenes", "prefabs"].contains(&list) {
        return Ok(Files::new());
    }
    let Inputs { data, .. } = Inputs::read(&app.store, project).await?;
    let layout = read_by_name(app, project, &data).await?;
    let mut files = blocking(|| earlier_layout::replaced(&layout, &data, &Layout::default()))?;
    Ok(files.remove_entry(&format!("{list}/{id}")).into_iter().collect())
}

/// Refuses what the shared document could not hold, or would not show. A folder has no such limits.
pub fn check(layout: &Layout, data: &ProjectData) -> Result<()> {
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
    let Layout { scenes, prefabs } = unlisted(layout.clone(), data);
    let scenes = scenes.into_keys().map(|id| (format!("scenes/{id}.json"), id, "scenes"));
    match scenes.chain(prefabs.into_keys().map(|id| ("prefabs.json".to_owned(), id, "prefabs"))).next() {
        Some((file, id, list)) => Err(Error::Invalid(format!(
            "{file}: “{id}” is not among the {list} in project.json. Add it there."
        ))),
        None => Ok(()),
    }
}

/// Gives a project that was made in this transaction its first scenes.
pub async fn seed(connection: &mut AnyConnection, project: &ProjectId, layout: &Layout) -> Result<()> {
    let edits = Flat::default().layout_edits(&Layout::default(), layout);
    if !edits.is_empty() {
        blocking(|| Seed::of_edits(&edits))?.write(connection, project, &project.stage()).await?;
    }
    Ok(())
}

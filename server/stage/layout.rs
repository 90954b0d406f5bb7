//! A project's scenes and prefabs are one shared document, which has the project's own id.
//!
//! There, an object has its block scripts by id, so that renaming one changes nothing. A folder has them by name.

use std::collections::HashMap;

use prose_lang::layout::Layout;
use prose_lang::limits::MAX_TEXT_BYTES;
use prose_lang::{Edit, Flat, ProjectData, script_name};
use prose_stage::limits::MAX_OBJECTS;
use sqlx::AnyConnection;

use crate::app::{App, heavy};
use crate::error::{Error, Result};
use crate::ids::{ProjectId, ScriptId};
use crate::scripts;
use crate::store::Store;
use crate::sync::{Seed, is_value_key};

/// Rises with each saved edit.
pub async fn position(store: &Store, project: &ProjectId) -> Result<i64> {
    let query = sqlx::query_scalar("SELECT COALESCE(MAX(position), 0) FROM script_log WHERE script_id = $1");
    Ok(query.bind(project).fetch_one(&store.read).await?)
}

/// Without the prefabs and scenes that were deleted.
pub async fn read(app: &App, project: &ProjectId, data: &ProjectData) -> Result<Layout> {
    let (flat, _) = app.rooms.open(project, &project.stage()).await?.committed_state().await?;
    Ok(heavy(|| flat.layout().listed_in(data)))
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

/// Refuses what the shared document could not hold. A folder has no such limits.
pub fn check(layout: &Layout) -> Result<()> {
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

/// Gives a project that was made in this transaction its first scenes.
pub async fn seed(connection: &mut AnyConnection, project: &ProjectId, layout: &Layout) -> Result<()> {
    let edits = Flat::default().layout_edits(&Layout::default(), layout);
    if !edits.is_empty() {
        heavy(|| Seed::of_edits(&edits))?.write(connection, project, &project.stage()).await?;
    }
    Ok(())
}

//! What a project's dropdowns offer: variables, prefabs, sounds, music and the rest.

use std::collections::{BTreeMap, HashSet};

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use prose_lang::builtin::OBJECTS;
use prose_lang::limits::MAX_NAME_LENGTH;
use prose_lang::{Files, ProjectData, script_name};
use serde::{Deserialize, Serialize};
use sqlx::AnyConnection;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::{inputs_changed, layout};
use crate::api::Routes;
use crate::app::App;
use crate::platform::error::{Error, Result};
use crate::platform::http::{Input, Path, clean_name};
use crate::platform::ids::ProjectId;
use crate::platform::limits::MAX_LIST_ENTRIES;
use crate::projects::{Editor, earlier, revise};
use crate::realtime::Change;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(add_list_entry)).routes(routes!(put_list_entry, delete_list_entry))
}

/// The lists whose ids name files in a folder: always for a scene, and for the others once they have an upload.
const NAMING_FILES: [&str; 4] = ["scenes", "assets", "sounds", "music"];

#[derive(Deserialize, ToSchema)]
struct EntryForm {
    name: String,
    /// Only in `assets`, which needs it.
    kind: Option<String>,
    /// Moves it to the top of its list. A game starts in the first of its scenes.
    first: Option<bool>,
}

#[derive(Clone, Serialize, Deserialize, ToSchema)]
struct ListEntry {
    id: String,
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    kind: Option<String>,
}

/// Adds an entry to `variables`, `prefabs`, `sounds`, `music`, `objects`, `scenes` or `assets`. Its id is
/// made from its name, and stays when the name changes.
#[utoipa::path(
    post, path = "/projects/{project}/lists/{list}",
    request_body = EntryForm, responses((status = 201, body = ListEntry)),
)]
async fn add_list_entry(
    State(app): State<App>,
    _: Editor,
    Path((project, list)): Path<(ProjectId, String)>,
    Input(form): Input<EntryForm>,
) -> Result<(StatusCode, Json<ListEntry>)> {
    let in_use = layout::ids_in_use(&app, &project, &list).await?;
    let add =
        |entries: &mut Vec<_>| put(entries, &list, fresh_id(entries, &list, &form.name, &in_use), &form);
    let entry = change(&app, &project, &list, Files::new(), add).await?;
    Ok((StatusCode::CREATED, Json(entry)))
}

/// Renames an entry, or adds one with this id, which mends the scripts that still use it.
#[utoipa::path(
    put, path = "/projects/{project}/lists/{list}/{entry}",
    request_body = EntryForm, responses((status = 200, body = ListEntry)),
)]
async fn put_list_entry(
    State(app): State<App>,
    _: Editor,
    Path((project, list, id)): Path<(ProjectId, String, String)>,
    Input(form): Input<EntryForm>,
) -> Result<Json<ListEntry>> {
    check_id(&list, &id)?;
    change(&app, &project, &list, Files::new(), |entries| put(entries, &list, id, &form)).await.map(Json)
}

/// Deletes an entry. Scripts that use it keep its id, as an error, until it comes back. A scene or a prefab goes
/// to the earlier files.
#[utoipa::path(delete, path = "/projects/{project}/lists/{list}/{entry}", responses((status = 204)))]
async fn delete_list_entry(
    State(app): State<App>,
    _: Editor,
    Path((project, list, id)): Path<(ProjectId, String, String)>,
) -> Result<StatusCode> {
    let lost = layout::file_of(&app, &project, &list, &id).await?;
    change(&app, &project, &list, lost, |entries| {
        let index = entries.iter().position(|entry| entry.id == id);
        entries.remove(index.ok_or_else(|| Error::NotFound(format!("“{id}” in {list}")))?);
        Ok(StatusCode::NO_CONTENT)
    })
    .await
}

fn check_id(list: &str, id: &str) -> Result<()> {
    let refusal = |why: &str| Error::Invalid(format!("“{id}” cannot be an id.{why}"));
    // An ENTITY slot reads the names of the language's own objects as those.
    if !clean_name(id).is_ok_and(|clean| clean == id) || OBJECTS.contains(&id) {
        return Err(refusal(""));
    }
    if list == "scenes" { script_name::check(id).map_err(|why| refusal(&format!(" {why}"))) } else { Ok(()) }
}

/// The same for two ids that a list cannot both have.
fn id_key(list: &str, id: &str) -> String {
    if list == "scenes" { script_name::key(id) } else { id.to_owned() }
}

fn too_long() -> Error {
    Error::OverLimit(format!("A list can have {MAX_LIST_ENTRIES} entries at most."))
}

/// For lists that arrive whole.
pub fn check(data: &ProjectData) -> Result<()> {
    let lists: BTreeMap<String, Vec<ListEntry>> = serde_json::from_value(serde_json::to_value(data)?)?;
    for (list, entries) in &lists {
        let mut ids = HashSet::new();
        for ListEntry { id, name, kind } in entries {
            check_id(list, id)?;
            let names = std::iter::once(name).chain(kind).try_for_each(|name| clean_name(name).map(drop));
            names.map_err(|error| Error::Invalid(format!("“{id}” in {list}: {error}")))?;
            if !ids.insert(id_key(list, id)) {
                return Err(Error::Invalid(format!("“{id}” is in {list} twice.")));
            }
        }
        if entries.len() > MAX_LIST_ENTRIES {
            return Err(too_long());
        }
    }
    Ok(())
}

/// The lists have been checked, and the project is being revised.
pub async fn set(connection: &mut AnyConnection, project: &ProjectId, data: &impl Serialize) -> Result<()> {
    let query = sqlx::query("UPDATE projects SET data = $1 WHERE id = $2");
    query.bind(serde_json::to_string(data)?).bind(project).execute(connection).await?;
    Ok(())
}

fn put(entries: &mut Vec<ListEntry>, list: &str, id: String, form: &EntryForm) -> Result<ListEntry> {
    let name = clean_name(&form.name)?.to_owned();
    let index = entries.iter().position(|entry| entry.id == id);
    let kind = match (list, form.kind.as_ref().or(index.and_then(|index| entries[index].kind.as_ref()))) {
        ("assets", Some(kind)) => Some(clean_name(kind)?.to_owned()),
        ("assets", None) => {
            return Err(Error::Invalid("An asset needs a kind, such as “animation”.".to_owned()));
        }
        _ => None,
    };
    if entries.iter().any(|other| other.id != id && other.kind == kind && other.name == name) {
        return Err(Error::Conflict(format!("“{name}” is already in this list.")));
    }
    let key = id_key(list, &id);
    if let Some(twin) = entries.iter().find(|other| other.id != id && id_key(list, &other.id) == key) {
        return Err(Error::Conflict(format!("“{id}” and “{}” would be one file on some disks.", twin.id)));
    }
    let entry = ListEntry { id, name, kind };
    match index {
        Some(index) => entries[index] = entry.clone(),
        None if entries.len() < MAX_LIST_ENTRIES => entries.push(entry.clone()),
        None => return Err(too_long()),
    }
    if form.first == Some(true) {
        entries.sort_by_key(|other| other.id != entry.id);
    }
    Ok(entry)
}

/// Readable, because games and the Prose text use it: "High score" becomes `high_score`. It is none of `in_use`.
fn fresh_id(entries: &[ListEntry], list: &str, name: &str, in_use: &[String]) -> String {
    let name = name.to_lowercase();
    let words: Vec<&str> =
        name.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let longest = MAX_NAME_LENGTH - "_99999".len();
    let stem: String =
        if words.is_empty() { "entry".into() } else { words.join("_").chars().take(longest).collect() };
    let taken: HashSet<_> =
        entries.iter().map(|entry| &entry.id).chain(in_use).map(|id| script_name::key(id)).collect();
    let is_free = |id: &String| {
        !OBJECTS.contains(&id.as_str())
            && !taken.contains(&script_name::key(id))
            && (!NAMING_FILES.contains(&list) || script_name::check(id).is_ok())
    };
    // A few letters fold to signs that no file's name may start with, and then no number would help.
    let stem = if script_name::check(&format!("{stem}_2")).is_ok() { stem } else { "entry".into() };
    let numbered = (2..).map(|number| format!("{stem}_{number}"));
    std::iter::once(stem.clone()).chain(numbered).find(is_free).expect("the numbers never run out")
}

/// The id of the entry that has this name, which is added if there is none. It revises the project.
pub async fn find_or_add(
    connection: &mut AnyConnection,
    project: &ProjectId,
    list: &str,
    name: &str,
    kind: Option<&str>,
) -> Result<String> {
    let form = EntryForm { name: clean_name(name)?.to_owned(), kind: kind.map(str::to_owned), first: None };
    let find_or_add = |entries: &mut Vec<ListEntry>| {
        let known = entries.iter().find(|entry| entry.name == form.name && entry.kind == form.kind);
        let id = known.map_or_else(|| fresh_id(entries, list, name, &[]), |entry| entry.id.clone());
        Ok(put(entries, list, id, &form)?.id)
    };
    rewrite(connection, project, list, find_or_add).await
}

/// `lost` is what the change takes out of the project's folder.
async fn change<T>(
    app: &App,
    project: &ProjectId,
    list: &str,
    lost: Files,
    edit: impl FnOnce(&mut Vec<ListEntry>) -> Result<T>,
) -> Result<T> {
    let mut transaction = app.store.begin().await?;
    let result = rewrite(&mut transaction, project, list, edit).await?;
    earlier::keep(&mut transaction, project, lost).await?;
    transaction.commit().await?;
    inputs_changed(app, project, Change::Project);
    Ok(result)
}

async fn rewrite<T>(
    connection: &mut AnyConnection,
    project: &ProjectId,
    list: &str,
    edit: impl FnOnce(&mut Vec<ListEntry>) -> Result<T>,
) -> Result<T> {
    revise(connection, project).await?;
    let query = sqlx::query_scalar("SELECT data FROM projects WHERE id = $1");
    let data: String = query.bind(project).fetch_one(&mut *connection).await?;
    let mut lists: serde_json::Map<String, serde_json::Value> = serde_json::from_str(&data)?;
    let stored = lists.get_mut(list).ok_or_else(|| Error::NotFound(format!("list “{list}”")))?;
    let mut entries = serde_json::from_value(stored.take())?;
    let result = edit(&mut entries)?;
    *stored = serde_json::to_value(entries)?;
    set(connection, project, &lists).await?;
    Ok(result)
}

//! What a project's dropdowns offer: variables, prefabs, sounds, music and the rest.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use prose_lang::limits::MAX_LIST_ENTRIES;
use prose_lang::{Flat, List, ListEntry};
use serde::Deserialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::Routes;
use crate::accounts::Editor;
use crate::platform::error::{Error, Result};
use crate::platform::http::{Input, Path, clean_name};
use crate::platform::ids::ProjectId;
use crate::versions::{Patch, Versions};

pub fn routes() -> Routes {
    Routes::new().routes(routes!(add_list_entry)).routes(routes!(put_list_entry, delete_list_entry))
}

#[derive(Deserialize, ToSchema)]
struct EntryForm {
    name: String,
    /// Only in `assets`, which needs it.
    kind: Option<String>,
    /// Moves it to the top of its list. A game starts in the first of its scenes.
    first: Option<bool>,
}

/// One of a project's lists, while a request changes it.
pub struct Entries<'a> {
    list: List,
    pub all: Vec<ListEntry>,
    flat: &'a Flat,
}

impl Entries<'_> {
    pub async fn edit<T>(
        patch: &mut Patch,
        list: List,
        edit: impl FnOnce(&mut Entries) -> Result<T>,
    ) -> Result<T> {
        let mut outcome = None;
        let plan = |flat: &Flat| {
            let mut data = flat.lists();
            let mut entries = Entries { list, all: data.list(list), flat };
            outcome = Some(edit(&mut entries)?);
            data.set_list(list, entries.all);
            Ok(flat.list_edits(&data))
        };
        patch.edit_document(plan).await?;
        Ok(outcome.expect("the plan has run"))
    }

    /// It is none of `reserved`.
    pub fn fresh_id<'r>(
        &self,
        name: &str,
        kind: Option<&str>,
        reserved: impl Iterator<Item = &'r str>,
    ) -> String {
        let deleted = if self.list.keeps_deleted_ids() {
            self.flat.deleted_entries().list(self.list)
        } else {
            Vec::new()
        };
        let mut taken: Vec<&str> = self.all.iter().chain(&deleted).map(|entry| entry.id.as_str()).collect();
        reserved.for_each(|id| taken.push(id));
        self.list.fresh_id(name, kind, taken.into_iter())
    }

    /// Renames the entry with this id, or adds it.
    pub fn put(&mut self, id: String, name: &str, kind: Option<&str>) -> Result<ListEntry> {
        let (Self { list, all, .. }, name) = (self, clean_name(name)?.to_owned());
        let index = all.iter().position(|entry| entry.id == id);
        let kind = match (*list, kind.or(index.and_then(|index| all[index].kind.as_deref()))) {
            (List::Assets, Some(kind)) => Some(clean_name(kind)?.to_owned()),
            (List::Assets, None) => {
                return Err(Error::Invalid("An asset needs a kind, such as “animation”.".to_owned()));
            }
            _ => None,
        };
        let others = || all.iter().filter(|other| other.id != id);
        // People who worked apart may have given two entries one name, and either can keep it.
        let is_new_name = index.is_none_or(|index| (&all[index].name, &all[index].kind) != (&name, &kind));
        if is_new_name && others().any(|other| other.kind == kind && other.name == name) {
            return Err(Error::Conflict(format!("“{name}” is already in this list.")));
        }
        if let Some(twin) = others().find(|other| list.id_key(&other.id) == list.id_key(&id)) {
            return Err(Error::Conflict(format!(
                "“{id}” and “{}” would be one file on some disks.",
                twin.id
            )));
        }
        let entry = ListEntry { id, name, kind };
        match index {
            Some(index) => all[index] = entry.clone(),
            None if all.len() < MAX_LIST_ENTRIES => all.push(entry.clone()),
            None => {
                return Err(Error::OverLimit(format!("A list can have {MAX_LIST_ENTRIES} entries at most.")));
            }
        }
        Ok(entry)
    }

    fn take_form(&mut self, id: String, form: &EntryForm) -> Result<ListEntry> {
        let entry = self.put(id, &form.name, form.kind.as_deref())?;
        if form.first == Some(true) {
            self.all.sort_by_key(|other| other.id != entry.id);
        }
        Ok(entry)
    }
}

async fn change<T>(
    versions: &Versions,
    editor: &Editor,
    list: &str,
    edit: impl FnOnce(&mut Entries) -> Result<T>,
) -> Result<T> {
    let list = List::named(list).ok_or_else(|| Error::NotFound(format!("list “{list}”")))?;
    let mut change = versions.begin(editor).await?;
    let outcome = Entries::edit(&mut change, list, edit).await?;
    change.commit().await?;
    Ok(outcome)
}

/// Adds an entry to `variables`, `prefabs`, `sounds`, `music`, `objects`, `scenes` or `assets`. Its id is
/// made from its name, and stays when the name changes.
#[utoipa::path(
    post, path = "/projects/{project}/lists/{list}",
    request_body = EntryForm, responses((status = 201, body = ListEntry)),
)]
async fn add_list_entry(
    State(versions): State<Versions>,
    editor: Editor,
    Path((_, list)): Path<(ProjectId, String)>,
    Input(form): Input<EntryForm>,
) -> Result<(StatusCode, Json<ListEntry>)> {
    let add = |entries: &mut Entries| {
        entries.take_form(entries.fresh_id(&form.name, form.kind.as_deref(), std::iter::empty()), &form)
    };
    Ok((StatusCode::CREATED, Json(change(&versions, &editor, &list, add).await?)))
}

/// Renames an entry, or adds one with this id, which mends the scripts that still use it.
#[utoipa::path(
    put, path = "/projects/{project}/lists/{list}/{entry}",
    request_body = EntryForm, responses((status = 200, body = ListEntry)),
)]
async fn put_list_entry(
    State(versions): State<Versions>,
    editor: Editor,
    Path((_, list, id)): Path<(ProjectId, String, String)>,
    Input(form): Input<EntryForm>,
) -> Result<Json<ListEntry>> {
    let put = |entries: &mut Entries| {
        entries.list.check_id(&id).map_err(Error::Invalid)?;
        entries.take_form(id, &form)
    };
    change(&versions, &editor, &list, put).await.map(Json)
}

/// Deletes an entry. Scripts that use it keep its id, as an error, until it comes back.
#[utoipa::path(delete, path = "/projects/{project}/lists/{list}/{entry}", responses((status = 204)))]
async fn delete_list_entry(
    State(versions): State<Versions>,
    editor: Editor,
    Path((_, list, id)): Path<(ProjectId, String, String)>,
) -> Result<StatusCode> {
    let delete = |entries: &mut Entries| {
        let index = entries.all.iter().position(|entry| entry.id == id);
        entries.all.remove(index.ok_or_else(|| Error::NotFound(format!("“{id}” in {list}")))?);
        Ok(StatusCode::NO_CONTENT)
    };
    change(&versions, &editor, &list, delete).await
}

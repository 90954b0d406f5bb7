//! Creating, renaming, duplicating, ordering, deleting and restoring scripts.

use std::collections::HashSet;

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use prose_lang::Script;
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::Routes;
use crate::accounts::{Editor, Viewer};
use crate::build::Builds;
use crate::platform::error::{Error, Result};
use crate::platform::http::{Input, Name, Path};
use crate::platform::ids::{ProjectId, ScriptId};
use crate::versions::{Cause, Change, Item, Snapshot, Versions};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_scripts, create_script))
        .routes(routes!(order_scripts))
        .routes(routes!(rename_script, delete_script))
        .routes(routes!(duplicate_script))
        .routes(routes!(restore_script))
}

#[derive(Serialize, ToSchema)]
struct NamedScript {
    id: ScriptId,
    name: String,
}

#[derive(Serialize, ToSchema)]
pub struct ScriptEntry {
    id: ScriptId,
    name: String,
    /// How many its last compile found.
    errors: i64,
    #[schema(required)]
    deleted_at: Option<i64>,
}

impl ScriptEntry {
    /// In the order in which they run.
    pub fn all(snapshot: &Snapshot, errors: impl Fn(&Item) -> i64) -> Vec<Self> {
        let entries = snapshot.catalog.sources().into_iter().filter_map(|(item, file)| {
            Some(Self {
                id: item.script()?.clone(),
                name: file.name.clone(),
                errors: errors(item),
                deleted_at: None,
            })
        });
        entries.collect()
    }

    pub fn deleted(snapshot: &Snapshot) -> Vec<Self> {
        let mut rows: Vec<_> = snapshot.catalog.removed().collect();
        rows.sort_by_key(|row| &row.file.order_key);
        let entries = rows.into_iter().filter_map(|row| {
            Some(Self {
                id: row.item.script()?.clone(),
                name: row.file.name.clone(),
                errors: 0,
                deleted_at: Some(row.at),
            })
        });
        entries.collect()
    }
}

/// It may have been deleted since the request was let in.
fn name_in(change: &Change, script: &ScriptId) -> Result<String> {
    let file = change
        .file(&Item::Script(script.clone()))
        .ok_or_else(|| Error::NotFound("such script".to_owned()))?;
    Ok(file.name.clone())
}

async fn commit(change: Change, id: ScriptId, cause: Cause) -> Result<Json<NamedScript>> {
    let name = name_in(&change, &id)?;
    change.commit_as(cause, None).await?;
    Ok(Json(NamedScript { id, name }))
}

/// The project's scripts, in the order in which they run.
#[utoipa::path(get, path = "/projects/{project}/scripts", responses((status = 200, body = Vec<ScriptEntry>)))]
async fn list_scripts(State(builds): State<Builds>, member: Viewer) -> Result<Json<Vec<ScriptEntry>>> {
    let build = builds.of(&member).await?;
    Ok(Json(ScriptEntry::all(&build.snapshot, |item| build.compiles[item].errors().count() as i64)))
}

/// Creates an empty script.
#[utoipa::path(
    post, path = "/projects/{project}/scripts", request_body = Name, responses((status = 201, body = NamedScript)),
)]
async fn create_script(
    State(versions): State<Versions>,
    editor: Editor,
    Input(Name { name }): Input<Name>,
) -> Result<(StatusCode, Json<NamedScript>)> {
    let mut change = versions.begin(&editor).await?;
    let id = change.add_script(name.trim(), &Script::default())?;
    Ok((StatusCode::CREATED, commit(change, id, Cause::Edit).await?))
}

/// Sets the order in which the scripts run. The body names each script once.
#[utoipa::path(put, path = "/projects/{project}/order", request_body = Vec<ScriptId>, responses((status = 204)))]
async fn order_scripts(
    State(versions): State<Versions>,
    editor: Editor,
    Input(order): Input<Vec<ScriptId>>,
) -> Result<StatusCode> {
    let mut change = versions.begin(&editor).await?;
    let scripts: HashSet<_> = change.base.catalog.scripts().into_iter().map(|(id, _)| id).collect();
    if order.len() != scripts.len() || scripts != order.iter().collect() {
        return Err(Error::Conflict("The order must name each of the project's scripts once.".to_owned()));
    }
    change.arrange(&order.into_iter().map(Item::Script).collect::<Vec<_>>());
    change.commit().await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Renames a script. Its id, and so its open editors, stay.
#[utoipa::path(patch, path = "/scripts/{script}", request_body = Name, responses((status = 200, body = NamedScript)))]
async fn rename_script(
    State(versions): State<Versions>,
    editor: Editor,
    Path(id): Path<ScriptId>,
    Input(Name { name }): Input<Name>,
) -> Result<Json<NamedScript>> {
    let mut change = versions.begin(&editor).await?;
    name_in(&change, &id)?;
    change.rename(Item::Script(id.clone()), name.trim());
    commit(change, id, Cause::Edit).await
}

/// Copies a script's tree, without its trash or history, to a new script.
#[utoipa::path(post, path = "/scripts/{script}/duplicate", responses((status = 201, body = NamedScript)))]
async fn duplicate_script(
    State(versions): State<Versions>,
    editor: Editor,
    Path(original): Path<ScriptId>,
) -> Result<(StatusCode, Json<NamedScript>)> {
    let mut change = versions.begin(&editor).await?;
    let (name, tree) = (name_in(&change, &original)?, change.base.tree(&original).await?);
    let id = change.add_script(&name, &tree)?;
    change.settle_names();
    Ok((StatusCode::CREATED, commit(change, id, Cause::Edit).await?))
}

/// Deletes a script. It can be restored.
#[utoipa::path(delete, path = "/scripts/{script}", responses((status = 204)))]
async fn delete_script(
    State(versions): State<Versions>,
    editor: Editor,
    Path(script): Path<ScriptId>,
) -> Result<StatusCode> {
    let mut change = versions.begin(&editor).await?;
    change.remove(Item::Script(script));
    change.commit().await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Brings back a deleted script, with a number after its name if another script has taken that.
#[utoipa::path(
    post, path = "/projects/{project}/deleted/{script}/restore", responses((status = 200, body = NamedScript)),
)]
async fn restore_script(
    State(versions): State<Versions>,
    editor: Editor,
    Path((_, id)): Path<(ProjectId, ScriptId)>,
) -> Result<Json<NamedScript>> {
    let (mut change, item) = (versions.begin(&editor).await?, Item::Script(id.clone()));
    if !change.base.catalog.is_removed(&item) {
        return Err(Error::NotFound("such deleted script".to_owned()));
    }
    change.bring_back(&item).await?;
    commit(change, id, Cause::Restore).await
}

//! Going back: restoring a version or some of it, undoing one, and bringing back what is deleted. Each is one new version.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use axum::Json;
use axum::extract::State;
use prose_lang::List;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::compare::NamedItem;
use crate::accounts::{Editor, Viewer};
use crate::platform::error::{Error, Result};
use crate::platform::http::{Input, Path};
use crate::platform::ids::{ProjectId, Version};
use crate::platform::people::Role;
use crate::projects::Routes;
use crate::versions::{self, Cause, Item, Patch, Versions};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(restore_version))
        .routes(routes!(undo_version))
        .routes(routes!(list_deleted, bring_back))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Restoring {
    /// By default, the whole project.
    items: Option<Vec<Item>>,
    /// The newest version that the caller has looked at. What has been changed since stays as it is.
    seen: Option<Version>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Which {
    item: Item,
}

#[derive(Serialize, ToSchema)]
struct NewVersion {
    /// `null` if there was nothing to change.
    #[schema(required)]
    version: Option<Version>,
    /// The names of the items that were left wholly or partly as they are, because someone has changed them since.
    kept: BTreeSet<String>,
}

#[derive(Serialize, ToSchema)]
struct BroughtBack {
    /// `null` if it was not deleted.
    #[schema(required)]
    version: Option<Version>,
    /// It has a number after it if another has taken the old one.
    name: String,
}

/// Makes the change that leads from the version `from` back to `to`, wherever nobody has changed anything since `from`.
async fn go_back(
    versions: &Versions,
    editor: &Editor,
    (from, to): (Version, Version),
    only: Option<&[Item]>,
    cause: Cause,
) -> Result<Json<NewVersion>> {
    if to < Version::FIRST {
        return Err(Error::Conflict("There is nothing before the project's first version.".to_owned()));
    }
    let old = versions.chosen(editor, to).await?;
    let mut patch = Patch::new(versions.chosen(editor, from).await?, Some(editor.id()));
    patch.restore(&old, only).await?;

    let mut change = versions.begin(editor).await?;
    let (kept, now) = (change.adopt(patch).await?, change.base.clone());
    let document = now.document().await?;
    let kept: BTreeSet<_> = kept.iter().map(|item| now.name_of(item, document)).collect();
    if editor.role < Role::Owner {
        if only.is_some_and(|items| items.contains(&Item::Name)) {
            editor.require(Role::Owner)?;
        }
        let name = change.base.catalog.project_name().to_owned();
        change.rename(Item::Name, &name);
    }
    if only.is_none() && versions::is_fixed(&versions.hub.store.read, &editor.project).await? {
        change.keep_to_palette();
    }
    change.settle_names();
    let source = if cause == Cause::Undo { from } else { to };
    let cause = if cause == Cause::Undo && !kept.is_empty() { Cause::PartialUndo } else { cause };
    Ok(Json(NewVersion { version: change.commit_as(cause, Some(source)).await?, kept }))
}

/// Makes the project, or some of its items, what they were at a version. The project's name follows only for an owner,
/// and an assignment's palette stays as the teacher set it.
#[utoipa::path(
    post, path = "/projects/{project}/versions/{version}/restore",
    request_body = Restoring, responses((status = 200, body = NewVersion)),
)]
async fn restore_version(
    State(versions): State<Versions>,
    editor: Editor,
    Path((_, version)): Path<(ProjectId, Version)>,
    Input(Restoring { items, seen }): Input<Restoring>,
) -> Result<Json<NewVersion>> {
    let from = seen.map_or(editor.version, |seen| seen.max(version));
    go_back(&versions, &editor, (from, version), items.as_deref(), Cause::Restore).await
}

/// Takes back what one version did, and keeps all that has been done since.
#[utoipa::path(post, path = "/projects/{project}/versions/{version}/undo", responses((status = 200, body = NewVersion)))]
async fn undo_version(
    State(versions): State<Versions>,
    editor: Editor,
    Path((_, version)): Path<(ProjectId, Version)>,
) -> Result<Json<NewVersion>> {
    go_back(&versions, &editor, (version, version.previous()), None, Cause::Undo).await
}

/// All that is deleted now: the files, newest first, and then the entries of each list.
#[utoipa::path(get, path = "/projects/{project}/deleted", responses((status = 200, body = Vec<NamedItem>)))]
async fn list_deleted(State(versions): State<Versions>, member: Viewer) -> Result<Json<Vec<NamedItem>>> {
    let snapshot = versions.of(&member).await?;
    let (mut rows, document) = (Vec::from_iter(snapshot.catalog.removed()), snapshot.document().await?);
    rows.sort_by_key(|row| Reverse(row.version));
    let entries = List::ALL
        .into_iter()
        .flat_map(|list| document.deleted.list(list).into_iter().map(move |it| Item::Entry(list, it.id)));
    let items = rows.into_iter().map(|row| row.item.clone()).chain(entries);
    Ok(Json(items.map(|item| NamedItem { name: snapshot.name_of(&item, document), item }).collect()))
}

/// Brings back a deleted item, as it last was and where it stood.
#[utoipa::path(post, path = "/projects/{project}/deleted", request_body = Which, responses((status = 200, body = BroughtBack)))]
async fn bring_back(
    State(versions): State<Versions>,
    editor: Editor,
    Input(Which { item }): Input<Which>,
) -> Result<Json<BroughtBack>> {
    let mut change = versions.begin(&editor).await?;
    change.bring_back(&item).await?;
    let version = change.commit_as(Cause::Restore, None).await?;
    let now = versions.current(&editor.project).await?;
    Ok(Json(BroughtBack { version, name: now.name_of(&item, now.document().await?) }))
}

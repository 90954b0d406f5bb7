//! What a version of a project held, and how two versions differ.

use axum::Json;
use axum::extract::State;
use prose_lang::{List, ListEntry};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::scenes::SceneComparison;
use crate::accounts::Viewer;
use crate::platform::error::{Error, Result};
use crate::platform::http::{Path, Query};
use crate::platform::ids::{ProjectId, Version};
use crate::projects::Routes;
use crate::review::history::versions::CreditedDiff;
use crate::versions::{Difference, Item, Snapshot, Versions};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(get_project_version))
        .routes(routes!(compare_project))
        .routes(routes!(compare_item))
}

#[derive(Serialize, ToSchema)]
pub struct NamedItem {
    pub item: Item,
    pub name: String,
}

#[derive(Serialize, ToSchema)]
struct ProjectVersion {
    version: Version,
    name: String,
    /// Its files, scenes and prefabs, and its other lists that have entries.
    items: Vec<NamedItem>,
}

/// What the project held at a version.
#[utoipa::path(get, path = "/projects/{project}/versions/{version}", responses((status = 200, body = ProjectVersion)))]
async fn get_project_version(
    State(versions): State<Versions>,
    member: Viewer,
    Path((_, version)): Path<(ProjectId, Version)>,
) -> Result<Json<ProjectVersion>> {
    let snapshot = versions.chosen(&member, version).await?;
    let (catalog, document) = (&snapshot.catalog, snapshot.document().await?);
    let others =
        catalog.files().filter(|(item, _)| !matches!(item, Item::Name | Item::Script(_) | Item::Text(_)));
    let mut items: Vec<_> =
        catalog.sources().into_iter().chain(others).map(|(item, _)| item.clone()).collect();
    for list in List::ALL {
        let entries = document.data.list(list);
        match list {
            List::Scenes | List::Prefabs => {
                items.extend(entries.into_iter().map(|entry| Item::Entry(list, entry.id)))
            }
            _ => items.extend((!entries.is_empty()).then_some(Item::List(list))),
        }
    }
    let items = items.into_iter().map(|item| NamedItem { name: snapshot.name_of(&item, document), item });
    Ok(Json(ProjectVersion { version, name: catalog.project_name().to_owned(), items: items.collect() }))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Pair {
    /// 0 is the empty project.
    from: Version,
    to: Version,
}

/// Which items differ between two versions.
#[utoipa::path(get, path = "/projects/{project}/compare", params(Pair), responses((status = 200, body = Vec<Difference>)))]
async fn compare_project(
    State(versions): State<Versions>,
    member: Viewer,
    Query(pair): Query<Pair>,
) -> Result<Json<Vec<Difference>>> {
    let (old, new) = (versions.chosen(&member, pair.from).await?, versions.chosen(&member, pair.to).await?);
    old.differences(&new).await.map(Json)
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Which {
    item: Item,
    /// Keep the unchanged lines of a long script.
    whole: Option<bool>,
}

/// A side is `null`, or empty, where its version lacks the item.
#[derive(Serialize, ToSchema)]
#[serde(tag = "type", rename_all = "lowercase")]
enum Comparison {
    Script(CreditedDiff),
    /// A scene or a prefab.
    Scene(Box<SceneComparison>),
    Text {
        before: Option<String>,
        after: Option<String>,
    },
    /// The sides are tags. `GET uploads/…?version=` has the files.
    Upload {
        before: Option<String>,
        after: Option<String>,
    },
    List {
        before: Vec<ListEntry>,
        after: Vec<ListEntry>,
    },
}

async fn text(snapshot: &Snapshot, item: &Item) -> Result<Option<String>> {
    match snapshot.catalog.get(item) {
        Some(file) if file.hash.is_some() => snapshot.text(file).await.map(Some),
        file => Ok(file.map(|file| file.name.clone())),
    }
}

async fn entries(snapshot: &Snapshot, list: List, item: &Item) -> Result<Vec<ListEntry>> {
    let all = snapshot.document().await?.data.list(list).into_iter();
    Ok(all.filter(|entry| Item::Entry(list, entry.id.clone()).is_within(item)).collect())
}

/// How one item differs between two versions. The same version twice shows it as it was.
#[utoipa::path(get, path = "/projects/{project}/compare/item", params(Pair, Which), responses((status = 200, body = Comparison)))]
async fn compare_item(
    State(versions): State<Versions>,
    member: Viewer,
    Query(pair): Query<Pair>,
    Query(Which { item, whole }): Query<Which>,
) -> Result<Json<Comparison>> {
    let (old, new) = (versions.chosen(&member, pair.from).await?, versions.chosen(&member, pair.to).await?);
    if item.is_file() && old.catalog.row(&item).or(new.catalog.row(&item)).is_none() {
        return Err(Error::NotFound("such item in either version".to_owned()));
    }
    Ok(Json(match &item {
        Item::Script(script) => {
            let [from, to] =
                [&old, &new].map(|it| it.catalog.get(&item).map_or(0, |_| it.position(&script.document())));
            Comparison::Script(CreditedDiff::between(new.store(), script, from, to, whole).await?)
        }
        Item::Entry(list @ (List::Scenes | List::Prefabs), id) => {
            Comparison::Scene(Box::new(SceneComparison::between(&old, &new, *list, id).await?))
        }
        Item::List(list) | Item::Entry(list, _) => Comparison::List {
            before: entries(&old, *list, &item).await?,
            after: entries(&new, *list, &item).await?,
        },
        Item::Upload(..) => {
            let [before, after] =
                [&old, &new].map(|it| it.catalog.get(&item).and_then(|file| file.hash.clone()));
            Comparison::Upload { before, after }
        }
        Item::Name | Item::Host | Item::Category(_) | Item::Text(_) => {
            Comparison::Text { before: text(&old, &item).await?, after: text(&new, &item).await? }
        }
    }))
}

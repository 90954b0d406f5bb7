//! What uses what in a project, and what is used though it is missing.

use std::collections::HashSet;

use axum::Json;
use axum::extract::State;
use prose_lang::layout::SceneObject;
use prose_lang::limits::MAX_DIAGNOSTICS;
use prose_lang::{Diagnostic, List, Target};
use prose_stage::run::MissingUpload;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::Routes;
use crate::accounts::Viewer;
use crate::build::Builds;
use crate::platform::error::{Error, Result};
use crate::platform::http::Query;
use crate::versions::{Item, ProjectDocument, Snapshot};

pub fn routes() -> Routes {
    Routes::new().routes(routes!(list_uses))
}

pub async fn missing_uploads(snapshot: &Snapshot) -> Result<Vec<MissingUpload>> {
    let (data, mut missing) = (&snapshot.document().await?.data, Vec::new());
    for row in snapshot.catalog.removed() {
        let Item::Upload(shelf, id) = &row.item else { continue };
        // Going back to before it was uploaded leaves its entry as that was then, with nothing missing.
        let went_back = sqlx::query(
            "SELECT 1 FROM changes WHERE project_id = $1 AND version = $2 AND cause IN ('restore', 'undo', 'partial_undo')",
        );
        if data.name_of(shelf.list().0, id).is_some()
            && went_back
                .bind(&snapshot.project)
                .bind(row.version)
                .fetch_optional(&snapshot.store().read)
                .await?
                .is_none()
        {
            missing.push(MissingUpload { shelf: *shelf, id: id.clone() });
        }
    }
    Ok(missing)
}

/// The entries that are in the lists but stand for nothing now, each with the hint for a block that names it.
pub(super) async fn hollow_entries(snapshot: &Snapshot) -> Result<Vec<(List, String, Diagnostic)>> {
    let data = &snapshot.document().await?.data;
    let uploads =
        missing_uploads(snapshot).await?.into_iter().map(|MissingUpload { shelf, id }| (shelf.list().0, id));
    let names = snapshot.document().await?.vacant_names.iter().map(|id| (List::Objects, id.clone()));
    let hints = uploads.chain(names).filter_map(|(list, id)| {
        let name = data.name_of(list, &id)?;
        let hint = match list {
            List::Objects => Target::vacant_name(name),
            _ => Target::Entry(list, &id).missing(name, None),
        };
        Some((list, id, hint))
    });
    Ok(hints.collect())
}

/// Each scene with its objects, and each prefab as its one object, which has no uid.
fn holders(document: &ProjectDocument) -> impl Iterator<Item = (Item, &[SceneObject])> {
    let ProjectDocument { data, layout, .. } = document;
    let scenes = data.scenes.iter().filter_map(|entry| {
        Some((Item::Entry(List::Scenes, entry.id.clone()), &layout.scenes.get(&entry.id)?.objects[..]))
    });
    scenes.chain(data.prefabs.iter().filter_map(|entry| {
        Some((
            Item::Entry(List::Prefabs, entry.id.clone()),
            std::slice::from_ref(layout.prefabs.get(&entry.id)?),
        ))
    }))
}

fn uid_of(object: &SceneObject) -> Option<&str> {
    Some(&*object.uid).filter(|uid| !uid.is_empty())
}

/// The scenes and prefabs that refer to something missing, with a hint for each such reference.
pub(super) fn dangling(snapshot: &Snapshot, document: &ProjectDocument) -> Vec<(Item, Vec<Diagnostic>)> {
    let files = snapshot.catalog.files().filter_map(|(item, _)| item.target());
    let prefabs = document.data.prefabs.iter().map(|entry| Target::Entry(List::Prefabs, &entry.id));
    let names = document.data.objects.iter().map(|entry| Target::Entry(List::Objects, &entry.id));
    let present: HashSet<_> = files.chain(prefabs).chain(names).collect();
    let name_of = |target: Target| match target {
        Target::Script(key) => {
            snapshot.catalog.row(&Item::Script(key.into())).map_or(key, |row| &row.file.name).to_owned()
        }
        Target::Entry(list, id) => document.name_of(list, id).unwrap_or(id).to_owned(),
    };
    let problems = holders(document).map(|(item, objects)| {
        let hints = objects.iter().flat_map(|object| {
            let missing =
                object.references().filter(|(_, target)| !present.contains(target) && !target.is_built_in());
            missing.map(|(_, target)| target.missing(&name_of(target), uid_of(object)))
        });
        (item, hints.take(MAX_DIAGNOSTICS).collect::<Vec<_>>())
    });
    problems.filter(|(_, hints)| !hints.is_empty()).collect()
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Which {
    /// A script, a hand-written file, an upload or an entry of a list.
    item: Item,
}

/// A script, a hand-written file, a scene or a prefab that uses an item.
#[derive(Serialize, ToSchema)]
#[schema(as = ItemUse)]
struct Use {
    item: Item,
    name: String,
    /// Of blocks, or of objects.
    count: usize,
    /// The first of them.
    #[serde(skip_serializing_if = "Option::is_none")]
    uid: Option<String>,
}

/// What refers to an item, and so would miss it.
#[utoipa::path(get, path = "/projects/{project}/uses", params(Which), responses((status = 200, body = Vec<Use>)))]
async fn list_uses(
    State(builds): State<Builds>,
    member: Viewer,
    Query(Which { item }): Query<Which>,
) -> Result<Json<Vec<Use>>> {
    let target =
        item.target().ok_or_else(|| Error::Invalid(format!("Nothing refers to “{item}” by its id.")))?;
    let build = builds.of(&member).await?;
    let (snapshot, document) = (&build.snapshot, build.snapshot.document().await?);
    let in_scripts = snapshot.catalog.sources().into_iter().filter_map(|(item, _)| {
        build.compiles[item].facts.uses_of(target).map(|(count, uid)| (item.clone(), count, uid))
    });
    let in_scenes = holders(document).filter_map(|(item, objects)| {
        let mut users = objects.iter().filter(|object| object.references().any(|(_, other)| other == target));
        users.next().map(|first| (item, 1 + users.count(), uid_of(first)))
    });
    let describe = |(item, count, uid): (Item, usize, Option<&str>)| Use {
        name: snapshot.name_of(&item, document),
        item,
        count,
        uid: uid.map(str::to_owned),
    };
    Ok(Json(in_scripts.chain(in_scenes).map(describe).collect()))
}

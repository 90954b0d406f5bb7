//! What uses what in a project, and what is used though it is missing.

use axum::Json;
use axum::extract::State;
use prose_lang::layout::MissingUpload;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::Routes;
use crate::accounts::Viewer;
use crate::build::Builds;
use crate::platform::error::{Error, Result};
use crate::platform::http::Query;
use crate::versions::{Item, Snapshot};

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
    let in_scenes = document.layout.holders(&document.data).filter_map(|(list, entry, objects)| {
        let mut users = objects.iter().filter(|object| object.references().any(|(_, other)| other == target));
        users.next().map(|first| (Item::Entry(list, entry.id.clone()), 1 + users.count(), first.own_uid()))
    });
    let describe = |(item, count, uid): (Item, usize, Option<&str>)| Use {
        name: snapshot.name_of(&item, document),
        item,
        count,
        uid: uid.map(str::to_owned),
    };
    Ok(Json(in_scripts.chain(in_scenes).map(describe).collect()))
}

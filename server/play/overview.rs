//! What the stage shows before anyone presses Play.

use std::collections::{BTreeMap, BTreeSet};

use axum::Json;
use axum::extract::State;
use prose_stage::run::{MissingUpload, UploadEntry};
use prose_stage::{Frame, Game, Plan, Program};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::{Routes, shared};
use crate::accounts::Viewer;
use crate::analysis::references::missing_uploads;
use crate::build::Builds;
use crate::platform::blocking;
use crate::platform::error::Result;
use crate::platform::http::Query;
use crate::projects::uploads::uploads_of;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(get_stage))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Choice {
    /// By default, the first.
    scene: Option<String>,
}

#[derive(Serialize, ToSchema)]
#[schema(as = StageOverview)]
struct Overview {
    /// The scene as it starts.
    picture: Frame,
    uploads: Vec<UploadEntry>,
    missing_uploads: Vec<MissingUpload>,
    /// Whether a shared run is going on.
    together: bool,
    /// For each script that an object or a prefab has, the scenes that start with such an object.
    homes: BTreeMap<String, BTreeSet<String>>,
}

/// A scene before its first tick, and whether people are playing together.
#[utoipa::path(get, path = "/projects/{project}/stage", params(Choice), responses((status = 200, body = Overview)))]
async fn get_stage(
    State(builds): State<Builds>,
    member: Viewer,
    Query(choice): Query<Choice>,
) -> Result<Json<Overview>> {
    let snapshot = builds.versions.of(&member).await?;
    let document = snapshot.document().await?;
    // No script runs before the first tick, so their text is not needed.
    let programs = snapshot.catalog.scripts().into_iter();
    let programs = programs.map(|(id, file)| Program {
        key: id.to_string(),
        name: file.name.clone(),
        ..Program::default()
    });
    let (homes, picture) = blocking(|| {
        let plan = Plan {
            layout: document.layout.clone(),
            data: document.data.clone(),
            programs: programs.collect(),
        };
        (plan.homes(), Game::new(plan.into(), 0, choice.scene.as_deref()).picture())
    });
    Ok(Json(Overview {
        picture,
        uploads: uploads_of(&snapshot),
        missing_uploads: missing_uploads(&snapshot).await?,
        together: shared::is_going_on(snapshot.store(), &member.project).await?,
        homes,
    }))
}

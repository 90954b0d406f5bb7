//! What the stage shows before anyone presses Play.

use std::collections::{BTreeMap, BTreeSet};

use axum::Json;
use axum::extract::State;
use prose_stage::run::{MissingUpload, UploadEntry};
use prose_stage::{Frame, Plan, Program};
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
use crate::versions::Snapshot;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(get_stage)).routes(routes!(get_stage_status))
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
    #[serde(flatten)]
    status: Status,
    /// For each script that an object or a prefab has, the scenes that start with such an object.
    homes: BTreeMap<String, BTreeSet<String>>,
}

#[derive(Serialize, ToSchema)]
#[schema(as = StageStatus)]
struct Status {
    uploads: Vec<UploadEntry>,
    missing_uploads: Vec<MissingUpload>,
    /// Whether a shared run is going on.
    together: bool,
}

impl Status {
    async fn of(snapshot: &Snapshot) -> Result<Self> {
        Ok(Self {
            uploads: uploads_of(snapshot),
            missing_uploads: missing_uploads(snapshot).await?,
            together: shared::is_going_on(snapshot.store(), &snapshot.project).await?,
        })
    }
}

/// The uploads, and whether people are playing together. It is for the pages, and may change with any version.
#[utoipa::path(get, path = "/projects/{project}/stage/status", responses((status = 200, body = Status)))]
async fn get_stage_status(State(builds): State<Builds>, member: Viewer) -> Result<Json<Status>> {
    let snapshot = builds.versions.of(&member).await?;
    Status::of(&snapshot).await.map(Json)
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
        (plan.homes(), plan.picture(choice.scene.as_deref()))
    });
    Ok(Json(Overview { picture, status: Status::of(&snapshot).await?, homes }))
}

//! What the stage shows before anyone presses Play.

use std::collections::{BTreeMap, BTreeSet};

use axum::Json;
use axum::extract::State;
use prose_stage::{Frame, Game, Plan, Program};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::uploads::UploadEntry;
use super::{shared, staging, uploads};
use crate::api::Routes;
use crate::app::App;
use crate::platform::blocking;
use crate::platform::error::Result;
use crate::platform::http::Query;
use crate::projects::Viewer;
use crate::scripts;
use crate::settings::layout;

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
    /// Whether a shared run is going on.
    together: bool,
    /// For each script that an object or a prefab has, the scenes that start with such an object.
    homes: BTreeMap<String, BTreeSet<String>>,
}

/// A scene before its first tick, and whether people are playing together.
#[utoipa::path(get, path = "/projects/{project}/stage", params(Choice), responses((status = 200, body = Overview)))]
async fn get_stage(
    State(app): State<App>,
    member: Viewer,
    Query(choice): Query<Choice>,
) -> Result<Json<Overview>> {
    let (store, project) = (&app.store, &member.project);
    // No script runs before the first tick, so their text is not needed.
    let programs = scripts::list(store, project).await?.into_iter();
    let programs =
        programs.map(|it| Program { key: it.id.to_string(), name: it.name, ..Program::default() }).collect();
    let data = staging::data(store, project).await?;
    let plan = Plan { layout: layout::read(&app, project, &data).await?, data, programs };
    let (homes, picture) =
        blocking(|| (plan.homes(), Game::new(plan.into(), 0, choice.scene.as_deref()).picture()));
    let (uploads, together) =
        (uploads::list(store, project).await?, shared::is_going_on(store, project).await?);
    Ok(Json(Overview { picture, uploads, together, homes }))
}

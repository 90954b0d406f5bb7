//! Finding words, and the uses of a name, across a project.

use axum::Json;
use axum::extract::State;
use prose_lang::{Found, Source};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::Routes;
use crate::accounts::Viewer;
use crate::build::Builds;
use crate::platform::error::Result;
use crate::platform::http::Query;
use crate::platform::ids::ScriptId;
use crate::versions::{Inputs, Item};

const MAX_PLACES: usize = 500;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(find))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Search {
    /// Words to find in any letter case, or with `kind`, an exact name.
    text: String,
    /// Find only the uses of a name of this kind, such as `key` or `message`.
    kind: Option<String>,
}

#[derive(Serialize, ToSchema)]
struct Findings {
    scripts: Vec<ScriptFindings>,
    /// Whether there were more places than the 500 that an answer holds.
    more: bool,
}

#[derive(Serialize, ToSchema)]
struct ScriptFindings {
    #[serde(flatten)]
    origin: Origin,
    places: Vec<Found>,
}

impl Search {
    fn run(&self, source: Source, Inputs { registry, data, .. }: &Inputs) -> Vec<Found> {
        match &self.kind {
            Some(kind) => source.find_uses(registry, kind, &self.text),
            None => source.find_text(registry, Some(data), &self.text),
        }
    }
}

/// Where words or a name occur, in blocks and in hand-written files.
#[utoipa::path(get, path = "/projects/{project}/find", params(Search), responses((status = 200, body = Findings)))]
async fn find(
    State(builds): State<Builds>,
    member: Viewer,
    Query(search): Query<Search>,
) -> Result<Json<Findings>> {
    let build = builds.of(&member).await?;
    let inputs = build.snapshot.inputs().await?;
    let (mut findings, mut room) = (Findings { scripts: Vec::new(), more: false }, MAX_PLACES);
    for (item, file) in build.snapshot.catalog.sources() {
        if search.kind.as_ref().is_some_and(|kind| !build.compiles[item].facts.mentions(kind, &search.text)) {
            continue;
        }
        let mut places = build.snapshot.with_source(item, |source| search.run(source, &inputs)).await?;
        findings.more = places.len() > room;
        places.truncate(room);
        room -= places.len();
        if !places.is_empty() {
            let origin =
                Origin { item: item.clone(), script: item.script().cloned(), name: file.name.clone() };
            findings.scripts.push(ScriptFindings { origin, places });
        }
        if findings.more {
            break;
        }
    }
    Ok(Json(findings))
}

/// Where something was found.
#[derive(Serialize, ToSchema)]
#[schema(as = ScriptOrFile)]
struct Origin {
    item: Item,
    /// `null` for anything but a block script.
    #[schema(required)]
    script: Option<ScriptId>,
    /// A hand-written file's has its extension.
    name: String,
}

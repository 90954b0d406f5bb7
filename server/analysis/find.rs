//! Finding words, and the uses of a name, across a project.

use axum::Json;
use axum::extract::State;
use prose_lang::{Found, Registry, Source};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::survey::{Origin, ProjectIndex, Subject};
use crate::api::Routes;
use crate::app::App;
use crate::platform::blocking;
use crate::platform::error::Result;
use crate::platform::http::Query;
use crate::platform::ids::ProjectId;
use crate::projects::{Viewer, registry};
use crate::scripts::{self, TextFile};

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
    fn run(&self, source: Source, registry: &Registry) -> Vec<Found> {
        blocking(|| match &self.kind {
            Some(kind) => source.find_uses(registry, kind, &self.text),
            None => source.find_text(registry, &self.text),
        })
    }
}

/// The scripts and files that pass `test`, so that the others need not be read.
pub async fn candidates(
    app: &App,
    project: &ProjectId,
    test: impl Fn(&Subject) -> bool,
) -> Result<Vec<Origin>> {
    let survey = ProjectIndex::of(app, project, None).await?;
    Ok(survey.subjects.iter().filter(|subject| test(subject)).map(|subject| subject.origin.clone()).collect())
}

/// Where words or a name occur, in blocks and in hand-written files.
#[utoipa::path(get, path = "/projects/{project}/find", params(Search), responses((status = 200, body = Findings)))]
async fn find(
    State(app): State<App>,
    Viewer { project, .. }: Viewer,
    Query(search): Query<Search>,
) -> Result<Json<Findings>> {
    let may_match = |subject: &Subject| {
        search.kind.as_ref().is_none_or(|kind| subject.facts.mentions(kind, &search.text))
    };
    let origins = candidates(&app, &project, may_match).await?;
    let registry = registry::read(&app.store, &project).await?;
    let (mut findings, mut room) = (Findings { scripts: Vec::new(), more: false }, MAX_PLACES);
    for origin in origins {
        let mut places = match &origin.script {
            Some(script) => {
                search.run(Source::Blocks(&scripts::tree(&app, &project, script).await?), &registry)
            }
            None => {
                let file = TextFile::find(&app.store.read, &project, &origin.name).await?;
                file.map(|file| search.run(file.source(), &registry)).unwrap_or_default()
            }
        };
        findings.more = places.len() > room;
        places.truncate(room);
        room -= places.len();
        if !places.is_empty() {
            findings.scripts.push(ScriptFindings { origin, places });
        }
        if findings.more {
            break;
        }
    }
    Ok(Json(findings))
}

//! The problem list, and the names that fields complete from.

use axum::Json;
use axum::extract::State;
use prose_lang::limits::MAX_DIAGNOSTICS;
use prose_lang::{Diagnostic, Name};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::survey::{FEW_SCRIPTS, Origin, ProjectIndex};
use crate::api::Routes;
use crate::app::App;
use crate::platform::blocking_if;
use crate::platform::error::{Located, Result};
use crate::platform::http::Query;
use crate::platform::ids::{ProjectId, ScriptId};
use crate::projects::Viewer;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(list_problems)).routes(routes!(list_names))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Filter {
    /// Only this script's, which costs no more in a big project than in a small one.
    script: Option<ScriptId>,
}

#[derive(Serialize, ToSchema)]
struct ScriptProblems {
    #[serde(flatten)]
    origin: Origin,
    diagnostics: Vec<Diagnostic>,
}

/// The errors and hints of each script and hand-written file that has any.
#[utoipa::path(
    get, path = "/projects/{project}/problems", params(Filter), responses((status = 200, body = Vec<ScriptProblems>)),
)]
async fn list_problems(
    State(app): State<App>,
    member: Viewer,
    Query(filter): Query<Filter>,
) -> Result<Json<Vec<ScriptProblems>>> {
    let survey = ProjectIndex::of(&app, &member.project, filter.script.as_ref()).await?;
    let subjects = match &filter.script {
        Some(script) => survey.subject(script).map_or(&[][..], std::slice::from_ref),
        None => &survey.subjects,
    };
    let problems = subjects.iter().map(|subject| ScriptProblems {
        origin: subject.origin.clone(),
        diagnostics: survey.problems(subject),
    });
    let found = problems.filter(|problems| !problems.diagnostics.is_empty());
    Ok(Json(blocking_if(subjects.len() > FEW_SCRIPTS, || found.collect())))
}

/// The keys, messages, functions and pages that the project's scripts use.
#[utoipa::path(get, path = "/projects/{project}/names", responses((status = 200, body = Vec<Name>)))]
async fn list_names(State(app): State<App>, member: Viewer) -> Result<Json<Vec<Name>>> {
    Ok(Json(ProjectIndex::of(&app, &member.project, None).await?.index.names()))
}

/// The first errors of the whole project.
pub async fn errors(app: &App, project: &ProjectId) -> Result<Vec<Located>> {
    let survey = ProjectIndex::of(app, project, None).await?;
    let errors = survey.subjects.iter().flat_map(|subject| {
        let Origin { script, name } = &subject.origin;
        let locate = |error: &Diagnostic| Located {
            script: script.clone(),
            name: Some(name.clone()),
            diagnostic: error.clone(),
        };
        subject.diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).map(locate)
    });
    Ok(errors.take(MAX_DIAGNOSTICS).collect())
}

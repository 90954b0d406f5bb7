//! What the editor shows beside the blocks: the text as it would be now, and the problems.

use axum::Json;
use axum::extract::State;
use prose_lang::{Compiled, Diagnostic, compile};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::{catalog, compiles};
use crate::api::Routes;
use crate::app::{App, heavy};
use crate::error::Result;
use crate::http::{Path, Query};
use crate::ids::ScriptId;
use crate::projects::{Inputs, Viewer};

pub fn routes() -> Routes {
    Routes::new().routes(routes!(get_draft)).routes(routes!(list_problems))
}

/// The compile of the script as it is now, errors and all. It is for people; games fetch `NAME.prose`.
#[utoipa::path(get, path = "/scripts/{script}/draft", responses((status = 200, body = Compiled)))]
async fn get_draft(
    State(app): State<App>,
    member: Viewer,
    Path(script): Path<ScriptId>,
) -> Result<Json<Compiled>> {
    let tree = compiles::tree(&app, &member.project, &script).await?;
    let inputs = Inputs::read(&app.store, &member.project).await?;
    Ok(Json(heavy(|| compile(&tree, &inputs.registry, Some(&inputs.data)))))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Filter {
    /// Only this script's.
    script: Option<ScriptId>,
}

#[derive(Serialize, ToSchema)]
struct ScriptProblems {
    script: ScriptId,
    name: String,
    diagnostics: Vec<Diagnostic>,
}

/// The errors and hints of each script that has any.
#[utoipa::path(
    get, path = "/projects/{project}/problems", params(Filter), responses((status = 200, body = Vec<ScriptProblems>)),
)]
async fn list_problems(
    State(app): State<App>,
    member: Viewer,
    Query(filter): Query<Filter>,
) -> Result<Json<Vec<ScriptProblems>>> {
    let mut problems = Vec::new();
    for script in catalog::list(&app.store, &member.project).await? {
        if filter.script.as_ref().is_none_or(|only| *only == script.id) {
            let diagnostics = compiles::current(&app, &member.project, &script.id).await?.diagnostics()?;
            if !diagnostics.is_empty() {
                problems.push(ScriptProblems { script: script.id, name: script.name, diagnostics });
            }
        }
    }
    Ok(Json(problems))
}

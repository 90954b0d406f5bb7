//! The problem list, and the names that fields complete from.

use axum::Json;
use axum::extract::State;
use prose_lang::{Diagnostic, Index, Name};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::index::FEW_SCRIPTS;
use super::{Analysis, Routes, references};
use crate::accounts::Viewer;
use crate::platform::blocking_if;
use crate::platform::error::Result;
use crate::platform::http::Query;
use crate::platform::ids::ScriptId;
use crate::versions::Item;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(list_problems)).routes(routes!(list_names))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Filter {
    /// Only this script's.
    script: Option<ScriptId>,
}

/// Where something was found.
#[derive(Serialize, ToSchema)]
#[schema(as = ScriptOrFile)]
pub struct Origin {
    item: Item,
    /// `null` for anything but a block script.
    #[schema(required)]
    script: Option<ScriptId>,
    /// A hand-written file's has its extension.
    name: String,
}

#[derive(Serialize, ToSchema)]
struct ScriptProblems {
    #[serde(flatten)]
    origin: Origin,
    /// Errors first.
    diagnostics: Vec<Diagnostic>,
}

impl Origin {
    pub fn new(item: &Item, name: &str) -> Self {
        Self { item: item.clone(), script: item.script().cloned(), name: name.to_owned() }
    }
}

/// The errors and hints of each script, hand-written file, scene and prefab that has any.
#[utoipa::path(
    get, path = "/projects/{project}/problems", params(Filter), responses((status = 200, body = Vec<ScriptProblems>)),
)]
async fn list_problems(
    State(analysis): State<Analysis>,
    member: Viewer,
    Query(filter): Query<Filter>,
) -> Result<Json<Vec<ScriptProblems>>> {
    let build = analysis.builds.of(&member).await?;
    let snapshot = &build.snapshot;
    let (inputs, document) = (snapshot.inputs().await?, snapshot.document().await?);
    let hollow = references::hollow_entries(snapshot).await?;
    let of_source = |index: &Index, item: &Item| {
        let compile = build.compiles.get(item)?;
        let across = index.problems(&compile.facts, &inputs.registry, inputs.host.as_ref());
        let hollow = hollow.iter().flat_map(|(list, id, hint)| compile.facts.mark_uses(*list, id, hint));
        let hints = across.into_iter().filter(|problem| !problem.is_error()).chain(hollow);
        let diagnostics: Vec<_> = compile.diagnostics.iter().cloned().chain(hints).collect();
        (!diagnostics.is_empty()).then(|| (item.clone(), diagnostics))
    };
    let gather = |index: &Index| match filter.script {
        Some(script) => of_source(index, &Item::Script(script)).into_iter().collect(),
        None => blocking_if(build.compiles.len() > FEW_SCRIPTS, || {
            let in_sources =
                snapshot.catalog.sources().into_iter().filter_map(|(item, _)| of_source(index, item));
            in_sources.chain(references::dangling(snapshot, document)).collect::<Vec<_>>()
        }),
    };
    let describe = |(item, diagnostics)| ScriptProblems {
        origin: Origin::new(&item, &snapshot.name_of(&item, document)),
        diagnostics,
    };
    Ok(Json(analysis.indexes.with(&build, gather).await?.into_iter().map(describe).collect()))
}

/// The keys, messages, functions and pages that the project's scripts use.
#[utoipa::path(get, path = "/projects/{project}/names", responses((status = 200, body = Vec<Name>)))]
async fn list_names(State(analysis): State<Analysis>, member: Viewer) -> Result<Json<Vec<Name>>> {
    Ok(Json(analysis.indexes.with(&*analysis.builds.of(&member).await?, Index::names).await?))
}

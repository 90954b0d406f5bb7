//! Reading, comparing and restoring versions.

use std::collections::BTreeMap;

use axum::Json;
use axum::extract::State;
use prose_lang::flat::Diff;
use prose_lang::{Edit, Flat, Script};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::authors::Author;
use super::credits::Credit;
use super::past;
use super::trail::Trail;
use crate::accounts::{Editor, Viewer};
use crate::platform::blocking;
use crate::platform::error::Result;
use crate::platform::http::{Path, Query};
use crate::platform::ids::ScriptId;
use crate::platform::store::Store;
use crate::projects::Routes;
use crate::realtime::Hub;
use crate::versions::Versions;

/// A longer diff leaves out its unchanged lines, unless they are asked for.
const LINES_SHOWN_WHOLE: usize = 100;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(get_version)).routes(routes!(compare_versions)).routes(routes!(plan_restore))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Pair {
    /// 0 is the empty script.
    from: i64,
    to: i64,
    /// Keep the unchanged lines of a long script.
    whole: Option<bool>,
}

#[derive(Serialize, ToSchema)]
pub struct CreditedDiff {
    pub diff: Diff,
    /// Who did what to each marked node, by uid. It is given for any part of one sitting, and is empty for versions
    /// that are far apart.
    pub credits: BTreeMap<String, Credit>,
}

#[derive(Serialize, ToSchema)]
struct VersionDiff {
    #[serde(flatten)]
    changes: CreditedDiff,
    /// When each of the two was made. Version 0 has no time.
    #[schema(required)]
    from_at: Option<i64>,
    to_at: i64,
    /// The chief author in each of the `credits`.
    authors: BTreeMap<String, Author>,
}

pub fn diff(old: &Script, new: &Script, whole: Option<bool>) -> Diff {
    let mut diff = Diff::between(old, new);
    if diff.lines.len() > LINES_SHOWN_WHOLE && whole != Some(true) {
        diff.hide_unchanged();
    }
    diff
}

impl CreditedDiff {
    pub async fn between(
        store: &Store,
        script: &ScriptId,
        from: i64,
        to: i64,
        whole: Option<bool>,
    ) -> Result<Self> {
        let Some((old, trail)) = Trail::if_short(store, &script.document(), from, to, Flat::read).await?
        else {
            let (old, new) = (past::tree(store, script, from).await?, past::tree(store, script, to).await?);
            return Ok(Self { diff: blocking(|| diff(&old, &new, whole)), credits: BTreeMap::new() });
        };
        let diff = blocking(|| diff(&old, &trail.new.read(), whole));
        Ok(Self { credits: Credit::all(&diff, &trail, &trail.authors(store).await?), diff })
    }
}

/// The script file as of a version.
#[utoipa::path(get, path = "/scripts/{script}/versions/{position}", responses((status = 200, body = Script)))]
async fn get_version(
    State(hub): State<Hub>,
    _: Viewer,
    Path((script, position)): Path<(ScriptId, i64)>,
) -> Result<Json<Script>> {
    past::time_of(&hub.store, &script, position).await?;
    Ok(Json(past::tree(&hub.store, &script, position).await?))
}

/// What changed from one version to another.
#[utoipa::path(get, path = "/scripts/{script}/diff", params(Pair), responses((status = 200, body = VersionDiff)))]
async fn compare_versions(
    State(hub): State<Hub>,
    _: Viewer,
    Path(script): Path<ScriptId>,
    Query(Pair { from, to, whole }): Query<Pair>,
) -> Result<Json<VersionDiff>> {
    let store = &hub.store;
    let from_at = if from == 0 { None } else { Some(past::time_of(store, &script, from).await?) };
    let to_at = past::time_of(store, &script, to).await?;
    let changes = CreditedDiff::between(store, &script, from, to, whole).await?;
    let authors =
        changes.credits.iter().filter_map(|(uid, credit)| Some((uid.clone(), credit.chief()?))).collect();
    Ok(Json(VersionDiff { changes, from_at, to_at, authors }))
}

/// The smallest edit that makes the script what it was at a version. Nothing is written: the editor makes the edit
/// itself, so that it is one of the author's undo steps.
#[utoipa::path(
    post, path = "/scripts/{script}/versions/{position}/edits", responses((status = 200, body = Vec<Edit>)),
)]
async fn plan_restore(
    State(versions): State<Versions>,
    editor: Editor,
    Path((script, position)): Path<(ScriptId, i64)>,
) -> Result<Json<Vec<Edit>>> {
    past::time_of(&versions.hub.store, &script, position).await?;
    let old = past::tree(&versions.hub.store, &script, position).await?;
    let current = versions.of(&editor).await?.flat(&script.document()).await?;
    Ok(Json(blocking(|| current.edits_to(&old, rand::random()))))
}

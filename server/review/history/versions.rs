//! Reading, comparing and restoring versions.

use std::collections::BTreeMap;

use axum::Json;
use axum::extract::State;
use prose_lang::flat::Diff;
use prose_lang::{Edit, Flat, Script};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::authors::{Author, Authors};
use super::past::{self, Trail};
use crate::api::Routes;
use crate::app::App;
use crate::platform::blocking;
use crate::platform::error::Result;
use crate::platform::http::{Path, Query};
use crate::platform::ids::ScriptId;
use crate::projects::{Editor, Viewer};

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
struct VersionDiff {
    diff: Diff,
    /// When each of the two was made. Version 0 has no time.
    #[schema(required)]
    from_at: Option<i64>,
    to_at: i64,
    /// Who last touched each marked node, by uid. It is given for any part of one sitting, and is empty for
    /// versions that are far apart.
    authors: BTreeMap<String, Author>,
}

pub fn diff(old: &Script, new: &Script, whole: Option<bool>) -> Diff {
    let mut diff = Diff::between(old, new);
    if diff.lines.len() > LINES_SHOWN_WHOLE && whole != Some(true) {
        diff.hide_unchanged();
    }
    diff
}

/// The script file as of a version.
#[utoipa::path(get, path = "/scripts/{script}/versions/{position}", responses((status = 200, body = Script)))]
async fn get_version(
    State(app): State<App>,
    _: Viewer,
    Path((script, position)): Path<(ScriptId, i64)>,
) -> Result<Json<Script>> {
    past::time_of(&app.store, &script, position).await?;
    Ok(Json(past::tree(&app.store, &script, position).await?))
}

/// What changed from one version to another.
#[utoipa::path(get, path = "/scripts/{script}/diff", params(Pair), responses((status = 200, body = VersionDiff)))]
async fn compare_versions(
    State(app): State<App>,
    _: Viewer,
    Path(script): Path<ScriptId>,
    Query(Pair { from, to, whole }): Query<Pair>,
) -> Result<Json<VersionDiff>> {
    let store = &app.store;
    let from_at = if from == 0 { None } else { Some(past::time_of(store, &script, from).await?) };
    let to_at = past::time_of(store, &script, to).await?;
    if !(past::stretch_start(store, &script, to).await?..=to).contains(&from) {
        let (old, new) = (past::tree(store, &script, from).await?, past::tree(store, &script, to).await?);
        let diff = blocking(|| diff(&old, &new, whole));
        return Ok(Json(VersionDiff { diff, from_at, to_at, authors: BTreeMap::new() }));
    }
    let (old, trail) = Trail::between(store, &script, from, to, Flat::read).await?;
    let diff = blocking(|| diff(&old, &trail.new.read(), whole));
    let touches = diff.marks.iter().filter_map(|(uid, mark)| match mark.fate {
        Some(_) => Some((uid, &trail.placed.get(uid)?.0)),
        None => Some((uid, trail.filled.get(uid).filter(|_| mark.changed)?)),
    });
    let touches: Vec<_> = touches.collect();
    let people =
        Authors::read(store, touches.iter().map(|(_, touch)| touch.author.as_str()).collect()).await?;
    let authors = touches.into_iter().map(|(uid, touch)| (uid.clone(), people.get(&touch.author))).collect();
    Ok(Json(VersionDiff { diff, from_at, to_at, authors }))
}

/// The smallest edit that makes the script what it was at a version. Nothing is written: the editor makes the edit
/// itself, so that it is one of the author's undo steps.
#[utoipa::path(
    post, path = "/scripts/{script}/versions/{position}/edits", responses((status = 200, body = Vec<Edit>)),
)]
async fn plan_restore(
    State(app): State<App>,
    editor: Editor,
    Path((script, position)): Path<(ScriptId, i64)>,
) -> Result<Json<Vec<Edit>>> {
    past::time_of(&app.store, &script, position).await?;
    let old = past::tree(&app.store, &script, position).await?;
    let (current, _) = app.rooms.open(&editor.project, &script).await?.committed_state().await?;
    Ok(Json(blocking(|| current.edits_to(&old, rand::random()))))
}

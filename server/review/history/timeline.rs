//! A script's edits, grouped into sittings. A page reads only its own end of the log, so nothing is stored for it.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use axum::Json;
use axum::extract::State;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::authors::{Author, Authors};
use super::names;
use super::past;
use crate::accounts::Viewer;
use crate::platform::error::Result;
use crate::platform::http::{Path, Query};
use crate::platform::ids::ScriptId;
use crate::platform::store::Store;
use crate::projects::Routes;
use crate::realtime::Hub;
use crate::sync::log::Row;

/// A longer pause starts a new sitting.
pub const PAUSE_MS: i64 = 5 * 60 * 1000;
const SITTINGS_IN_A_PAGE: usize = 30;
const STRETCHES_IN_A_PAGE: usize = 4;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(get_timeline))
}

/// A run of edits, which took the script from version `first - 1` to version `last`.
#[derive(Serialize, ToSchema)]
struct Sitting {
    first: i64,
    last: i64,
    started_at: i64,
    ended_at: i64,
    /// The busiest first. Version 1 has none if the script came with its project.
    authors: Vec<Share>,
}

#[derive(Serialize, ToSchema)]
#[schema(as = SittingAuthor)]
struct Share {
    person: Author,
    edits: usize,
}

/// A sitting whose authors have not been looked up yet.
struct Run {
    sitting: Sitting,
    /// By user id.
    edits: BTreeMap<String, usize>,
}

impl Run {
    fn of(rows: &[Row]) -> Result<Self> {
        let mut edits = BTreeMap::new();
        for (author, _) in Row::edits(rows)? {
            *edits.entry(author.to_owned()).or_default() += 1;
        }
        let (first, last) = (&rows[0], &rows[rows.len() - 1]);
        let sitting = Sitting {
            first: first.position,
            last: last.position,
            started_at: first.at,
            ended_at: last.at,
            authors: Vec::new(),
        };
        Ok(Self { sitting, edits })
    }

    fn finish(mut self, authors: &Authors) -> Sitting {
        let shares = self.edits.iter().map(|(id, &edits)| Share { person: authors.get(id), edits });
        self.sitting.authors.extend(shares);
        self.sitting.authors.sort_by_key(|share| Reverse(share.edits));
        self.sitting
    }
}

async fn runs_back_from(store: &Store, script: &ScriptId, last: i64) -> Result<Vec<Run>> {
    let mut ends = names::positions(store, script).await?;
    ends.insert(1);
    let mut runs: Vec<Run> = Vec::new();
    for _ in 0..STRETCHES_IN_A_PAGE {
        let last = runs.last().map_or(last, |run| run.sitting.first - 1);
        if last < 1 || runs.len() >= SITTINGS_IN_A_PAGE {
            break;
        }
        let start = past::stretch_start(store, &script.document(), last).await?;
        let mut found = group(&Row::between(store, &script.document(), start, last).await?, &ends)?;
        // The oldest may go further back. Only one that fills a whole stretch is cut.
        if start > 0 && found.len() > 1 {
            found.pop();
        }
        runs.extend(found);
    }
    runs.truncate(SITTINGS_IN_A_PAGE);
    Ok(runs)
}

fn group(rows: &[Row], ends: &HashSet<i64>) -> Result<Vec<Run>> {
    let together =
        |row: &Row, next: &Row| (next.at - row.at).abs() <= PAUSE_MS && !ends.contains(&row.position);
    rows.chunk_by(together).rev().map(Run::of).collect()
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Page {
    /// The `first` of the oldest sitting that the caller has.
    before: Option<u32>,
}

/// Some of a script's sittings, newest first. There are more unless the oldest starts at version 1.
#[utoipa::path(get, path = "/scripts/{script}/history", params(Page), responses((status = 200, body = Vec<Sitting>)))]
async fn get_timeline(
    State(hub): State<Hub>,
    _: Viewer,
    Path(script): Path<ScriptId>,
    Query(page): Query<Page>,
) -> Result<Json<Vec<Sitting>>> {
    let newest = past::newest(&hub.store, &script).await?;
    let last = page.before.map_or(newest, |before| newest.min(i64::from(before) - 1));
    let runs = runs_back_from(&hub.store, &script, last).await?;
    let ids = runs.iter().flat_map(|run| run.edits.keys()).map(String::as_str).collect();
    let authors = Authors::read(&hub.store, ids).await?;
    Ok(Json(runs.into_iter().map(|run| run.finish(&authors)).collect()))
}

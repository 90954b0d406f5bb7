//! A project's versions, grouped into entries. A page reads only its own end of the history, so nothing is stored for it.

use std::collections::BTreeMap;

use axum::Json;
use axum::extract::State;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::earlier::EarlierFile;
use super::steps::{Step, Stretch};
use crate::accounts::Viewer;
use crate::platform::error::Result;
use crate::platform::http::Query;
use crate::platform::ids::Version;
use crate::projects::Routes;
use crate::review::history::authors::{Author, Authors};
use crate::review::history::timeline::PAUSE_MS;
use crate::versions::{Action, Cause, Item, Snapshot, Versions};

const ENTRIES_IN_A_PAGE: usize = 30;
const STRETCHES_IN_A_PAGE: usize = 4;
/// An item's last change may lie far back.
const STRETCHES_IN_A_SEARCH: usize = 32;
const CHANGES_IN_AN_ENTRY: usize = 50;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(get_project_history))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Filter {
    /// Only the versions before this one.
    before: Option<Version>,
    /// Only what was done to this item, or to the entries of this list.
    item: Option<Item>,
}

#[derive(Serialize, ToSchema)]
struct HistoryPage {
    /// Newest first.
    entries: Vec<Entry>,
    /// Asks for the next page. `null` on the last.
    #[schema(required)]
    before: Option<Version>,
    /// On the last page of the whole project: the files that were replaced before its history began.
    earlier_files: Vec<EarlierFile>,
}

/// One request or one run of edits, which took the project from version `first - 1` to version `last`.
#[derive(Serialize, ToSchema)]
#[schema(as = HistoryEntry)]
struct Entry {
    first: Version,
    last: Version,
    started_at: i64,
    ended_at: i64,
    cause: Cause,
    /// The version that was restored or undone.
    #[schema(required)]
    source: Option<Version>,
    changes: Vec<ItemChange>,
    /// How many changes were left out.
    more: usize,
    /// The numbers of those that were made of `last`.
    releases: Vec<i64>,
}

#[derive(Serialize, ToSchema)]
struct ItemChange {
    item: Item,
    /// As it is called now.
    name: String,
    action: Action,
    /// Absent for what was there when the history began.
    #[serde(skip_serializing_if = "Option::is_none")]
    author: Option<Author>,
}

/// The steps of one entry, oldest first.
type Run = Vec<(Version, Step)>;

/// By the version that they were made of.
type Releases = BTreeMap<Version, Vec<i64>>;

/// Newest first. A request stands alone, and so does a deletion, so that the version before it has all that was lost.
fn group(steps: BTreeMap<Version, Step>, releases: &Releases) -> Vec<Run> {
    let stands_alone = |step: &Step| {
        step.request.is_some() || step.actions.values().any(|action| *action == Action::Removed)
    };
    let mut runs: Vec<Run> = Vec::new();
    for (version, step) in steps {
        let goes_on = |run: &&mut Run| {
            run.last().is_some_and(|(earlier, before)| {
                let is_released = releases.range(*earlier..version).next().is_some();
                !stands_alone(before)
                    && !stands_alone(&step)
                    && (step.at - before.at).abs() <= PAUSE_MS
                    && !is_released
            })
        };
        match runs.last_mut().filter(goes_on) {
            Some(run) => run.push((version, step)),
            None => runs.push(vec![(version, step)]),
        }
    }
    runs.reverse();
    runs
}

/// Also gives the version up to which the history is still unread.
async fn runs_back_from(
    now: &Snapshot,
    only: Option<&Item>,
    mut last: Version,
    releases: &Releases,
) -> Result<(Vec<Run>, Version)> {
    let mut runs = Vec::new();
    for count in 0..STRETCHES_IN_A_SEARCH {
        if last <= Version::NONE
            || runs.len() >= ENTRIES_IN_A_PAGE
            || count >= STRETCHES_IN_A_PAGE && !runs.is_empty()
        {
            break;
        }
        let Stretch { start, steps } = Stretch::read(now, only, last).await?;
        let mut found = group(steps, releases);
        // The oldest may go further back. Only one that fills a whole stretch is cut.
        let whole = found.len() - usize::from(start > Version::NONE && found.len() > 1);
        let kept = whole.min(ENTRIES_IN_A_PAGE - runs.len());
        last = if kept < found.len() { found[kept - 1][0].0.previous() } else { start };
        runs.extend(found.drain(..kept));
    }
    Ok((runs, last))
}

impl Entry {
    fn of(run: Run, authors: &Authors, releases: &Releases, name_of: impl Fn(&Item) -> String) -> Self {
        let ((first, opening), (last, closing)) = (&run[0], &run[run.len() - 1]);
        let (cause, source) =
            opening.request.as_ref().map_or((Cause::Edit, None), |it| (it.cause, it.source));
        let mut all = Step::default();
        for ((item, author), action) in run.iter().flat_map(|(_, step)| &step.actions) {
            all.note(item.clone(), author, *action);
        }
        let more = all.actions.len().saturating_sub(CHANGES_IN_AN_ENTRY);
        let changes = all.actions.into_iter().take(CHANGES_IN_AN_ENTRY).map(|((item, author), action)| {
            let author = (cause != Cause::Upgrade).then(|| authors.get(&author));
            ItemChange { name: name_of(&item), item, action, author }
        });
        Self {
            first: *first,
            last: *last,
            started_at: opening.at,
            ended_at: closing.at,
            cause,
            source,
            changes: changes.collect(),
            more,
            releases: releases.get(last).cloned().unwrap_or_default(),
        }
    }
}

/// Who changed what in the project, a page at a time.
#[utoipa::path(get, path = "/projects/{project}/history", params(Filter), responses((status = 200, body = HistoryPage)))]
async fn get_project_history(
    State(versions): State<Versions>,
    member: Viewer,
    Query(Filter { before, item }): Query<Filter>,
) -> Result<Json<HistoryPage>> {
    let now = versions.of(&member).await?;
    let (store, mut releases) = (now.store(), Releases::new());
    let query = sqlx::query_as(
        "SELECT version, number FROM releases WHERE project_id = $1 AND version IS NOT NULL ORDER BY number",
    );
    for (version, number) in query.bind(&now.project).fetch_all(&store.read).await? {
        releases.entry(version).or_default().push(number);
    }
    let last = before.map_or(now.version, |before| now.version.min(before.previous()));
    let (runs, unread) = runs_back_from(&now, item.as_ref(), last, &releases).await?;

    let ids =
        runs.iter().flatten().flat_map(|(_, step)| step.actions.keys()).map(|(_, author)| author.as_str());
    let (authors, document) = (Authors::read(store, ids.collect()).await?, now.document().await?);
    let entries =
        runs.into_iter().map(|run| Entry::of(run, &authors, &releases, |item| now.name_of(item, document)));
    let before = (unread > Version::NONE).then(|| unread.next());
    let earlier_files =
        if before.is_none() && item.is_none() { EarlierFile::older(&now).await? } else { Vec::new() };
    Ok(Json(HistoryPage { entries: entries.collect(), before, earlier_files }))
}

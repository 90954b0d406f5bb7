//! Reads what each version of a project did, a stretch at a time.

use std::collections::BTreeMap;

use prose_lang::Flat;
use prose_lang::flat::EntryKey;
use sqlx::{AssertSqlSafe, FromRow};

use crate::platform::blocking;
use crate::platform::error::Result;
use crate::platform::ids::{DocumentId, Version};
use crate::review::history::past::{STRETCH_ROWS, rows_in_a_stretch};
use crate::sync::log::{self, Record, Stored};
use crate::sync::{Map, Replay, Write};
use crate::versions::{Action, Cause, Item, Row, Snapshot};

/// One version.
#[derive(Default)]
pub struct Step {
    pub at: i64,
    /// `None` for edits that came through sockets.
    pub request: Option<Request>,
    /// By item and by the id of its author, which is empty if there is none.
    pub actions: BTreeMap<(Item, String), Action>,
}

/// A row of `changes`.
#[derive(Clone, FromRow)]
pub struct Request {
    version: Version,
    author_id: Option<String>,
    #[sqlx(try_from = "String")]
    pub cause: Cause,
    pub source: Option<Version>,
}

impl Step {
    pub fn note(&mut self, item: Item, author: &str, action: Action) {
        let known = self.actions.entry((item, author.to_owned())).or_insert(action);
        *known = action.max(*known);
    }

    fn note_by_request(&mut self, item: Item, action: Action) {
        let author = self.request.as_ref().and_then(|request| request.author_id.clone());
        self.note(item, &author.unwrap_or_default(), action);
    }
}

#[derive(FromRow)]
struct Logged {
    document_id: DocumentId,
    position: i64,
    version: Version,
    bytes: i64,
}

/// The versions after `start`, up to the one that was asked for. Those that did nothing are left out.
pub struct Stretch {
    pub start: Version,
    pub steps: BTreeMap<Version, Step>,
}

impl Stretch {
    /// As much as is quick to read, back from `last`: of the whole project, or of one item.
    pub async fn read(now: &Snapshot, only: Option<&Item>, last: Version) -> Result<Self> {
        let (database, project) = (&now.store().read, &now.project);
        let mut logged = logged(now, only, Version::NONE, last, STRETCH_ROWS + 1).await?;
        let mut rows = rows(now, only, Version::NONE, last, STRETCH_ROWS + 1).await?;
        let fitting = rows_in_a_stretch(logged.iter().take(STRETCH_ROWS as usize).map(|row| row.bytes));
        let left_out = logged
            .get(fitting)
            .map(|row| row.version)
            .max(rows.get(STRETCH_ROWS as usize).map(|row| row.version));
        let newest = logged.first().map(|row| row.version).max(rows.first().map(|row| row.version));
        let mut start = left_out.unwrap_or_default();
        // A version is read whole, however big it is.
        if left_out.is_some() && left_out == newest {
            start = start.previous();
            logged = self::logged(now, only, start, last, i64::MAX).await?;
            rows = self::rows(now, only, start, last, i64::MAX).await?;
        }
        logged.retain(|row| row.version > start);
        rows.retain(|row| row.version > start);

        let mut stretch = Self { start, steps: BTreeMap::new() };
        let query = sqlx::query_as::<_, Request>(
            "SELECT version, author_id, cause, source FROM changes WHERE project_id = $1 AND version > $2 AND version <= $3",
        );
        for request in query.bind(project).bind(start).bind(last).fetch_all(database).await? {
            stretch.steps.insert(request.version, Step { request: Some(request), ..Step::default() });
        }
        for Row { item, version, at, action, .. } in rows {
            stretch.step(version, at).note_by_request(item, action);
        }
        let mut spans: BTreeMap<_, (i64, i64)> = BTreeMap::new();
        for Logged { document_id, position, .. } in logged {
            spans.entry(document_id).or_insert((position, position)).0 = position;
        }
        for (document, (first, last)) in spans {
            stretch.take_in_log(now, document, first, last).await?;
        }
        for step in stretch.steps.values_mut() {
            step.actions.retain(|(item, _), _| only.is_none_or(|only| item.is_within(only)));
        }
        stretch.steps.retain(|_, step| !step.actions.is_empty());
        Ok(stretch)
    }

    fn step(&mut self, version: Version, at: i64) -> &mut Step {
        let step = self.steps.entry(version).or_default();
        step.at = at;
        step
    }

    async fn take_in_log(
        &mut self,
        now: &Snapshot,
        document: DocumentId,
        first: i64,
        last: i64,
    ) -> Result<()> {
        let rows = log::Row::between(now.store(), &document, first - 1, last).await?;
        // Only the project's own document has to be replayed, to tell which entries an edit was about.
        let stored = match document == now.project.document() {
            true => Some(Stored::read(now.store(), &document, first - 1).await?),
            false => None,
        };
        blocking(|| {
            let mut replay = stored.as_ref().map(Replay::start).transpose()?;
            for row in &rows {
                let step = self.step(row.version, row.at);
                for record in Record::all(&row.records) {
                    let (Record { author, update }, _) = record?;
                    let done = match &mut replay {
                        Some(replay) => replay
                            .apply(update)?
                            .iter()
                            .filter_map(|write| done_by(write, &replay.flat))
                            .collect(),
                        None => vec![(Item::Script(document.as_ref().into()), Action::Changed)],
                    };
                    for (item, action) in done {
                        if step.request.is_some() {
                            step.note_by_request(item, action)
                        } else {
                            step.note(item, author, action)
                        }
                    }
                }
            }
            Ok(())
        })
    }
}

/// What a write to the project's document did to an entry. `flat` has the write.
fn done_by(Write { map, key, before }: &Write, flat: &Flat) -> Option<(Item, Action)> {
    let (list, id) = flat.entry_of(key)?;
    let action = match EntryKey::parse(key).filter(|_| *map == Map::Values).map(|key| key.field) {
        Some("deleted") if flat.values.get(key).is_some_and(|value| value.is_true()) => Action::Removed,
        Some("deleted") => Action::Added,
        Some("name") if before.is_none() => Action::Added,
        Some("name") => Action::Renamed,
        Some("order") => Action::Moved,
        _ => Action::Changed,
    };
    Some((Item::Entry(list, id.to_owned()), action))
}

/// Rows of the documents' logs, newest first.
async fn logged(
    now: &Snapshot,
    only: Option<&Item>,
    start: Version,
    last: Version,
    most: i64,
) -> Result<Vec<Logged>> {
    let (which, key) = match only {
        None => ("project_id = $1 ORDER BY version DESC, position DESC", now.project.as_ref()),
        Some(Item::Script(script)) if now.catalog.row(&Item::Script(script.clone())).is_some() => {
            (OF_A_DOCUMENT, script.as_ref())
        }
        Some(item) if item.is_file() => return Ok(Vec::new()),
        Some(_) => (OF_A_DOCUMENT, now.project.as_ref()),
    };
    const OF_A_DOCUMENT: &str = "document_id = $1 AND project_id IS NOT NULL ORDER BY position DESC";
    let query = sqlx::query_as(AssertSqlSafe(format!(
        "SELECT document_id, position, version, CAST(LENGTH(records) AS BIGINT) AS bytes FROM document_log
         WHERE version > $2 AND version <= $3 AND {which} LIMIT $4"
    )));
    Ok(query.bind(key).bind(start).bind(last).bind(most).fetch_all(&now.store().read).await?)
}

/// Rows of `files`, newest first.
async fn rows(
    now: &Snapshot,
    only: Option<&Item>,
    start: Version,
    last: Version,
    most: i64,
) -> Result<Vec<Row>> {
    let query = sqlx::query_as(AssertSqlSafe(format!(
        "SELECT * FROM files WHERE project_id = $1 AND version > $2 AND version <= $3 {} ORDER BY version DESC LIMIT $4",
        if only.is_some() { "AND item = $5" } else { "" },
    )));
    let query = query.bind(&now.project).bind(start).bind(last).bind(most);
    Ok(only
        .into_iter()
        .fold(query, |query, item| query.bind(item.to_string()))
        .fetch_all(&now.store().read)
        .await?)
}

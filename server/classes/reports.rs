//! What the checks found in a project, and what else the wall shows of it. A report is kept in the database, and
//! is current for one state of the project and of the checks.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::num::NonZero;
use std::sync::LazyLock;
use std::thread::available_parallelism;

use futures_util::future::try_join_all;
use prose_lang::Project;
use serde::{Deserialize, Serialize};
use sqlx::FromRow;
use tokio::sync::Semaphore;

use super::School;
use super::assignments::Assignment;
use super::checks::{self, Outcome, Subject, Suite};
use super::thumbnail::Thumbnail;
use crate::folders;
use crate::platform::blocking;
use crate::platform::budget::{self, cost};
use crate::platform::error::{Error, Result};
use crate::platform::ids::{DocumentId, ProjectId, ScriptId, Version};
use crate::platform::store::Store;
use crate::sync::log::Row;
use crate::versions::Snapshot;

const TOO_BIG: &str = "This project is too big for the server to check.";
const ROWS_AT_ONCE: i64 = 1_000;

/// However many people ask, editing and games keep their share of the machine.
static EXAMINERS: LazyLock<Semaphore> =
    LazyLock::new(|| Semaphore::new(available_parallelism().map_or(1, NonZero::get).div_ceil(2).max(2)));

#[derive(Default, Serialize, Deserialize)]
pub struct Report {
    pub errors: usize,
    pub outcomes: Vec<Outcome>,
    /// The script that was edited last, or else the first.
    pub script: Option<ScriptId>,
    pub thumbnail: Option<Thumbnail>,
    pub activity: Activity,
}

/// Who has edited a project, as far as its logs have been read.
#[derive(Default, Serialize, Deserialize)]
pub struct Activity {
    /// By their authors' ids.
    pub edits: BTreeMap<String, u64>,
    /// For each document: the position that it has been read to, and the version and the time of its last edit.
    documents: BTreeMap<DocumentId, (i64, Option<(Version, i64)>)>,
}

impl Activity {
    pub fn last_edit(&self) -> Option<i64> {
        self.documents.values().filter_map(|(_, last_edit)| *last_edit).max().map(|(_, at)| at)
    }

    async fn catch_up(&mut self, snapshot: &Snapshot) -> Result<()> {
        let scripts = snapshot.catalog.rows().filter_map(|row| Some(row.item.script()?.document()));
        for document in scripts.chain([snapshot.project.document()]).collect::<Vec<_>>() {
            let (position, last_edit) = self.documents.entry(document.clone()).or_default();
            while *position < snapshot.position(&document) {
                let end = snapshot.position(&document).min(*position + ROWS_AT_ONCE);
                let rows = Row::between(snapshot.store(), &document, *position, end).await?;
                for (author, row) in Row::edits(&rows)? {
                    *self.edits.entry(author.to_owned()).or_default() += 1;
                    *last_edit = Some((row.version, row.at));
                }
                *position = end;
            }
        }
        Ok(())
    }
}

#[derive(FromRow)]
pub struct Stored {
    pub project_id: ProjectId,
    version: Version,
    report_basis: Option<String>,
    report: Option<String>,
}

impl Stored {
    /// Of one project, or of all the assignment's copies and the last hand-in of each.
    pub async fn read(store: &Store, assignment: &Assignment, only: Option<&ProjectId>) -> Result<Vec<Self>> {
        macro_rules! stored_where {
            ($which:literal) => {
                sqlx::query_as(concat!(
                    "SELECT h.project_id, h.report_basis, h.report, p.version
                     FROM class_projects h JOIN projects p ON p.id = h.project_id WHERE ",
                    $which
                ))
            };
        }
        let query = match only {
            Some(project) => stored_where!("h.project_id = $1").bind(project),
            None => stored_where!(
                "h.assignment_id = $1 AND (h.kind = 'copy'
                     OR h.sequence = (SELECT MAX(sequence) FROM class_projects WHERE work_id = h.work_id AND kind = 'hand_in'))"
            ).bind(&assignment.id),
        };
        Ok(query.fetch_all(&store.read).await?)
    }

    fn basis(&self, assignment: &Assignment) -> String {
        format!("{} {}", self.version, assignment.checks_basis)
    }

    pub fn is_current(&self, assignment: &Assignment) -> bool {
        self.report_basis == Some(self.basis(assignment))
    }

    pub fn report(&self) -> Option<Report> {
        serde_json::from_str(self.report.as_ref()?).ok()
    }
}

/// With every edit that was saved before the call.
pub async fn fresh(school: &School, assignment: &Assignment, project: &ProjectId) -> Result<Report> {
    let Some(stored) = Stored::read(&school.hub.store, assignment, Some(project)).await?.pop() else {
        return Ok(Report::default());
    };
    let mut activity = match stored.report() {
        Some(report) if stored.is_current(assignment) => return Ok(report),
        earlier => earlier.unwrap_or_default().activity,
    };
    let snapshot = school.versions.at(project, stored.version).await?;
    activity.catch_up(&snapshot).await?;
    let report = examine(school, assignment, &snapshot, activity).await?;
    sqlx::query("UPDATE class_projects SET report_basis = $2, report = $3 WHERE project_id = $1")
        .bind(project)
        .bind(stored.basis(assignment))
        .bind(serde_json::to_string(&report)?)
        .execute(&school.hub.store.write)
        .await?;
    Ok(report)
}

async fn examine(
    school: &School,
    assignment: &Assignment,
    snapshot: &Snapshot,
    activity: Activity,
) -> Result<Report> {
    let suite = Suite::of(school, assignment).await?;
    let mut project = match read_for_checks(snapshot).await {
        // One student's project must not keep a teacher from the others' results.
        Err(Error::NeedsMoreMemory) => {
            let fail =
                |name: &str| Outcome { name: name.to_owned(), passed: false, message: TOO_BIG.to_owned() };
            return Ok(Report { outcomes: suite.names().map(fail).collect(), activity, ..Report::default() });
        }
        project => project?,
    };
    if snapshot.project == *assignment.starter() {
        checks::strip(&mut project);
    }
    let last_edit =
        |id: &ScriptId| activity.documents.get(&id.document()).and_then(|(_, last_edit)| *last_edit);
    let shown = snapshot.catalog.scripts().into_iter().rev().max_by_key(|(id, _)| last_edit(id));
    let _permit = EXAMINERS.acquire().await.expect("the semaphore is never closed");
    Ok(blocking(|| {
        let subject = Subject::of(&project);
        let tree = shown.and_then(|(_, file)| project.scripts.iter().find(|script| script.name == file.name));
        Report {
            errors: subject.errors,
            outcomes: suite.run(&subject),
            thumbnail: tree.map(|tree| Thumbnail::of(&tree.name, &tree.script, &project)),
            script: shown.map(|(id, _)| id.clone()),
            activity,
        }
    }))
}

/// Checks compile all of it, and play that.
async fn read_for_checks(snapshot: &Snapshot) -> Result<Project> {
    let (project, inputs) = (folders::read_sources(snapshot).await?, snapshot.inputs().await?);
    let mut gathered = project.texts.values().map(|text| cost::of_prose(text.len())).sum();
    for script in &project.scripts {
        gathered += inputs.need_for(&script.script).await?;
        budget::gather(gathered).await?;
    }
    budget::gather(gathered).await.map(|()| project)
}

/// A few at a time, so that a class of hundreds does not take every connection to the database.
pub async fn all_fresh(
    school: &School,
    assignment: &Assignment,
    projects: BTreeSet<ProjectId>,
) -> Result<HashMap<ProjectId, Report>> {
    const LANES: usize = 4;
    budget::end_turn().await;
    let lane = |first: usize| {
        let (school, assignment, party) = (school.clone(), assignment.clone(), budget::party());
        let projects: Vec<_> = projects.iter().skip(first).step_by(LANES).cloned().collect();
        tokio::spawn(async move {
            let mut reports = Vec::new();
            for project in projects {
                let report =
                    school.hub.budget.run(party.clone(), fresh(&school, &assignment, &project)).await;
                reports.push(report.map(|report| (project, report)));
            }
            reports
        })
    };
    try_join_all((0..LANES).map(lane)).await.map_err(anyhow::Error::from)?.into_iter().flatten().collect()
}

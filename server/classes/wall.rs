//! The class wall: everyone's work at a glance. It answers from the stored reports, so it never waits for a check.

use std::collections::{BTreeSet, HashMap, HashSet};

use axum::extract::State;
use axum::response::Response;
use parking_lot::Mutex;
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::Routes;
use super::School;
use super::access::Teacher;
use super::assignments::Assignment;
use super::checks::Suite;
use super::online;
use super::reports::{self, Report, Stored};
use super::thumbnail::Thumbnail;
use super::works::{Whose, Work};
use crate::platform::error::Result;
use crate::platform::http::{Conditions, JSON, Path};
use crate::platform::ids::{AssignmentId, ProjectId, ScriptId, UserId, hash};

pub fn routes() -> Routes {
    Routes::new().routes(routes!(get_wall))
}

#[derive(Default)]
pub struct Walls {
    /// The assignments whose reports this node is renewing.
    renewing: Mutex<HashSet<AssignmentId>>,
    pub(super) answers: online::Answers,
}

#[derive(Serialize, ToSchema)]
struct Wall {
    /// The names of the checks.
    checks: Vec<String>,
    /// One for each student or group, started or not.
    tiles: Vec<Tile>,
}

#[derive(Serialize, ToSchema)]
struct Tile {
    #[serde(flatten)]
    work: Work,
    /// The members who have the copy open.
    online: Vec<UserId>,
    /// When the copy was last edited.
    #[schema(required)]
    active_at: Option<i64>,
    /// The script that was edited last.
    #[schema(required)]
    script: Option<ScriptId>,
    #[schema(required)]
    thumbnail: Option<Thumbnail>,
    errors: usize,
    /// For each check.
    passed: Vec<bool>,
    /// The same for what is marked: the last hand-in, or until there is one, the copy.
    assessed: Vec<bool>,
    /// The work or the checks have changed, and a later answer will show what came of it.
    checking: bool,
}

/// Everyone's work on an assignment. Ask again every second, with `If-None-Match`.
#[utoipa::path(get, path = "/assignments/{assignment}/wall", responses((status = 200, body = Wall), (status = 304)))]
async fn get_wall(
    State(school): State<School>,
    _: Teacher,
    Path(id): Path<AssignmentId>,
    conditions: Conditions,
) -> Result<Response> {
    let assignment = Assignment::read(&school.hub.store.read, &id).await?;
    let works = Work::read(&school.hub.store, &assignment, Whose::Everyone).await?;
    let stored = Stored::read(&school.hub.store, &assignment, None).await?;
    let stored: HashMap<&ProjectId, &Stored> = stored.iter().map(|it| (&it.project_id, it)).collect();
    let checks: Vec<String> = Suite::of(&school, &assignment).await?.names().map(str::to_owned).collect();
    let present = online::among(&school, &id, works.iter().filter_map(|work| work.project.clone()).collect());

    let mut outdated = BTreeSet::new();
    let passes = |report: &Report| {
        let passes = |(at, name): (usize, &String)| {
            report.outcomes.get(at).is_some_and(|it| it.passed && it.name == *name)
        };
        checks.iter().enumerate().map(passes).collect()
    };
    let tile = |work: Work| {
        let both = [work.project.as_ref(), work.hand_ins.first().map(|last| &last.project)]
            .map(|project| stored.get(project?));
        let stale: Vec<_> = both.iter().flatten().filter(|stored| !stored.is_current(&assignment)).collect();
        outdated.extend(stale.iter().map(|stale| stale.project_id.clone()));
        let [report, handed_in] =
            both.map(|stored| stored.and_then(|stored| stored.report()).unwrap_or_default());
        let is_here = |id: &UserId| {
            work.project.clone().is_some_and(|project| present.contains(&(project, id.clone())))
        };
        Tile {
            online: work.members.iter().map(|member| member.id.clone()).filter(is_here).collect(),
            passed: passes(&report),
            assessed: passes(if work.hand_ins.is_empty() { &report } else { &handed_in }),
            active_at: report.activity.last_edit(),
            script: report.script,
            thumbnail: report.thumbnail,
            errors: report.errors,
            checking: !stale.is_empty(),
            work,
        }
    };
    let tiles = works.into_iter().map(tile).collect();
    renew(school, assignment, outdated);
    let json = serde_json::to_vec(&Wall { checks, tiles })?;
    Ok(conditions.respond(&hash(&json), JSON, json))
}

fn renew(school: School, assignment: Assignment, outdated: BTreeSet<ProjectId>) {
    if outdated.is_empty() || !school.walls.renewing.lock().insert(assignment.id.clone()) {
        return;
    }
    tokio::spawn(async move {
        if let Err(error) = reports::all_fresh(&school, &assignment, outdated).await {
            tracing::warn!("cannot check assignment {}: {error:#}", assignment.id);
        }
        school.walls.renewing.lock().remove(&assignment.id);
    });
}

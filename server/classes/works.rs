//! What each student, or each group, has done for an assignment.

use std::collections::HashMap;

use serde::Serialize;
use sqlx::{AnyConnection, FromRow};
use utoipa::ToSchema;

use super::assignments::Assignment;
use super::students::sort_key;
use crate::platform::error::Result;
use crate::platform::ids::{AssignmentId, ProjectId, UserId, WorkId};
use crate::platform::people::Person;
use crate::platform::store::Store;

#[derive(Clone, Serialize, ToSchema)]
pub struct Work {
    /// One student, or a group.
    pub members: Vec<Person>,
    pub status: WorkStatus,
    /// Their copy, once they have started.
    #[schema(required)]
    pub project: Option<ProjectId>,
    /// Newest first.
    pub hand_ins: Vec<HandIn>,
    #[serde(flatten)]
    pub notes: Notes,
}

#[derive(Clone, Copy, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum WorkStatus {
    NotStarted,
    Working,
    HandedIn,
    Returned,
}

/// The work as it was at that moment, in a project that nobody can edit.
#[derive(Clone, Serialize, ToSchema)]
pub struct HandIn {
    pub project: ProjectId,
    pub at: i64,
    pub late: bool,
    #[serde(skip)]
    sequence: i64,
}

#[derive(Clone, Serialize, Default, FromRow, ToSchema)]
#[schema(as = WorkNotes)]
pub struct Notes {
    #[schema(required)]
    pub hand_raised_at: Option<i64>,
    /// Of an assignment's raised hands, the one with the lowest went up first.
    #[schema(required)]
    hand_sequence: Option<i64>,
    pub mark: String,
    pub feedback: String,
    #[schema(required)]
    pub returned_at: Option<i64>,
    /// The sequence of the last hand-in before it was returned.
    #[serde(skip)]
    returned_after: Option<i64>,
}

#[derive(FromRow)]
struct Member {
    #[sqlx(flatten)]
    person: Person,
    work_id: Option<WorkId>,
    #[sqlx(flatten)]
    notes: Notes,
}

/// Whose work to read.
#[derive(Clone, Copy)]
pub enum Whose<'a> {
    /// That of each student who is in the class now, started or not.
    Everyone,
    /// One work, with its members, former students too.
    One(&'a WorkId),
}

impl Work {
    /// In the order of their first members' names.
    pub async fn read(store: &Store, assignment: &Assignment, whose: Whose<'_>) -> Result<Vec<Self>> {
        let only = if let Whose::One(work) = whose { Some(work) } else { None };
        let query = sqlx::query_as(
            "SELECT u.id, u.username, u.name, w.id AS work_id, w.hand_raised_at, w.hand_sequence,
                    w.returned_at, w.returned_after,
                    COALESCE(w.mark, '') AS mark, COALESCE(w.feedback, '') AS feedback
             FROM class_members m JOIN users u ON u.id = m.user_id
                  LEFT JOIN work_members g ON g.assignment_id = $2 AND g.user_id = u.id
                  LEFT JOIN works w ON w.id = g.work_id
             WHERE m.class_id = $1 AND (w.id = $3 OR $3 IS NULL AND m.role = 'student')",
        );
        let mut members: Vec<Member> =
            query.bind(&assignment.class).bind(&assignment.id).bind(only).fetch_all(&store.read).await?;
        members.sort_by_cached_key(|member| sort_key(&member.person));

        let (mut works, mut positions) = (Vec::<Self>::new(), HashMap::new());
        for Member { person, work_id, notes } in members {
            let position = work_id.map_or(works.len(), |work| *positions.entry(work).or_insert(works.len()));
            match works.get_mut(position) {
                Some(work) => work.members.push(person),
                None => works.push(Self::new(person, notes)),
            }
        }
        let query = sqlx::query_as(
            "SELECT work_id, project_id, kind, created_at, sequence FROM class_projects
             WHERE assignment_id = $1 AND work_id = COALESCE($2, work_id) ORDER BY sequence DESC",
        );
        let held: Vec<(WorkId, ProjectId, String, i64, i64)> =
            query.bind(&assignment.id).bind(only).fetch_all(&store.read).await?;
        for (work, project, kind, at, sequence) in held {
            let Some(&position) = positions.get(&work) else { continue };
            let late = assignment.due_at.is_some_and(|due_at| at > due_at);
            match kind.as_str() {
                "copy" => works[position].project = Some(project),
                _ => works[position].hand_ins.push(HandIn { project, at, late, sequence }),
            }
        }
        works.iter_mut().for_each(Self::settle_status);
        Ok(works)
    }

    /// One student's, which is blank until they start, or are put in a group.
    pub async fn of(store: &Store, assignment: &Assignment, student: &Person) -> Result<Self> {
        let Some(found) = find(&mut *store.read.acquire().await?, &assignment.id, &student.id).await? else {
            return Ok(Self::new(student.clone(), Notes::default()));
        };
        let work = Self::read(store, assignment, Whose::One(&found)).await?.pop();
        Ok(work.ok_or(sqlx::Error::RowNotFound)?)
    }

    fn new(student: Person, notes: Notes) -> Self {
        Self {
            members: vec![student],
            status: WorkStatus::NotStarted,
            project: None,
            hand_ins: Vec::new(),
            notes,
        }
    }

    fn settle_status(&mut self) {
        let last_hand_in = self.hand_ins.first().map(|hand_in| hand_in.sequence);
        self.status = match (self.notes.returned_after, last_hand_in) {
            (Some(_), _) if self.notes.returned_after >= last_hand_in => WorkStatus::Returned,
            (_, Some(_)) => WorkStatus::HandedIn,
            _ if self.project.is_some() => WorkStatus::Working,
            _ => WorkStatus::NotStarted,
        };
    }

    /// What is marked: the last hand-in, or until there is one, the copy.
    pub fn assessed(&self) -> Option<&ProjectId> {
        self.hand_ins.first().map(|hand_in| &hand_in.project).or(self.project.as_ref())
    }
}

pub async fn find(
    connection: &mut AnyConnection,
    assignment: &AssignmentId,
    student: &UserId,
) -> Result<Option<WorkId>> {
    let query =
        sqlx::query_scalar("SELECT work_id FROM work_members WHERE assignment_id = $1 AND user_id = $2");
    Ok(query.bind(assignment).bind(student).fetch_optional(connection).await?)
}

/// The class is locked.
pub async fn find_or_create(
    connection: &mut AnyConnection,
    assignment: &AssignmentId,
    student: &UserId,
) -> Result<WorkId> {
    if let Some(work) = find(connection, assignment, student).await? {
        return Ok(work);
    }
    let work = WorkId::random();
    let query = sqlx::query("INSERT INTO works (id, assignment_id) VALUES ($1, $2)");
    query.bind(&work).bind(assignment).execute(&mut *connection).await?;
    add_member(connection, assignment, &work, student).await?;
    Ok(work)
}

pub async fn add_member(
    connection: &mut AnyConnection,
    assignment: &AssignmentId,
    work: &WorkId,
    student: &UserId,
) -> Result<()> {
    let query = sqlx::query(
        "INSERT INTO work_members (assignment_id, user_id, work_id) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING",
    );
    query.bind(assignment).bind(student).bind(work).execute(connection).await?;
    Ok(())
}

pub async fn copy_of(connection: &mut AnyConnection, work: &WorkId) -> Result<Option<ProjectId>> {
    let query =
        sqlx::query_scalar("SELECT project_id FROM class_projects WHERE work_id = $1 AND kind = 'copy'");
    Ok(query.bind(work).fetch_optional(connection).await?)
}

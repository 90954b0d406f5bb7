//! The projects that a class holds: each assignment's starter, the students' copies, and what they hand in.

use std::collections::BTreeSet;
use std::sync::Arc;

use prose_lang::registry::Slot;
use prose_lang::script::Node;
use prose_lang::{Block, Category, Input, Project, Written};
use sqlx::AnyExecutor;

use super::access::Attendee;
use super::assignments::Assignment;
use super::{School, checks};
use crate::platform::error::{Error, Result};
use crate::platform::ids::{AssignmentId, ProjectId, WorkId};
use crate::platform::quota::Check;
use crate::platform::store::now;
use crate::realtime::Transaction;
use crate::versions::{self, Cause, NewProject, Patch, Payer};

/// The editor adds this to a one-shot action by itself.
const JUST_ONCE: &str = "logic.on_start";

#[derive(Clone, Copy)]
pub enum Purpose<'a> {
    Starter,
    Copy(&'a WorkId),
    HandIn(&'a WorkId),
}

/// The class is locked, and `grants::commit` follows, which gives the project its members.
pub async fn create(
    school: &School,
    transaction: &mut Transaction,
    maker: &Attendee,
    assignment: &Assignment,
    purpose: Purpose<'_>,
    content: &NewProject,
) -> Result<ProjectId> {
    // However full a student's storage is, they can start an assignment, and hand in what they have.
    let (kind, work, check) = match purpose {
        Purpose::Starter => ("starter", None, Check::Strict),
        Purpose::Copy(work) => ("copy", Some(work), Check::Waived),
        Purpose::HandIn(work) => ("hand_in", Some(work), Check::Grace),
    };
    transaction.charges.check = check;
    let payer = work.map_or(Payer::Assignment(&assignment.id), Payer::Work);
    let project = content.create(&school.versions, transaction, maker.id(), &assignment.name, payer).await?;
    sqlx::query(
        "INSERT INTO class_projects (project_id, assignment_id, kind, work_id, created_at, sequence)
         VALUES ($1, $2, $3, $4, $5, (SELECT COALESCE(MAX(sequence), 0) + 1 FROM class_projects WHERE work_id = $4))",
    )
    .bind(&project)
    .bind(&assignment.id)
    .bind(kind)
    .bind(work)
    .bind(now())
    .execute(&mut **transaction)
    .await?;
    versions::set_fixed(transaction, &project, work.is_some() && assignment.palette.is_some()).await?;
    Ok(project)
}

/// The starter as a student gets it: without the checks, and with only the blocks of the palette.
pub fn for_students(mut starter: Project, assignment: &Assignment) -> Result<Project> {
    checks::strip(&mut starter);
    let Some(palette) = &assignment.palette else { return Ok(starter) };
    let kept = with_what_they_need(palette.clone(), &starter);
    let mut categories = Vec::new();
    for Written { text, value } in &starter.categories {
        let text = Category::reduce(text, |block| kept.contains(&format!("{}.{block}", value.id)));
        let value = Arc::new(Category::parse(&text).map_err(Error::in_file(&value.id))?);
        if !value.blocks.is_empty() {
            categories.push(Written { text, value });
        }
    }
    Ok(Project { categories, ..starter })
}

/// Without these, a copy would have errors that its student could not mend.
fn with_what_they_need(mut kinds: BTreeSet<String>, starter: &Project) -> BTreeSet<String> {
    for script in &starter.scripts {
        script.script.walk(|node| kinds.extend([node.kind()]));
    }
    let registry = starter.registry();
    let mut waiting: Vec<String> = kinds.iter().cloned().collect();
    while let Some(kind) = waiting.pop() {
        let Some(definition) = registry.definition(&Block::of_kind(&kind)) else { continue };
        let mut needed: Vec<String> = definition.once.then(|| JUST_ONCE.to_owned()).into_iter().collect();
        for default in
            definition.slots().filter_map(|slot: &Slot| slot.default.as_ref().and_then(Input::as_block))
        {
            Node::Block(default).walk(&mut |node| needed.push(node.kind()));
        }
        waiting.extend(needed.into_iter().filter(|kind| kinds.insert(kind.clone())));
    }
    kinds
}

/// Gives the copies that exist the blocks that a new one would get.
pub struct Repainting(Vec<Patch>);

async fn copies_of(database: impl AnyExecutor<'_>, assignment: &AssignmentId) -> Result<BTreeSet<ProjectId>> {
    let query = sqlx::query_scalar(
        "SELECT project_id FROM class_projects WHERE assignment_id = $1 AND kind = 'copy'",
    );
    Ok(query.bind(assignment).fetch_all(database).await?.into_iter().collect())
}

impl Repainting {
    pub async fn plan(
        school: &School,
        teacher: &Attendee,
        assignment: &Assignment,
        starter: Project,
    ) -> Result<Self> {
        let (categories, mut patches) = (for_students(starter, assignment)?.categories, Vec::new());
        for project in copies_of(&school.hub.store.read, &assignment.id).await? {
            let mut patch = Patch::new(school.versions.current(&project).await?, Some(teacher.id()));
            patch.set_categories(categories.clone());
            patches.push(patch);
        }
        Ok(Self(patches))
    }

    /// The class is locked. It writes nothing, and says so, if a student has started since the plan.
    pub async fn write(self, transaction: &mut Transaction, assignment: &Assignment) -> Result<bool> {
        let copies = copies_of(&mut **transaction, &assignment.id).await?;
        if copies.iter().ne(self.0.iter().map(|patch| &patch.base.project)) {
            return Ok(false);
        }
        // One student whose storage is full must not hold up the class.
        transaction.charges.check = Check::Waived;
        for (project, patch) in copies.iter().zip(self.0) {
            versions::set_fixed(transaction, project, false).await?;
            patch.write(transaction, Cause::Edit, None).await?;
            versions::set_fixed(transaction, project, assignment.palette.is_some()).await?;
        }
        Ok(true)
    }
}

//! What a teacher does with work: putting students in groups, answering a hand, and marking.

use std::collections::{HashMap, HashSet};

use axum::extract::State;
use axum::http::StatusCode;
use serde::Deserialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::Routes;
use super::School;
use super::access::Teacher;
use super::grants::{Audience, Scope};
use super::students::{Enrolment, not_in_class};
use super::{grants, lock, works};
use crate::accounts::users::username_key;
use crate::platform::error::{Error, Result};
use crate::platform::http::{Input, Path, clean_name, clean_text};
use crate::platform::ids::{AssignmentId, UserId, WorkId};
use crate::platform::limits::MAX_WRITING_CHARS;
use crate::platform::store::now;
use crate::realtime::Transaction;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(set_groups)).routes(routes!(lower_hand)).routes(routes!(return_work))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Groups {
    /// The usernames of each group. Whoever is in none works alone.
    groups: Vec<Vec<String>>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Assessment {
    /// In whatever form the school uses: `8/10`, `B`, `Well done`.
    mark: Option<String>,
    feedback: Option<String>,
}

/// Puts students in groups, each of which shares one copy and one mark. Those who have started stay with their
/// work, and others can be added to them.
#[utoipa::path(put, path = "/assignments/{assignment}/groups", request_body = Groups, responses((status = 204)))]
async fn set_groups(
    State(school): State<School>,
    teacher: Teacher,
    Path(id): Path<AssignmentId>,
    Input(Groups { groups }): Input<Groups>,
) -> Result<StatusCode> {
    teacher.require_active()?;
    let students =
        Enrolment::all(&school.hub.store, &teacher).await?.into_iter().filter(|student| !student.former);
    let students: HashMap<String, UserId> =
        students.map(|student| (username_key(&student.person.username), student.person.id)).collect();
    let mut transaction = school.hub.begin().await?;
    lock(&mut transaction, &teacher.class).await?;
    let query = sqlx::query_as(
        "SELECT g.user_id, w.hand_raised_at, w.hand_sequence FROM works w JOIN work_members g ON g.work_id = w.id
         WHERE w.assignment_id = $1 AND w.hand_raised_at IS NOT NULL ORDER BY w.hand_sequence",
    );
    let hands: Vec<(UserId, i64, i64)> = query.bind(&id).fetch_all(&mut *transaction).await?;
    let query = sqlx::query(
        "DELETE FROM works WHERE assignment_id = $1 AND returned_at IS NULL
           AND NOT EXISTS (SELECT 1 FROM class_projects WHERE work_id = works.id)",
    );
    query.bind(&id).execute(&mut *transaction).await?;

    let mut placed = HashSet::new();
    for group in groups {
        let (mut members, mut begun) = (Vec::new(), None::<(WorkId, &String)>);
        for username in &group {
            let student = students.get(&username_key(username)).ok_or_else(|| not_in_class(username))?;
            if !placed.insert(student) {
                return Err(Error::Invalid(format!("“{username}” is named twice.")));
            }
            members.push(student);
            match (works::find(&mut transaction, &id, student).await?, &begun) {
                (Some(own), Some((other, partner))) if own != *other => {
                    return Err(Error::Conflict(format!(
                        "“{partner}” and “{username}” each have work of their own already, so they cannot be one group."
                    )));
                }
                (Some(own), _) => begun = Some((own, username)),
                (None, _) => {}
            }
        }
        let work = match (begun, members.first()) {
            (Some((work, _)), _) => work,
            (None, Some(first)) => works::find_or_create(&mut transaction, &id, first).await?,
            (None, None) => continue,
        };
        for student in members {
            works::add_member(&mut transaction, &id, &work, student).await?;
        }
    }
    for (student, raised_at, sequence) in hands {
        let work = works::find_or_create(&mut transaction, &id, &student).await?;
        let query =
            sqlx::query("UPDATE works SET hand_raised_at = COALESCE(hand_raised_at, $2), hand_sequence = COALESCE(hand_sequence, $3)
             WHERE id = $1");
        query.bind(&work).bind(raised_at).bind(sequence).execute(&mut *transaction).await?;
    }
    grants::commit(transaction, &teacher.class, Scope::Class).await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn begin(
    school: &School,
    teacher: &Teacher,
    id: &AssignmentId,
    username: &str,
) -> Result<(Transaction, WorkId)> {
    teacher.require_active()?;
    let student = Enrolment::named(&school.hub.store, teacher, username).await?;
    let mut transaction = school.hub.begin().await?;
    lock(&mut transaction, &teacher.class).await?;
    let work = works::find_or_create(&mut transaction, id, &student.person.id).await?;
    Ok((transaction, work))
}

async fn finish(mut transaction: Transaction, work: &WorkId) -> Result<StatusCode> {
    grants::announce(&mut transaction, Audience::Work(work)).await?;
    transaction.commit().await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Lowers a student's hand, once they have been helped.
#[utoipa::path(delete, path = "/assignments/{assignment}/students/{username}/hand", responses((status = 204)))]
async fn lower_hand(
    State(school): State<School>,
    teacher: Teacher,
    Path((id, username)): Path<(AssignmentId, String)>,
) -> Result<StatusCode> {
    let (mut transaction, work) = begin(&school, &teacher, &id, &username).await?;
    let query = sqlx::query("UPDATE works SET hand_raised_at = NULL, hand_sequence = NULL WHERE id = $1");
    query.bind(&work).execute(&mut *transaction).await?;
    finish(transaction, &work).await
}

/// Returns a student's work, or their group's, with a mark and feedback, which they see at once.
#[utoipa::path(
    put, path = "/assignments/{assignment}/students/{username}/feedback", request_body = Assessment,
    responses((status = 204)),
)]
async fn return_work(
    State(school): State<School>,
    teacher: Teacher,
    Path((id, username)): Path<(AssignmentId, String)>,
    Input(assessment): Input<Assessment>,
) -> Result<StatusCode> {
    let mark = assessment.mark.filter(|mark| !mark.trim().is_empty());
    let mark = mark.as_deref().map(clean_name).transpose()?.unwrap_or_default();
    let feedback = clean_text("The feedback", &assessment.feedback.unwrap_or_default(), MAX_WRITING_CHARS)?;
    let (mut transaction, work) = begin(&school, &teacher, &id, &username).await?;
    let query = sqlx::query(
        "UPDATE works SET mark = $2, feedback = $3, returned_at = $4, returned_after = (
             SELECT COALESCE(MAX(sequence), 0) FROM class_projects WHERE work_id = $1 AND kind = 'hand_in')
         WHERE id = $1",
    );
    query.bind(&work).bind(mark).bind(feedback).bind(now()).execute(&mut *transaction).await?;
    finish(transaction, &work).await
}

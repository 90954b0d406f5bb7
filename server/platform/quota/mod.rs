//! How much each person may store, and how much they have. `docs/projects.md` has the rules.
//!
//! Every project is charged to one account, which has a running total, so a check reads one row. An account's id is
//! that of an owner, or in a class that of a student's work or of the starter's assignment. So a person's own total holds
//! only what they can erase.

mod charges;

use std::collections::HashMap;

pub use charges::{Charges, Check};
use serde::Serialize;
use sqlx::{AnyConnection, AssertSqlSafe, FromRow};
use utoipa::ToSchema;

use super::error::{Error, Result};
use super::ids::{ProjectId, UserId};
use super::store::{self, Flag};

pub const MIB: i64 = 1024 * 1024;
/// What a row costs besides its content. The migration that counts older data has the same figures.
const ROW_BYTES: i64 = 256;
/// For what a project has only a limited number of, such as channels and tokens.
const PROJECT_BYTES: i64 = 64 * 1024;
/// However much of a student's other work there is, each assignment has this fraction of the default quota.
const RESERVED_FOR_A_WORK: i64 = 64;
const ROWS_IN_A_STATEMENT: usize = 32;

/// What a row with this much content is charged.
pub fn cost(content_bytes: usize) -> i64 {
    ROW_BYTES + content_bytes as i64
}

/// The bytes that someone may store, unless an admin has given them another figure.
#[derive(Clone, Copy)]
pub struct Quota(pub i64);

impl Default for Quota {
    fn default() -> Self {
        Self(512 * MIB)
    }
}

/// How much one person stores, and may.
#[derive(Serialize, FromRow, ToSchema)]
pub struct Totals {
    /// Of the projects that are charged to them, deleted ones too.
    bytes: i64,
    /// Of their copies and hand-ins in classes. These have a quota of the same size to themselves.
    class_bytes: i64,
    quota: i64,
    /// Whether an admin has set it, in place of the server's default.
    #[sqlx(try_from = "Flag")]
    has_own_quota: bool,
}

impl Totals {
    /// For a query of the table `users`, whose `$1` is the default quota.
    pub const COLUMNS: &str = "
        COALESCE((SELECT bytes FROM storage_accounts a WHERE a.id = users.id), 0) AS bytes,
        (SELECT CAST(COALESCE(SUM(a.bytes), 0) AS BIGINT) FROM work_members g JOIN storage_accounts a ON a.id = g.work_id
         WHERE g.user_id = users.id) AS class_bytes,
        COALESCE(quota, $1) AS quota, CASE WHEN quota IS NULL THEN 0 ELSE 1 END AS has_own_quota";
}

/// A project, and the account that it is charged to.
#[derive(FromRow)]
pub struct Usage {
    project_id: ProjectId,
    pub project_bytes: i64,
    account_id: String,
    account_bytes: i64,
    /// Its payer got it from an owner who left, and has not taken it over.
    #[sqlx(try_from = "Flag")]
    pub is_inherited: bool,
    /// `None` in a class.
    pub payer_id: Option<UserId>,
    payer_name: Option<String>,
    own_quota: Option<i64>,
}

impl Usage {
    pub async fn of(connection: &mut AnyConnection, project: &ProjectId) -> Result<Self> {
        let usage = Self::of_all(connection, &[project]).await?.remove(project);
        usage.ok_or_else(|| Error::NotFound("such project".to_owned()))
    }

    /// Leaves out those that have been erased.
    async fn of_all(
        connection: &mut AnyConnection,
        projects: &[&ProjectId],
    ) -> Result<HashMap<ProjectId, Self>> {
        let mut all = HashMap::new();
        for chunk in projects.chunks(ROWS_IN_A_STATEMENT) {
            let padded = padded(chunk.iter().map(|project| project.as_ref()).collect());
            let query = sqlx::query_as::<_, Self>(AssertSqlSafe(format!(
                "SELECT s.project_id, s.bytes AS project_bytes, s.account_id, COALESCE(a.bytes, 0) AS account_bytes,
                        s.is_inherited, u.id AS payer_id, u.name AS payer_name, u.quota AS own_quota
                 FROM project_storage s LEFT JOIN storage_accounts a ON a.id = s.account_id
                      LEFT JOIN users u ON u.id = s.account_id
                 WHERE s.project_id IN ({})",
                store::values(padded.len(), 1),
            )));
            let query = padded.into_iter().fold(query, |query, project| query.bind(project));
            let rows = query.fetch_all(&mut *connection).await?;
            all.extend(rows.into_iter().map(|usage| (usage.project_id.clone(), usage)));
        }
        Ok(all)
    }

    /// Whether it depends on the same students' other work if `bytes` more fit.
    fn needs_class_room(&self, quota: Quota, bytes: i64) -> bool {
        self.payer_id.is_none() && self.account_bytes + bytes > quota.0 / RESERVED_FOR_A_WORK
    }

    /// Whether the account has room for `bytes` more.
    pub async fn fits(
        &self,
        connection: &mut AnyConnection,
        quota: Quota,
        bytes: i64,
        check: Check,
    ) -> Result<bool> {
        let limit = if self.payer_id.is_some() {
            // So that what others hand someone never fills their storage.
            self.own_quota.unwrap_or(quota.0) / if self.is_inherited { 2 } else { 1 }
        } else if self.needs_class_room(quota, bytes) {
            self.class_room(connection, quota).await?.max(quota.0 / RESERVED_FOR_A_WORK)
        } else {
            return Ok(true);
        };
        Ok(check.allows(self.account_bytes + bytes, limit))
    }

    /// The most that one of a work's students has left of their quota for class work. A starter has its teachers' quota.
    async fn class_room(&self, connection: &mut AnyConnection, quota: Quota) -> Result<i64> {
        let query = sqlx::query_scalar(
            "SELECT COALESCE(MAX(COALESCE(u.quota, $2) - (
                 SELECT CAST(COALESCE(SUM(a.bytes), 0) AS BIGINT)
                 FROM work_members g JOIN storage_accounts a ON a.id = g.work_id
                 WHERE g.user_id = u.id AND g.work_id <> $1)), $2)
             FROM users u WHERE u.id IN (
                 SELECT user_id FROM work_members WHERE work_id = $1
                 UNION SELECT m.user_id FROM assignments a JOIN class_members m ON m.class_id = a.class_id
                       WHERE a.id = $1 AND m.role = 'teacher')",
        );
        Ok(query.bind(&self.account_id).bind(quota.0).fetch_one(connection).await?)
    }

    /// Why something does not fit, and what to do about it.
    pub fn explanation(&self) -> String {
        match &self.payer_name {
            Some(name) if self.is_inherited => format!(
                "This project was left to {name}, and can fill only half of their storage. {name} can take it over \
                 under Storage on their account page, which lifts that limit."
            ),
            Some(name) => format!(
                "There is not enough room in {name}’s storage. {name} can erase projects for good under Storage on \
                 their account page, or an admin can give them more."
            ),
            None => "There is not enough storage left for this class work. An admin can give more to the person whose \
                     work it is."
                .to_owned(),
        }
    }
}

impl Quota {
    /// Says for each edit whether it may be stored: all may, until their account is full. People have seen an edit before
    /// it is stored, so the one that fills an account is not refused for its size.
    pub async fn admit(
        self,
        connection: &mut AnyConnection,
        edits: &[(&ProjectId, i64)],
    ) -> Result<Vec<bool>> {
        let usages = Usage::of_all(connection, &Vec::from_iter(edits.iter().map(|(id, _)| *id))).await?;
        let (mut admitted, mut added) = (Vec::new(), HashMap::new());
        for (project, bytes) in edits {
            // Whoever writes to an erased project finds that out by itself.
            let Some(usage) = usages.get(project) else {
                admitted.push(true);
                continue;
            };
            let added: &mut i64 = added.entry(&usage.account_id).or_default();
            let fits = usage.fits(connection, self, *added + 1, Check::Strict).await?;
            *added += if fits { *bytes } else { 0 };
            admitted.push(fits);
        }
        Ok(admitted)
    }
}

/// Adds rows that match nothing, so that a few prepared statements serve every size of batch.
fn padded<T: Clone + Default>(mut rows: Vec<T>) -> Vec<T> {
    rows.resize(rows.len().next_power_of_two(), T::default());
    rows
}

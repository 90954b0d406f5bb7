//! What one transaction adds to the running totals, or takes from them.
//!
//! They are written last, and in one order. So a long transaction holds no row that other projects' saves need, and
//! no two deadlock over them.

use std::collections::{BTreeMap, HashMap};

use sqlx::{AnyConnection, AssertSqlSafe};

use super::{PROJECT_BYTES, Quota, ROWS_IN_A_STATEMENT, Usage, cost, padded};
use crate::platform::error::Result;
use crate::platform::ids::{ProjectId, UserId};
use crate::platform::store::{self, Store};

/// How far a transaction may fill an account.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Check {
    #[default]
    Strict,
    /// To half as much again, for what must still work when it is full, such as handing in.
    Grace,
    /// For what has been checked already, or cannot be repeated.
    Waived,
}

impl Check {
    pub(super) fn allows(self, bytes: i64, limit: i64) -> bool {
        match self {
            Self::Strict => bytes <= limit,
            Self::Grace => bytes <= limit.saturating_add(limit / 2),
            Self::Waived => true,
        }
    }
}

enum Transfer {
    Release,
    To {
        payer: UserId,
        is_inherited: bool,
    },
    /// To an owner, if the payer is not one any more.
    FollowOwners,
}

#[derive(Default)]
pub struct Charges {
    pub check: Check,
    bytes: BTreeMap<ProjectId, i64>,
    transfers: HashMap<ProjectId, Transfer>,
}

impl Charges {
    /// For a new project.
    pub async fn open(
        &mut self,
        connection: &mut AnyConnection,
        project: &ProjectId,
        account: &str,
    ) -> Result<()> {
        let query =
            sqlx::query("INSERT INTO project_storage (project_id, account_id, bytes) VALUES ($1, $2, 0)");
        query.bind(project).bind(account).execute(connection).await?;
        self.add(project, PROJECT_BYTES);
        Ok(())
    }

    /// A negative amount gives room back.
    pub fn add(&mut self, project: &ProjectId, bytes: i64) {
        if bytes != 0 {
            *self.bytes.entry(project.clone()).or_default() += bytes;
        }
    }

    /// For deleted rows, which had this much content each.
    pub fn refund(&mut self, project: &ProjectId, sizes: Vec<i64>) {
        self.add(project, -sizes.into_iter().map(|size| cost(size as usize)).sum::<i64>());
    }

    pub fn of(&self, project: &ProjectId) -> i64 {
        self.bytes.get(project).copied().unwrap_or(0)
    }

    /// For a project that is erased.
    pub fn release(&mut self, project: &ProjectId) {
        self.transfers.insert(project.clone(), Transfer::Release);
    }

    pub fn transfer(&mut self, project: &ProjectId, payer: &UserId, is_inherited: bool) {
        self.transfers.insert(project.clone(), Transfer::To { payer: payer.clone(), is_inherited });
    }

    /// For a project that has lost an owner. This is never refused.
    pub fn follow_owners(&mut self, project: &ProjectId) {
        self.transfers.entry(project.clone()).or_insert(Transfer::FollowOwners);
    }

    /// Writes the totals. Gives a project that has grown too much, if there is one.
    pub async fn settle(
        mut self,
        store: &Store,
        connection: &mut AnyConnection,
        quota: Quota,
    ) -> Result<Option<Usage>> {
        self.transfers.keys().for_each(|project| _ = self.bytes.entry(project.clone()).or_default());
        let (mut accounts, mut grown) = (BTreeMap::<String, i64>::new(), Vec::new());
        for (project, account, total) in add_to_projects(store, connection, &self.bytes).await? {
            let (added, transfer) = (self.bytes[&project], self.transfers.get(&project));
            let heir = match transfer {
                Some(transfer) => transfer.write(connection, &project, &account).await?,
                None => Some(account.clone()),
            };
            if added > 0 || matches!(transfer, Some(Transfer::To { .. })) && heir.as_ref() != Some(&account) {
                grown.push(project);
            }
            *accounts.entry(account).or_default() -= total - added;
            heir.into_iter().for_each(|heir| *accounts.entry(heir).or_default() += total);
        }
        accounts.retain(|_, bytes| *bytes != 0);
        add_to_accounts(connection, &accounts).await?;

        if self.check == Check::Waived {
            return Ok(None);
        }
        for usage in Usage::of_all(connection, &Vec::from_iter(&grown)).await?.into_values() {
            if usage.needs_class_room(quota, 0) {
                // The answer depends on other accounts, whose rows are not locked.
                store.lock(connection, "class storage", false).await?;
            }
            if !usage.fits(connection, quota, 0, self.check).await? {
                return Ok(Some(usage));
            }
        }
        Ok(None)
    }
}

impl Transfer {
    /// Gives the account that the project is charged to afterwards.
    async fn write(
        &self,
        connection: &mut AnyConnection,
        project: &ProjectId,
        account: &str,
    ) -> Result<Option<String>> {
        let query = match self {
            Self::Release => {
                let query = sqlx::query("DELETE FROM project_storage WHERE project_id = $1");
                query.bind(project).execute(connection).await?;
                return Ok(None);
            }
            Self::To { payer, is_inherited } => sqlx::query_scalar(
                "UPDATE project_storage SET account_id = $2, is_inherited = $3 WHERE project_id = $1 RETURNING account_id",
            )
            .bind(project)
            .bind(payer)
            .bind(i64::from(*is_inherited)),
            Self::FollowOwners => sqlx::query_scalar(
                "WITH owners AS (SELECT user_id FROM members WHERE project_id = $1 AND role = 'owner')
                 UPDATE project_storage SET account_id = (SELECT MIN(user_id) FROM owners), is_inherited = 0
                 WHERE project_id = $1 AND EXISTS (SELECT 1 FROM owners) AND account_id NOT IN (SELECT user_id FROM owners)
                 RETURNING account_id",
            )
            .bind(project),
        };
        Ok(query.fetch_optional(connection).await?.or_else(|| Some(account.to_owned())))
    }
}

/// Gives each project that is still there, with its account and its new total.
async fn add_to_projects(
    store: &Store,
    connection: &mut AnyConnection,
    bytes: &BTreeMap<ProjectId, i64>,
) -> Result<Vec<(ProjectId, String, i64)>> {
    let (rows, mut totals) =
        (Vec::from_iter(bytes.iter().map(|(id, bytes)| (id.as_ref(), *bytes))), Vec::new());
    for chunk in rows.chunks(ROWS_IN_A_STATEMENT).map(|chunk| padded(chunk.to_vec())) {
        let query = sqlx::query_as(AssertSqlSafe(format!(
            "WITH added (id, amount) AS ({})
             UPDATE project_storage SET bytes = bytes + (SELECT amount FROM added WHERE id = project_id)
             WHERE project_id IN (SELECT project_id FROM project_storage WHERE project_id IN (SELECT id FROM added)
                                  ORDER BY project_id {})
             RETURNING project_id, account_id, bytes",
            store::values(chunk.len(), 2),
            store.locking_rows(),
        )));
        let query = chunk.into_iter().fold(query, |query, (id, bytes)| query.bind(id).bind(bytes));
        totals.extend(query.fetch_all(&mut *connection).await?);
    }
    Ok(totals)
}

async fn add_to_accounts(connection: &mut AnyConnection, bytes: &BTreeMap<String, i64>) -> Result<()> {
    let rows = Vec::from_iter(bytes.iter().map(|(id, bytes)| (id.as_str(), *bytes)));
    for chunk in rows.chunks(ROWS_IN_A_STATEMENT).map(|chunk| padded(chunk.to_vec())) {
        let query = sqlx::query_as::<_, (String, i64)>(AssertSqlSafe(format!(
            "WITH added (id, amount) AS ({})
             INSERT INTO storage_accounts (id, bytes) SELECT id, amount FROM added WHERE amount <> 0
             ON CONFLICT (id) DO UPDATE SET bytes = storage_accounts.bytes + excluded.bytes RETURNING id, bytes",
            store::values(chunk.len(), 2),
        )));
        let query = chunk.into_iter().fold(query, |query, (id, bytes)| query.bind(id).bind(bytes));
        // So nothing is left of an erased person's account.
        for (empty, _) in query.fetch_all(&mut *connection).await?.iter().filter(|(_, bytes)| *bytes == 0) {
            sqlx::query("DELETE FROM storage_accounts WHERE id = $1")
                .bind(empty)
                .execute(&mut *connection)
                .await?;
        }
    }
    Ok(())
}

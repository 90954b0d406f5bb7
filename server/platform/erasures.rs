//! The queue of what has been put out of everyone's reach, and whose rows are still to be deleted. The folder `erasure`
//! works through it.

use sqlx::{AnyConnection, AnyExecutor, AssertSqlSafe};

use super::store::values;

#[derive(Clone, Copy)]
pub enum Kind {
    Class,
    User,
    Project,
    /// Something that referred to it has gone. It is kept if anything else does.
    Blob,
    /// A user whose rows have gone, and whose id may still stand in documents' logs.
    Author,
}

impl Kind {
    pub fn as_str(self) -> &'static str {
        ["class", "user", "project", "blob", "author"][self as usize]
    }

    pub async fn add(
        self,
        connection: &mut AnyConnection,
        ids: &[impl AsRef<str> + Sync],
    ) -> sqlx::Result<()> {
        if ids.is_empty() {
            return Ok(());
        }
        let rows = values(ids.len(), 2);
        let mut query = sqlx::query(AssertSqlSafe(format!(
            "INSERT INTO erasures (kind, id) {rows} ON CONFLICT DO NOTHING"
        )));
        for id in ids {
            query = query.bind(self.as_str()).bind(id.as_ref());
        }
        query.persistent(ids.len() == 1).execute(connection).await.map(drop)
    }

    pub async fn remove(self, connection: &mut AnyConnection, id: &str) -> sqlx::Result<()> {
        let query = sqlx::query("DELETE FROM erasures WHERE kind = $1 AND id = $2");
        query.bind(self.as_str()).bind(id).execute(connection).await.map(drop)
    }
}

/// Whether nothing is left but ids in logs.
pub async fn are_rows_deleted(database: impl AnyExecutor<'_>) -> sqlx::Result<bool> {
    let query =
        sqlx::query("SELECT 1 FROM erasures WHERE kind IN ('class', 'user', 'project', 'blob') LIMIT 1");
    Ok(query.fetch_optional(database).await?.is_none())
}

pub async fn is_empty(database: impl AnyExecutor<'_>) -> sqlx::Result<bool> {
    Ok(sqlx::query("SELECT 1 FROM erasures LIMIT 1").fetch_optional(database).await?.is_none())
}

//! Takes a table's rows a few at a time.

use std::time::Duration;

use sqlx::{AnyConnection, AssertSqlSafe};
use tokio::time::Instant;

use crate::platform::error::Result;

pub const ROWS_IN_A_BATCH: usize = 128;
/// A batch ends with the row that passes this.
pub const BYTES_IN_A_BATCH: i64 = 256 * 1024;
/// A step begins no new batch after this.
const STEP_TIME: Duration = Duration::from_millis(3);

/// The rows of one table that belong to whatever is being erased. All but the table's name is SQL.
pub struct Rows {
    table: &'static str,
    key: &'static str,
    /// `$1` is the id of what is being erased.
    filter: &'static str,
    bytes: &'static str,
    /// The rows stay, without this column's value.
    cleared: Option<&'static str>,
    returned: &'static str,
    refund: &'static str,
}

impl Rows {
    pub const fn of(table: &'static str, key: &'static str, filter: &'static str) -> Self {
        Self {
            table,
            key,
            filter,
            bytes: "0",
            cleared: None,
            returned: "CAST(NULL AS TEXT)",
            refund: "CAST(NULL AS BIGINT)",
        }
    }

    pub const fn weighing(self, bytes: &'static str) -> Self {
        Self { bytes, ..self }
    }

    pub const fn clearing(self, column: &'static str) -> Self {
        Self { cleared: Some(column), ..self }
    }

    pub const fn returning(self, returned: &'static str) -> Self {
        Self { returned, ..self }
    }

    /// For rows that are charged to a project that stays.
    pub const fn refunding(self, bytes: &'static str) -> Self {
        Self { bytes, refund: bytes, ..self }
    }

    fn statement(&self) -> String {
        let Self { table, key, filter, bytes, cleared, returned, refund } = self;
        let action = match cleared {
            Some(column) => format!("UPDATE {table} SET {column} = NULL"),
            None => format!("DELETE FROM {table}"),
        };
        format!(
            "{action} WHERE ({key}) IN (
                 SELECT {key} FROM (
                     SELECT {key}, SUM(weight) OVER (ROWS UNBOUNDED PRECEDING) - weight AS earlier
                     FROM (SELECT {key}, {bytes} AS weight FROM {table} WHERE {filter} LIMIT {ROWS_IN_A_BATCH}) AS some_rows
                 ) AS summed WHERE earlier < {BYTES_IN_A_BATCH}
             ) RETURNING {returned}, {refund}"
        )
    }
}

pub struct Progress {
    pub is_done: bool,
    /// What the rows were `returning` and `refunding`.
    pub returned: Vec<(String, Option<i64>)>,
}

/// Goes through `all` in order, for one step's time.
pub async fn remove(connection: &mut AnyConnection, all: &[Rows], id: &str) -> Result<Progress> {
    let (started, mut returned) = (Instant::now(), Vec::new());
    for rows in all {
        loop {
            let query = sqlx::query_as(AssertSqlSafe(rows.statement())).bind(id);
            let batch: Vec<(Option<String>, Option<i64>)> = query.fetch_all(&mut *connection).await?;
            if batch.is_empty() {
                break;
            }
            returned.extend(batch.into_iter().filter_map(|(text, refund)| Some((text?, refund))));
            if started.elapsed() > STEP_TIME || returned.len() >= ROWS_IN_A_BATCH {
                return Ok(Progress { is_done: false, returned });
            }
        }
    }
    Ok(Progress { is_done: true, returned })
}

/// How many of these rows, by their sizes, make one batch.
pub fn count(sizes: impl IntoIterator<Item = i64>) -> usize {
    let earlier = sizes.into_iter().scan(0, |sum, size| Some(std::mem::replace(sum, *sum + size)));
    earlier.take_while(|earlier| *earlier < BYTES_IN_A_BATCH).count()
}

//! Looks for what should have been erased.

use sqlx::any::AnyRow;
use sqlx::{AssertSqlSafe, Row};

use super::{Studio, eventually};

/// The tables in which any row has this text.
pub async fn tables_with(studio: &Studio, text: &str) -> Vec<String> {
    let mut database = studio.database().await;
    let listing = match studio.is_sqlite() {
        true => "SELECT name FROM sqlite_master WHERE type = 'table'",
        false => "SELECT table_name::text FROM information_schema.tables WHERE table_schema = 'public'",
    };
    let tables: Vec<String> = sqlx::query_scalar(listing).fetch_all(&mut database).await.unwrap();
    let has_it = |row: &AnyRow| {
        let bytes =
            |at| row.try_get::<String, _>(at).map(Vec::from).or_else(|_| row.try_get::<Vec<u8>, _>(at));
        (0..row.len()).flat_map(bytes).any(|bytes| String::from_utf8_lossy(&bytes).contains(text))
    };
    let mut found = Vec::new();
    for table in tables.into_iter().filter(|table| !table.starts_with('_')) {
        let rows =
            sqlx::query(AssertSqlSafe(format!("SELECT * FROM {table}"))).fetch_all(&mut database).await;
        found.extend(rows.unwrap().iter().any(has_it).then_some(table));
    }
    found
}

/// Whether SQLite's files have any of these texts, in use or not. PostgreSQL's are not ours to read.
pub fn files_have(studio: &Studio, texts: &[&str]) -> bool {
    let Some(path) = studio.database_url.strip_prefix("sqlite://") else { return false };
    ["-wal", ""].into_iter().any(|ending| {
        let bytes = std::fs::read(format!("{path}{ending}")).unwrap_or_default();
        let content = String::from_utf8_lossy(&bytes);
        texts.iter().any(|text| content.contains(text))
    })
}

pub async fn await_no_trace(studio: &Studio, texts: &[&str]) {
    for text in texts {
        eventually(&format!("{text} in no table"), async || tables_with(studio, text).await.is_empty()).await;
    }
    eventually("no trace in the files", async || !files_have(studio, texts)).await;
}

//! What holds for the tables as a whole.

use sqlx::{Connection, SqliteConnection};

#[test]
fn the_two_sets_of_migrations_differ_only_in_the_type_of_bytes() {
    let body = |sql: &str| sql.split_once("TABLE").unwrap().1.replace("BYTEA", "BLOB");
    let [sqlite, postgres] = [sqlx::migrate!("migrations/sqlite"), sqlx::migrate!("migrations/postgres")]
        .map(|all| all.iter().map(|migration| body(migration.sql.as_str())).collect::<Vec<_>>());
    assert_eq!(sqlite, postgres);
}

/// Without one, deleting a user or a project reads a whole table.
#[tokio::test]
async fn every_foreign_key_has_an_index() {
    let mut database = SqliteConnection::connect("sqlite::memory:").await.unwrap();
    sqlx::migrate!("migrations/sqlite").run(&mut database).await.unwrap();
    let query = sqlx::query_scalar(
        r#"SELECT t.name || '.' || k."from" FROM sqlite_schema t, pragma_foreign_key_list(t.name) k
           WHERE t.type = 'table' AND k.seq = 0 AND NOT EXISTS (
               SELECT 1 FROM pragma_index_list(t.name) i, pragma_index_info(i.name) c
               WHERE c.seqno = 0 AND c.name = k."from" AND NOT i.partial)"#,
    );
    let without: Vec<String> = query.fetch_all(&mut database).await.unwrap();
    assert_eq!(without, [""; 0]);
}

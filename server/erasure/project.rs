//! Deleting the rows of a project that `versions::erase` has queued, and then the content that only it had.

use super::batch::{self, ROWS_IN_A_BATCH, Rows};
use crate::platform::erasures::Kind;
use crate::platform::error::Result;
use crate::platform::{blobs, chunks};
use crate::realtime::Transaction;

const OWN: &str = "project_id = $1";
const OF_DOCUMENTS: &str = "document_id IN (SELECT id FROM documents WHERE project_id = $1)";
const OF_SCRIPTS: &str = "script_id IN (SELECT id FROM scripts WHERE project_id = $1)";
const OF_THREADS: &str =
    "thread_id IN (SELECT t.id FROM threads t JOIN scripts s ON s.id = t.script_id WHERE s.project_id = $1)";

/// All of which a project can have many, each before those that it refers to. What is returned is a blob's hash.
const ROWS: &[Rows] = &[
    Rows::of("tokens", "id", OWN),
    Rows::of("document_log", "document_id, position", OF_DOCUMENTS).weighing("LENGTH(records)"),
    Rows::of("checkpoints", "document_id, position", OF_DOCUMENTS).weighing("LENGTH(state)"),
    Rows::of("documents", "id", OWN).returning("seed"),
    Rows::of("comments", "thread_id, number", OF_THREADS).weighing("OCTET_LENGTH(text)"),
    Rows::of("thread_reads", "thread_id, user_id", OF_THREADS),
    Rows::of("threads", "id", OF_SCRIPTS).weighing("COALESCE(OCTET_LENGTH(quote), 0)"),
    Rows::of("named_versions", "script_id, position", OF_SCRIPTS),
    Rows::of("scripts", "id", OWN),
    Rows::of("release_scripts", "project_id, release, script_id", OWN),
    Rows::of("releases", "project_id, number", OWN).weighing("OCTET_LENGTH(note)").returning("hash"),
    Rows::of("parts", "project_id, item, version", OWN).weighing("LENGTH(content)"),
    Rows::of("compiles", "project_id, item", OWN).weighing("OCTET_LENGTH(diagnostics) + OCTET_LENGTH(facts)"),
    Rows::of("files", "project_id, item, version", OWN).returning("hash"),
    Rows::of("older_files", "id", OWN).returning("hash"),
    Rows::of("changes", "project_id, version", OWN),
];

pub async fn step(transaction: &mut Transaction, project: &str) -> Result<()> {
    // Locked, so that a change that was under way adds no reference to a blob after the last has been queued.
    let lock = sqlx::query("UPDATE projects SET version = version WHERE id = $1");
    lock.bind(project).execute(&mut **transaction).await?;
    let progress = batch::remove(transaction, ROWS, project).await?;
    let hashes: Vec<_> = progress.returned.into_iter().map(|(hash, _)| hash).collect();
    Kind::Blob.add(transaction, &hashes).await?;
    if progress.is_done {
        sqlx::query("DELETE FROM projects WHERE id = $1").bind(project).execute(&mut **transaction).await?;
        Kind::Project.remove(transaction, project).await?;
    }
    Ok(())
}

pub async fn free_blobs(transaction: &mut Transaction) -> Result<()> {
    let query = sqlx::query_as(
        "SELECT e.id, CAST(COALESCE((SELECT LENGTH(content) FROM blobs WHERE hash = e.id), 0) AS BIGINT)
         FROM erasures e WHERE e.kind = 'blob' LIMIT $1",
    );
    let mut queued: Vec<(String, i64)> =
        query.bind(ROWS_IN_A_BATCH as i64 / 4).fetch_all(&mut **transaction).await?;
    queued.truncate(batch::count(queued.iter().map(|(_, bytes)| *bytes)));
    let hashes: Vec<_> = queued.into_iter().map(|(hash, _)| hash).collect();
    let store = transaction.store();
    if blobs::try_to_free(&store, transaction, &hashes).await?
        && !chunks::sweep_one(&store, transaction).await?
    {
        for hash in &hashes {
            Kind::Blob.remove(transaction, hash).await?;
        }
    }
    Ok(())
}

//! Content that is stored once, by its hash, however many projects and versions have it.

use anyhow::Context;
use bytes::Bytes;
use sqlx::AnyConnection;

use super::error::Result;
use super::ids::hash;
use super::store::Store;
use super::{LIGHT_BYTES, blocking_if, chunks};

/// Shared by the transactions that add references, and held alone to free.
const LOCK: &str = "blobs";

#[derive(Clone)]
pub struct Blob {
    pub hash: String,
    pub content: Bytes,
}

impl Blob {
    pub fn new(content: impl Into<Bytes>) -> Self {
        let content = content.into();
        Self { hash: blocking_if(content.len() > LIGHT_BYTES, || hash(&content)), content }
    }
}

/// Stores those that are not there yet. No blob is freed until the transaction ends, so it can go on to refer to any.
pub async fn write(store: &Store, transaction: &mut AnyConnection, mut blobs: Vec<Blob>) -> Result<()> {
    store.lock(transaction, LOCK, true).await?;
    // In one order, so that two transactions cannot deadlock.
    blobs.sort_by(|a, b| a.hash.cmp(&b.hash));
    blobs.dedup_by(|a, b| a.hash == b.hash);
    for blob in &blobs {
        let known = sqlx::query("SELECT 1 FROM blobs WHERE hash = $1").bind(&blob.hash);
        if known.fetch_optional(&mut *transaction).await?.is_none() {
            let (chunked, content) = chunks::columns(store, transaction, blob).await?;
            let query = sqlx::query(
                "INSERT INTO blobs (hash, chunked, content) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING",
            );
            query.bind(&blob.hash).bind(chunked).bind(content).execute(&mut *transaction).await?;
        }
    }
    Ok(())
}

pub async fn read(store: &Store, hash: &str) -> Result<Vec<u8>> {
    let query = sqlx::query_as("SELECT chunked, content FROM blobs WHERE hash = $1").bind(hash);
    chunks::read(&store.read, hash, query.fetch_one(&store.read).await?).await
}

pub async fn read_text(store: &Store, hash: &str) -> Result<String> {
    Ok(String::from_utf8(read(store, hash).await?).context("a stored file is not text")?)
}

/// Deletes those of them that nothing refers to. False, with none deleted, while another transaction adds references.
pub async fn try_to_free(store: &Store, transaction: &mut AnyConnection, hashes: &[String]) -> Result<bool> {
    if !store.try_lock(transaction, LOCK).await? {
        return Ok(false);
    }
    for hash in hashes {
        let query = sqlx::query(
            "DELETE FROM blobs WHERE hash = $1
             AND NOT EXISTS (SELECT 1 FROM files WHERE hash = $1)
             AND NOT EXISTS (SELECT 1 FROM documents WHERE seed = $1)
             AND NOT EXISTS (SELECT 1 FROM releases WHERE hash = $1)
             AND NOT EXISTS (SELECT 1 FROM older_files WHERE hash = $1)",
        );
        query.bind(hash).execute(&mut *transaction).await?;
    }
    Ok(true)
}

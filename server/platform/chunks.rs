//! Big content, written a chunk at a time ahead of the transaction that needs it. SQLite has one writer, and every save
//! would wait while it wrote many megabytes at once.
//!
//! The row of a blob or a part then has no content, and says in `chunked` how many bytes the chunks have. Writing ahead is
//! never needed: a row whose chunks are not all there takes the content itself.

use std::sync::{Arc, Weak};

use anyhow::anyhow;
use futures_util::TryStreamExt;
use parking_lot::Mutex;
use sqlx::{AnyConnection, AnyExecutor};

use super::blobs::Blob;
use super::error::Result;
use super::store::Store;

const CHUNK_BYTES: usize = 1024 * 1024;
const BIG_BYTES: usize = CHUNK_BYTES / 4;
/// Shared by the transactions that add references, and held alone to sweep.
const LOCK: &str = "chunks";

/// The hashes that this node is about to refer to.
static AWAITED: Mutex<Vec<Weak<str>>> = Mutex::new(Vec::new());

/// Keeps the chunks from being swept until it is dropped.
#[must_use]
pub struct WrittenAhead {
    _hashes: Vec<Arc<str>>,
}

/// Not in a transaction. It first sweeps, so what failed requests and replaced parts leave behind cannot pile up.
pub async fn write_ahead(store: &Store, blobs: Vec<&Blob>) -> Result<WrittenAhead> {
    let big: Vec<_> = blobs.into_iter().filter(|blob| blob.content.len() > BIG_BYTES).collect();
    let hashes: Vec<Arc<str>> = big.iter().map(|blob| blob.hash.as_str().into()).collect();
    if big.is_empty() {
        return Ok(WrittenAhead { _hashes: hashes });
    }
    AWAITED.lock().extend(hashes.iter().map(Arc::downgrade));
    while unwanted(&store.read).await?.is_some() {
        let mut transaction = store.begin_behind_others().await?;
        sweep_one(store, &mut transaction).await?;
        transaction.commit().await?;
    }
    for Blob { hash, content } in big {
        let query = sqlx::query_scalar("SELECT number FROM chunks WHERE hash = $1").bind(hash);
        let stored: Vec<i64> = query.fetch_all(&store.read).await?;
        for (number, chunk) in (0..).zip(content.chunks(CHUNK_BYTES)).filter(|(it, _)| !stored.contains(it)) {
            let mut transaction = store.begin_behind_others().await?;
            let query = sqlx::query(
                "INSERT INTO chunks (hash, number, content) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING",
            );
            query.bind(hash).bind(number).bind(chunk).execute(&mut *transaction).await?;
            transaction.commit().await?;
        }
    }
    Ok(WrittenAhead { _hashes: hashes })
}

/// What a row's `chunked` and `content` should be. The chunks stay until the transaction ends.
pub async fn columns<'a>(
    store: &Store,
    transaction: &mut AnyConnection,
    blob: &'a Blob,
) -> Result<(i64, &'a [u8])> {
    let Blob { hash, content } = blob;
    if content.len() > BIG_BYTES {
        store.lock(transaction, LOCK, true).await?;
        let query = sqlx::query_scalar("SELECT COUNT(*) FROM chunks WHERE hash = $1").bind(hash);
        let stored: i64 = query.fetch_one(transaction).await?;
        if stored as usize == content.len().div_ceil(CHUNK_BYTES) {
            return Ok((content.len() as i64, &[]));
        }
    }
    Ok((0, content))
}

/// The whole content of a row that has these columns.
pub async fn read(
    database: impl AnyExecutor<'_>,
    hash: &str,
    (chunked, content): (i64, Vec<u8>),
) -> Result<Vec<u8>> {
    if chunked == 0 {
        return Ok(content);
    }
    let query =
        sqlx::query_scalar::<_, Vec<u8>>("SELECT content FROM chunks WHERE hash = $1 ORDER BY number");
    let (mut chunks, mut whole) = (query.bind(hash).fetch(database), Vec::with_capacity(chunked as usize));
    while let Some(chunk) = chunks.try_next().await? {
        whole.extend(chunk);
    }
    match whole.len() == chunked as usize {
        true => Ok(whole),
        false => Err(anyhow!("some chunks of {hash} are missing").into()),
    }
}

/// Deletes one chunk that nothing refers to. Gives whether there was one.
pub async fn sweep_one(store: &Store, transaction: &mut AnyConnection) -> Result<bool> {
    if unwanted(&mut *transaction).await?.is_none() {
        return Ok(false);
    }
    store.lock(transaction, LOCK, false).await?;
    let query = sqlx::query(
        "DELETE FROM chunks WHERE hash = $1 AND number = (SELECT MAX(number) FROM chunks WHERE hash = $1)",
    );
    query.bind(unwanted(&mut *transaction).await?).execute(transaction).await?;
    Ok(true)
}

async fn unwanted(database: impl AnyExecutor<'_>) -> Result<Option<String>> {
    let query = sqlx::query_scalar(
        "SELECT DISTINCT hash FROM chunks c
         WHERE NOT EXISTS (SELECT 1 FROM blobs WHERE hash = c.hash AND chunked > 0)
           AND NOT EXISTS (SELECT 1 FROM parts WHERE tag = c.hash AND chunked > 0)",
    );
    let hashes: Vec<String> = query.fetch_all(database).await?;
    let mut awaited = AWAITED.lock();
    awaited.retain(|hash| hash.strong_count() > 0);
    Ok(hashes.into_iter().find(|hash| !awaited.iter().filter_map(Weak::upgrade).any(|it| *it == **hash)))
}

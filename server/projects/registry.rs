//! Storing a project's registry files.

use std::sync::{Arc, LazyLock};

use anyhow::Context;
use prose_lang::{Category, Registry};
use quick_cache::sync::Cache;
use sqlx::{AnyConnection, AnyExecutor, FromRow};

use super::earlier;
use crate::platform::error::{Error, Result};
use crate::platform::ids::{ProjectId, hash};
use crate::platform::limits::MAX_CATEGORIES;
use crate::platform::store::Store;
use crate::standard;

/// By the hash of their source, so projects share them and an entry is never out of date.
static PARSED: LazyLock<Cache<String, Arc<Category>>> = LazyLock::new(|| Cache::new(1024));
static REGISTRIES: LazyLock<Cache<String, Arc<Registry>>> = LazyLock::new(|| Cache::new(256));

#[derive(FromRow)]
pub struct BlockFile {
    pub category: String,
    pub hash: String,
    pub origin: Option<String>,
}

impl BlockFile {
    /// For one that is about to be replaced or deleted, so that it can be restored.
    pub async fn keep(&self, connection: &mut AnyConnection, project: &ProjectId) -> Result<()> {
        let source = source(&mut *connection, &self.hash).await?;
        earlier::keep_one(connection, project, format!("blocks/{}.json", self.category), source).await
    }
}

/// In the order of the sidebar.
pub async fn files(database: impl AnyExecutor<'_>, project: &ProjectId) -> Result<Vec<BlockFile>> {
    let query = sqlx::query_as(
        "SELECT category, hash, origin FROM block_files WHERE project_id = $1 ORDER BY position",
    );
    Ok(query.bind(project).fetch_all(database).await?)
}

pub async fn source(database: impl AnyExecutor<'_>, hash: &str) -> Result<String> {
    let query = sqlx::query_scalar("SELECT source FROM block_sources WHERE hash = $1");
    let source: Vec<u8> = query.bind(hash).fetch_one(database).await?;
    Ok(String::from_utf8(source).context("a stored registry file is not text")?)
}

pub async fn read(store: &Store, project: &ProjectId) -> Result<Arc<Registry>> {
    let files = files(&store.read, project).await?;
    let gather = async {
        let mut categories = Vec::new();
        for file in &files {
            categories.push(parsed(store, file).await?);
        }
        Ok(Arc::new(Registry::new(categories)))
    };
    let hashes: String = files.iter().map(|file| file.hash.as_str()).collect();
    REGISTRIES.get_or_insert_async(&hashes, gather).await
}

pub async fn parsed(store: &Store, file: &BlockFile) -> Result<Arc<Category>> {
    let parse = async {
        let category = Category::parse(&source(&store.read, &file.hash).await?);
        category.map(Arc::new).map_err(Error::in_file(&file.category))
    };
    PARSED.get_or_insert_async(&file.hash, parse).await
}

pub async fn copy_standard(connection: &mut AnyConnection, project: &ProjectId) -> Result<()> {
    for file in standard::FILES.iter() {
        put(connection, project, &file.category.id, file.source).await?;
    }
    Ok(())
}

/// Adds or replaces a category, whose source has been checked.
pub async fn put(
    connection: &mut AnyConnection,
    project: &ProjectId,
    category: &str,
    source: &str,
) -> Result<()> {
    check_not_fixed(connection, project).await?;
    let hash = hash(source);
    sqlx::query("INSERT INTO block_sources (hash, source) VALUES ($1, $2) ON CONFLICT DO NOTHING")
        .bind(&hash)
        .bind(source.as_bytes())
        .execute(&mut *connection)
        .await?;
    sqlx::query(
        "INSERT INTO block_files (project_id, category, position, hash, origin)
         VALUES ($1, $2, (SELECT COALESCE(MAX(position), 0) + 1 FROM block_files WHERE project_id = $1), $3, $4)
         ON CONFLICT (project_id, category)
         DO UPDATE SET hash = excluded.hash, origin = COALESCE(excluded.origin, block_files.origin)",
    )
    .bind(project)
    .bind(category)
    .bind(&hash)
    .bind(standard::file(category).is_some_and(|standard| standard.hash == hash).then_some(&hash))
    .execute(connection)
    .await?;
    Ok(())
}

/// Refuses a new category that the project has no room for, or whose file would collide with another's.
pub fn check_addition(files: &[BlockFile], category: &str) -> Result<()> {
    if let Some(twin) = files.iter().find(|file| file.category.eq_ignore_ascii_case(category)) {
        return Err(Error::Conflict(format!("The project already has a category “{}”.", twin.category)));
    }
    if files.len() >= MAX_CATEGORIES {
        return Err(Error::OverLimit(format!("A project can have {MAX_CATEGORIES} categories at most.")));
    }
    Ok(())
}

pub async fn remove(connection: &mut AnyConnection, project: &ProjectId, category: &str) -> Result<()> {
    check_not_fixed(connection, project).await?;
    let query = sqlx::query("DELETE FROM block_files WHERE project_id = $1 AND category = $2");
    query.bind(project).bind(category).execute(connection).await?;
    Ok(())
}

/// Drops the texts that no project has now, so that blocks which an erased student wrote do not outlive them.
pub async fn forget_unused(connection: &mut AnyConnection) -> Result<()> {
    let query = sqlx::query(
        "DELETE FROM block_sources WHERE NOT EXISTS (SELECT 1 FROM block_files WHERE hash = block_sources.hash)",
    );
    query.execute(connection).await?;
    Ok(())
}

pub async fn set_order(
    connection: &mut AnyConnection,
    project: &ProjectId,
    categories: &[&str],
) -> Result<()> {
    for (position, category) in (1i64..).zip(categories) {
        let query =
            sqlx::query("UPDATE block_files SET position = $1 WHERE project_id = $2 AND category = $3");
        query.bind(position).bind(project).bind(category).execute(&mut *connection).await?;
    }
    Ok(())
}

/// Holds a project to the blocks that it has, as an assignment with a reduced palette does.
pub async fn set_fixed(connection: &mut AnyConnection, project: &ProjectId, is_fixed: bool) -> Result<()> {
    let query = sqlx::query("UPDATE projects SET fixed_blocks = $1 WHERE id = $2");
    query.bind(i64::from(is_fixed)).bind(project).execute(connection).await?;
    Ok(())
}

pub async fn is_fixed(database: impl AnyExecutor<'_>, project: &ProjectId) -> Result<bool> {
    let query = sqlx::query("SELECT 1 FROM projects WHERE id = $1 AND fixed_blocks = 1");
    Ok(query.bind(project).fetch_optional(database).await?.is_some())
}

/// Guards each way to get round a palette: changing the blocks, and writing text in their place.
pub async fn check_not_fixed(connection: &mut AnyConnection, project: &ProjectId) -> Result<()> {
    match is_fixed(connection, project).await? {
        true => Err(Error::Forbidden(
            "This assignment is done with the blocks that your teacher chose.".to_owned(),
        )),
        false => Ok(()),
    }
}

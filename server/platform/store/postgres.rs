//! Connects to PostgreSQL.

use anyhow::ensure;
use sqlx::AnyPool;

use super::opening::{plainly, pool};

pub(super) async fn connect(url: &str) -> anyhow::Result<(AnyPool, AnyPool)> {
    let pool = pool(16).connect(url).await.map_err(plainly)?;
    let encoding: String =
        sqlx::query_scalar("SELECT current_setting('server_encoding')").fetch_one(&pool).await?;
    ensure!(
        encoding == "UTF8",
        "its encoding is {encoding}, which cannot hold every name; create it with UTF8"
    );
    Ok((pool.clone(), pool))
}

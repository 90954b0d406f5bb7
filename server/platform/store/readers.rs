//! The connections for reading, shared fairly.

use std::sync::Arc;

use futures_util::future::BoxFuture;
use futures_util::stream::BoxStream;
use futures_util::{StreamExt, TryFutureExt};
use sqlx::any::{AnyQueryResult, AnyRow, AnyStatement, AnyTypeInfo};
use sqlx::pool::PoolConnection;
use sqlx::{Any, AnyPool, Either, Execute, Executor, SqlStr};
use tokio::sync::OwnedSemaphorePermit;
use tokio::time::timeout;

use crate::platform::budget::{self, Party};
use crate::platform::keyed::Turns;

/// A party has two queries waiting or under way at most, so its flood does not stand ahead of each of everyone else's.
#[derive(Clone)]
pub struct Readers {
    pub(super) pool: AnyPool,
    turns: Arc<Turns<Party, 2>>,
}

impl Readers {
    pub(super) fn new(pool: AnyPool) -> Self {
        Self { pool, turns: Arc::default() }
    }

    pub async fn acquire(&self) -> sqlx::Result<PoolConnection<Any>> {
        let _place = self.clone().place().await?;
        self.pool.acquire().await
    }

    pub(super) async fn place(self) -> sqlx::Result<Option<OwnedSemaphorePermit>> {
        match budget::party() {
            Party::Server => Ok(None),
            party => timeout(self.pool.options().get_acquire_timeout(), self.turns.take(party))
                .await
                .map_or(Err(sqlx::Error::PoolTimedOut), |place| Ok(Some(place))),
        }
    }
}

impl std::fmt::Debug for Readers {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.pool.fmt(formatter)
    }
}

impl<'p> Executor<'p> for &Readers {
    type Database = Any;

    /// The place is free again at the first row, since its reader may make other queries before the last.
    fn fetch_many<'e, 'q: 'e, E: 'q + Execute<'q, Any>>(
        self,
        query: E,
    ) -> BoxStream<'e, sqlx::Result<Either<AnyQueryResult, AnyRow>>> {
        let rows = self.pool.fetch_many(query);
        let rows = self.clone().place().map_ok(|mut place| rows.inspect(move |_| drop(place.take())));
        rows.try_flatten_stream().boxed()
    }

    fn fetch_optional<'e, 'q: 'e, E: 'q + Execute<'q, Any>>(
        self,
        query: E,
    ) -> BoxFuture<'e, sqlx::Result<Option<AnyRow>>> {
        let (place, row) = (self.clone().place(), self.pool.fetch_optional(query));
        Box::pin(async {
            let _place = place.await?;
            row.await
        })
    }

    fn prepare_with<'e>(
        self,
        sql: SqlStr,
        types: &'e [AnyTypeInfo],
    ) -> BoxFuture<'e, sqlx::Result<AnyStatement>>
    where
        'p: 'e,
    {
        self.pool.prepare_with(sql, types)
    }

    fn describe<'e>(self, sql: SqlStr) -> BoxFuture<'e, sqlx::Result<sqlx::Describe<Any>>> {
        self.pool.describe(sql)
    }
}

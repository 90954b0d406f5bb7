//! What the clients of one server share on their way to a handler.

use std::sync::Arc;
use std::time::Duration;

use axum::http::Extensions;
use tokio::sync::{Semaphore, SemaphorePermit};
use tokio::time::timeout;

use super::connections::Connection;
use crate::platform::budget::{self, Party};
use crate::platform::error::{Error, Result};
use crate::platform::keyed::Turns;
use crate::platform::spool::Spools;

/// Longer than the database's pool waits, so that an outage is reported as one.
const ADMISSION_TIMEOUT: Duration = Duration::from_secs(20);
/// Fewer than the connections for reading, so that small queries always find one.
const BIG_READS: usize = 2;

pub struct Edge {
    pub spools: Spools,
    /// How long a client may send nothing of a body, or take nothing of an answer.
    pub timeout: Duration,
    credentials: Turns<String, 2>,
    big_readers: Turns<Party, 1>,
    big_reads: Semaphore,
}

/// The other end of a connection. Each request has it as an extension.
pub struct Client {
    pub edge: Arc<Edge>,
    pub(super) connection: Connection,
}

impl Edge {
    pub fn new(spools: Spools, timeout: Duration) -> Arc<Self> {
        Arc::new(Self {
            spools,
            timeout,
            credentials: Turns::default(),
            big_readers: Turns::default(),
            big_reads: Semaphore::new(BIG_READS),
        })
    }

    pub fn of(request: &Extensions) -> &Arc<Self> {
        &Client::of(request).edge
    }

    /// Lets a request into its address's queue for its first query, before anyone knows whose it is. A flood from one
    /// login then waits behind the rest of its school.
    pub async fn admit<T>(
        request: &Extensions,
        secret: String,
        queueing: impl Future<Output = sqlx::Result<T>>,
    ) -> Result<T> {
        let by_login = Self::of(request).credentials.wait(secret, queueing);
        Ok(timeout(ADMISSION_TIMEOUT, by_login).await.or(Err(Error::Busy))??)
    }

    /// The right to read something big from the database.
    pub(super) async fn big_read(&self) -> Option<SemaphorePermit<'_>> {
        self.big_readers.wait(budget::party(), self.big_reads.acquire()).await.ok()
    }
}

impl Client {
    pub(super) fn of(request: &Extensions) -> &Arc<Self> {
        request.get().expect("the serving loop gives each request its client")
    }
}

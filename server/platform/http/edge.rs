//! What the clients of one server share on their way to a handler.

use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use axum::extract::ConnectInfo;
use axum::http::Extensions;
use tokio::sync::{Semaphore, SemaphorePermit};
use tokio::time::timeout;

use super::connections::{Connection, network};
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
    credentials: Turns<String, 4>,
    addresses: Turns<Option<IpAddr>, 16>,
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
            addresses: Turns::default(),
            big_readers: Turns::default(),
            big_reads: Semaphore::new(BIG_READS),
        })
    }

    pub fn of(request: &Extensions) -> &Arc<Self> {
        &Client::of(request).edge
    }

    /// Lets a request into the queue for its first query, before anyone knows whose it is. A flood from one login then
    /// waits behind the rest of its school, and a flood from one address behind the rest of the world.
    pub async fn admit<T>(
        request: &Extensions,
        secret: String,
        queueing: impl Future<Output = sqlx::Result<T>>,
    ) -> Result<T> {
        let (edge, peer) = (Self::of(request), request.get::<ConnectInfo<SocketAddr>>());
        let by_address = edge.addresses.wait(peer.map(|peer| network(peer.ip())), queueing);
        Ok(timeout(ADMISSION_TIMEOUT, edge.credentials.wait(secret, by_address))
            .await
            .or(Err(Error::Busy))??)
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

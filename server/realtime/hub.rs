//! The database, together with all who must hear of what changes in it.

use std::ops::Deref;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::Notify;
use tokio::time::timeout;

use super::{Connections, Schedule, Transaction};
use crate::platform::budget::{self, Budget, Party};
use crate::platform::bus::Bus;
use crate::platform::error::{Error, Result};
use crate::platform::keyed::Turns;
use crate::platform::metrics::Metrics;
use crate::platform::quota::Quota;
use crate::platform::store::Store;

const PLACE_TIMEOUT: Duration = Duration::from_secs(30);

#[derive(Clone)]
pub struct Hub(Arc<Shared>);

pub struct Shared {
    pub store: Store,
    pub bus: Bus,
    pub budget: Budget,
    writers: Turns<Party, 2>,
    pub connections: Connections,
    pub schedule: Schedule,
    pub metrics: Metrics,
    pub quota: Quota,
    /// Wakes the worker that deletes what has been erased.
    pub erasures: Notify,
}

impl Deref for Hub {
    type Target = Shared;

    fn deref(&self) -> &Shared {
        &self.0
    }
}

impl Hub {
    pub fn new(store: Store, bus: Bus, budget: Budget, quota: Quota) -> Self {
        let connections = Connections::new(bus.clone());
        Self(Arc::new(Shared {
            store,
            bus,
            budget,
            writers: Turns::default(),
            connections,
            schedule: Schedule::default(),
            metrics: Metrics::default(),
            quota,
            erasures: Notify::new(),
        }))
    }

    /// A party has two open at most, so its flood neither queues ahead of a save nor takes every connection.
    pub async fn begin(&self) -> Result<Transaction> {
        let place = match budget::party() {
            Party::Server => None,
            party => Some(timeout(PLACE_TIMEOUT, self.writers.take(party)).await.or(Err(Error::OverShare))?),
        };
        Ok(Transaction::new(self, self.store.begin().await?, place))
    }

    /// For work that can wait. However much of it there is, only one transaction queues ahead of a save.
    pub async fn begin_behind_others(&self) -> Result<Transaction> {
        Ok(Transaction::new(self, self.store.begin_behind_others().await?, None))
    }
}

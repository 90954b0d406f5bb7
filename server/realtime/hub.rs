//! The database, together with all who must hear of what changes in it.

use std::ops::Deref;
use std::sync::Arc;

use tokio::sync::Notify;

use super::{Connections, Schedule, Transaction};
use crate::platform::budget::Budget;
use crate::platform::bus::Bus;
use crate::platform::error::Result;
use crate::platform::metrics::Metrics;
use crate::platform::quota::Quota;
use crate::platform::store::Store;

#[derive(Clone)]
pub struct Hub(Arc<Shared>);

pub struct Shared {
    pub store: Store,
    pub bus: Bus,
    pub budget: Budget,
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
            connections,
            schedule: Schedule::default(),
            metrics: Metrics::default(),
            quota,
            erasures: Notify::new(),
        }))
    }

    pub async fn begin(&self) -> Result<Transaction> {
        Ok(Transaction::new(self, self.store.begin().await?))
    }

    /// For work that can wait. However much of it there is, only one transaction queues ahead of a save.
    pub async fn begin_behind_others(&self) -> Result<Transaction> {
        Ok(Transaction::new(self, self.store.begin_behind_others().await?))
    }
}

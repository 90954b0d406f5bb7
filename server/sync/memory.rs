//! Keeps a room within the budget. A big document stays unpacked while there is memory to spare, and is otherwise
//! unpacked for each use.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use parking_lot::Mutex;

use super::document::Document;
use crate::platform::LIGHT_BYTES;
use crate::platform::budget::{self, Budget, Hold, LIGHT_NEED, Party, cost};
use crate::platform::error::Result;

/// It comes out of the share of whoever opened the room.
pub struct RoomMemory {
    budget: Budget,
    packed: Mutex<Hold>,
    unpacked: Mutex<Hold>,
    size: AtomicUsize,
    /// What the next piece of work on the document may take, besides what is held.
    cost_of_use: AtomicUsize,
}

impl RoomMemory {
    pub fn new(budget: &Budget, party: Party) -> Self {
        Self {
            budget: budget.clone(),
            packed: budget.lasting(party.clone()).into(),
            unpacked: budget.spare(party).into(),
            size: AtomicUsize::default(),
            cost_of_use: AtomicUsize::default(),
        }
    }

    /// Makes room for the document to grow by so much. A light one is not counted.
    pub fn grow(&self, bytes: usize) -> Result<()> {
        let size = self.size.load(Relaxed) + bytes;
        self.packed.lock().resize(if size > LIGHT_BYTES { size } else { 0 })
    }

    /// Does work that may unpack the document, and add to it, in a turn of its own if it needs one.
    pub async fn in_turn<T>(
        &self,
        party: impl FnOnce() -> Party,
        added: usize,
        work: impl Future<Output = T>,
    ) -> Result<T> {
        let cost = self.cost_of_use.load(Relaxed) + cost::of_document(added);
        if cost <= LIGHT_NEED {
            return Ok(work.await);
        }
        self.budget
            .run(party(), async {
                budget::need(cost).await?;
                Ok(work.await)
            })
            .await
    }

    /// Follows each piece of work on the document.
    pub fn fit(&self, document: &mut Document) {
        let is_at_hand = document.is_light() || self.unpacked.lock().resize(document.unpacked_size()).is_ok();
        if !is_at_hand {
            document.pack();
            self.unpacked.lock().release();
        }
        let is_cheap = is_at_hand && !document.is_near_a_limit();
        self.size.store(document.size(), Relaxed);
        self.cost_of_use.store(if is_cheap { 0 } else { cost::of_document(document.size()) }, Relaxed);
    }
}

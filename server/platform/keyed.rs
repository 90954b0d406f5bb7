//! Things that exist for a key only while someone is using them.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

pub struct WeakMap<K, V>(Mutex<HashMap<K, Weak<V>>>);

impl<K, V> Default for WeakMap<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Eq + Hash, V> WeakMap<K, V> {
    pub fn get_or(&self, key: K, make: impl FnOnce() -> V) -> Arc<V> {
        let mut map = self.0.lock();
        if map.len() == map.capacity() {
            map.retain(|_, value| value.strong_count() > 0);
            // Or a map that is nearly all in use would be swept for each new key.
            let in_use = map.len();
            map.reserve(in_use);
        }
        let slot = map.entry(key).or_default();
        slot.upgrade().unwrap_or_else(|| {
            let value = Arc::new(make());
            *slot = Arc::downgrade(&value);
            value
        })
    }
}

/// Makes a first-come queue fair: each key has only `PLACES` waiters in it, and its others wait outside.
pub struct Turns<K, const PLACES: usize>(WeakMap<K, Semaphore>);

impl<K, const PLACES: usize> Default for Turns<K, PLACES> {
    fn default() -> Self {
        Self(WeakMap::default())
    }
}

impl<K: Eq + Hash, const PLACES: usize> Turns<K, PLACES> {
    /// For a place that is kept while the thing is in use, too.
    pub async fn take(&self, key: K) -> OwnedSemaphorePermit {
        let places = self.0.get_or(key, || Semaphore::new(PLACES));
        places.acquire_owned().await.expect("the semaphore is never closed")
    }

    pub async fn wait<T>(&self, key: K, queueing: impl Future<Output = T>) -> T {
        let _place = self.take(key).await;
        queueing.await
    }
}

#[cfg(test)]
mod tests {
    use futures_util::future::join_all;

    use super::*;

    #[tokio::test]
    async fn a_latecomer_does_not_wait_for_all_of_a_crowd() {
        let (turns, queue, served) =
            (Turns::<char, 1>::default(), Semaphore::new(1), Mutex::new(String::new()));
        let visit = async |who| {
            let _permit = turns.wait(who, queue.acquire()).await;
            served.lock().push(who);
            tokio::task::yield_now().await;
        };
        join_all("aaaaaab".chars().map(&visit)).await;
        assert_eq!(*served.lock(), "aabaaaa");
    }
}

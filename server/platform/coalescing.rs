//! Lets a crowd that asks the database one question share the answers.

use std::convert::Infallible;
use std::hash::Hash;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::SeqCst;

use quick_cache::sync::Cache;
use tokio::sync::Mutex;

use super::error::Result;

const QUEUES: usize = 4096;

/// Those who are waiting when a query begins all take its answer. None takes the answer of a query that began before
/// they came, so an answer is as fresh as if each had asked alone.
pub struct Coalescer<K, V>(Cache<K, Arc<Queue<V>>>);

struct Queue<V> {
    begun: AtomicU64,
    /// The last answer, with the number of its query.
    answered: Mutex<Option<(u64, V)>>,
}

impl<K: Eq + Hash + Clone, V> Default for Coalescer<K, V> {
    fn default() -> Self {
        Self(Cache::new(QUEUES))
    }
}

impl<K: Eq + Hash + Clone, V: Clone> Coalescer<K, V> {
    /// An error is not shared.
    pub async fn ask(&self, key: &K, query: impl Future<Output = Result<V>>) -> Result<V> {
        let new_queue =
            || Ok::<_, Infallible>(Arc::new(Queue { begun: AtomicU64::new(0), answered: Mutex::new(None) }));
        let Ok(queue) = self.0.get_or_insert_with(key, new_queue);
        let begun_before = queue.begun.load(SeqCst);
        let mut answered = queue.answered.lock().await;
        if let Some((_, answer)) = answered.as_ref().filter(|(number, _)| *number > begun_before) {
            return Ok(answer.clone());
        }
        let number = queue.begun.fetch_add(1, SeqCst) + 1;
        let answer = query.await?;
        *answered = Some((number, answer.clone()));
        Ok(answer)
    }
}

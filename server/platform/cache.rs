//! Caches that are bounded in bytes.

use std::hash::Hash;

use quick_cache::sync::Cache;
use quick_cache::{OptionsBuilder, Weighter};

/// Each value comes with its size.
pub type SizedCache<K, V> = Cache<K, (V, usize), BySize>;

#[derive(Clone)]
pub struct BySize;

impl<K, V> Weighter<K, (V, usize)> for BySize {
    fn weight(&self, _: &K, (_, bytes): &(V, usize)) -> u64 {
        1024 + *bytes as u64
    }
}

pub fn sized_cache<K: Eq + Hash, V: Clone>(bytes: usize) -> SizedCache<K, V> {
    // With more shards, a big value would not fit in any.
    let options =
        OptionsBuilder::new().shards(1).estimated_items_capacity(1024).weight_capacity(bytes as u64).build();
    Cache::with_options(
        options.expect("the options are complete"),
        BySize,
        Default::default(),
        Default::default(),
    )
}

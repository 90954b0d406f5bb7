//! The names in all of a project's scripts, kept in memory and brought up to date one script at a time.

use std::collections::HashMap;
use std::sync::Arc;

use prose_lang::{Facts, Index};
use tokio::sync::Mutex;

use crate::build::{Build, Compile};
use crate::platform::blocking_if;
use crate::platform::budget::{Budget, Cache};
use crate::platform::cache::{SizedCache, sized_cache};
use crate::platform::error::Result;
use crate::platform::ids::ProjectId;
use crate::versions::Item;

/// Going through the facts of this many is light work.
pub const FEW_SCRIPTS: usize = 8;

pub struct ProjectIndexes(SizedCache<ProjectId, Arc<Mutex<ProjectIndex>>>);

#[derive(Default)]
struct ProjectIndex {
    index: Index,
    /// Those whose facts it has.
    compiles: HashMap<Item, Arc<Compile>>,
    /// The keys that the scenes give their objects, and the position of the project's document.
    given: (Facts, i64),
}

impl ProjectIndexes {
    pub fn new(budget: &Budget) -> Self {
        Self(sized_cache(budget.cache(Cache::Indexes)))
    }

    pub async fn with<T>(&self, build: &Build, read: impl FnOnce(&Index) -> T) -> Result<T> {
        let snapshot = &build.snapshot;
        let (slot, known_size) = self.0.get(&snapshot.project).unwrap_or_default();
        let size = build.compiles.values().map(|compile| compile.size).sum();
        if size != known_size {
            self.0.insert(snapshot.project.clone(), (slot.clone(), size));
        }
        let (document, position) =
            (snapshot.document().await?, snapshot.position(&snapshot.project.document()));
        let ProjectIndex { index, compiles, given } = &mut *slot.lock().await;
        if given.1 != position {
            index.remove(&given.0);
            *given = (Facts::given("key", document.layout.keys()), position);
            index.add(&given.0);
        }
        let is_kept = |item: &Item, old: &Arc<Compile>| {
            build.compiles.get(item).is_some_and(|new| Arc::ptr_eq(old, new))
        };
        let gone: Vec<_> = compiles.extract_if(|item, old| !is_kept(item, old)).collect();
        let come: Vec<_> = build.compiles.iter().filter(|(item, _)| !compiles.contains_key(item)).collect();
        blocking_if(gone.len().max(come.len()) > FEW_SCRIPTS, || {
            gone.iter().for_each(|(_, old)| index.remove(&old.facts));
            for (item, new) in come {
                index.add(&new.facts);
                compiles.insert(item.clone(), new.clone());
            }
        });
        Ok(read(index))
    }
}

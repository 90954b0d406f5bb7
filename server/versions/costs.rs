//! What it takes to work on a snapshot, in the budget's terms.

use super::{Item, Snapshot};
use crate::platform::budget::{self, cost};
use crate::platform::error::Result;
use crate::platform::standard;

/// From a document to a tree and its copy.
const TREE_GROWTH: usize = 6;
/// About what a file takes in a catalog.
const ROW_BYTES: usize = 512;

impl Snapshot {
    /// As it is stored.
    fn bytes_of(&self, item: &Item) -> usize {
        match item.script() {
            Some(script) => self.document_size(&script.document()),
            None => self.catalog.row(item).map_or(0, |row| row.file.bytes as usize),
        }
    }

    /// Of reading and compiling a block script or a hand-written file.
    pub fn cost_of(&self, item: &Item) -> usize {
        match item {
            Item::Script(_) => cost::of_document(self.bytes_of(item)),
            Item::Text(_) => cost::of_prose(self.bytes_of(item)),
            _ => 0,
        }
    }

    /// Of going through them one by one, and keeping what comes of each.
    pub fn cost_of_all<'a>(&self, items: impl Iterator<Item = &'a Item>) -> usize {
        let (most, bytes) = items.fold((0, 0), |(most, bytes): (usize, _), item| {
            (most.max(self.cost_of(item)), bytes + self.bytes_of(item))
        });
        most + cost::of_copies(bytes)
    }

    /// Of having every script in memory at once, as a folder does.
    pub fn cost_of_sources(&self) -> usize {
        self.cost_of_all(self.catalog.sources().into_iter().map(|(item, _)| item)) + self.cost_of_inputs()
    }

    /// Waits until every script may be in memory at once, or refuses a project that has too much for that.
    pub async fn gather_sources(&self) -> Result<()> {
        let bytes: Vec<_> = self.catalog.sources().into_iter().map(|(item, _)| self.bytes_of(item)).collect();
        budget::gather(TREE_GROWTH * (bytes.iter().sum::<usize>() - bytes.iter().max().unwrap_or(&0)))
            .await?;
        budget::need(self.cost_of_sources()).await
    }

    /// Of a change that works on one thing at a time, which may be a deleted one.
    pub(super) fn cost_of_change(&self) -> usize {
        let costs = self.catalog.rows().map(|row| self.cost_of(&row.item));
        costs.fold(self.cost_of_inputs(), usize::max)
    }

    /// Of reading the lists, scenes and blocks.
    pub fn cost_of_inputs(&self) -> usize {
        cost::of_document(self.document_size(&self.project.document()))
            + cost::of_copies(self.own_blocks_bytes())
    }

    /// What it takes in a cache, once all of it has been read.
    pub fn size(&self) -> usize {
        let read = self.document_size(&self.project.document()) + self.own_blocks_bytes();
        self.catalog.rows().count() * ROW_BYTES + cost::of_copies(read)
    }

    /// The standard categories are in memory only once.
    fn own_blocks_bytes(&self) -> usize {
        let own = self.catalog.files().filter(|(item, file)| match item {
            Item::Category(id) => standard::file(id).is_none_or(|standard| standard.hash != file.tag()),
            _ => false,
        });
        own.map(|(_, file)| file.bytes as usize).sum()
    }
}

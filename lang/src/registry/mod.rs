//! The blocks that a project can use.

mod block;
mod calls;
mod category;
mod placement;
mod read;
mod uses;

use std::sync::Arc;

use foldhash::HashMap;
use serde::Serialize;

pub use block::{BlockDefinition, Choice, Label, Piece, Slot, SlotType};
pub(crate) use calls::Callable;
pub use category::{Category, Color};
pub use placement::{Depth, Misfit, PlacementRestrictions, Section, Target};
pub(crate) use uses::slot_in;

use crate::Block;
use crate::builtin::OBJECTS;
use crate::compile::MISSING_BLOCK;
use crate::syntax::keywords;

/// A project's categories, in the order of the sidebar.
#[derive(Debug, Clone, Default, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Registry {
    categories: Vec<Arc<Category>>,
    #[serde(skip)]
    by_id: HashMap<String, usize>,
    #[serde(skip)]
    calls: HashMap<String, Callable>,
}

impl Registry {
    /// A category replaces, in its place, an earlier one with the same id.
    pub fn new(categories: Vec<Arc<Category>>) -> Self {
        let mut registry = Self::default();
        for category in categories {
            let at = *registry.by_id.entry(category.id.clone()).or_insert(registry.categories.len());
            match registry.categories.get_mut(at) {
                Some(earlier) => *earlier = category,
                None => registry.categories.push(category),
            }
        }
        registry.calls = calls::gather(registry.blocks().map(|(_, block)| block));
        registry
    }

    pub fn categories(&self) -> &[Arc<Category>] {
        &self.categories
    }

    pub fn category(&self, id: &str) -> Option<&Category> {
        Some(&self.categories[*self.by_id.get(id)?])
    }

    pub fn definition(&self, block: &Block) -> Option<&BlockDefinition> {
        self.category(&block.category)?.block(&block.id)
    }

    pub fn blocks(&self) -> impl Iterator<Item = (&Category, &BlockDefinition)> {
        self.categories
            .iter()
            .flat_map(|category| category.blocks.iter().map(move |block| (&**category, block)))
    }

    /// What the language and the blocks say about a call.
    pub(crate) fn callable(&self, name: &str) -> Option<&Callable> {
        self.calls.get(name)
    }

    /// The names that a new call cannot have, because the language or a block gives them a meaning.
    pub fn taken_calls(&self) -> impl Iterator<Item = &str> {
        let words = keywords().chain(OBJECTS);
        self.call_names().chain(words.chain([MISSING_BLOCK]).map(|word| -> &str { word }))
    }

    pub(crate) fn call_names(&self) -> impl Iterator<Item = &str> {
        self.calls.keys().map(String::as_str)
    }
}

//! A script as the three flat maps that people edit together.

mod adopt;
mod diff;
mod fix;
mod layout;
mod lists;
mod merge;
mod order;
mod rebase;
mod tree;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

pub use self::diff::{Diff, Fate, Held, Line, Mark};
pub use self::lists::EntryKey;
pub use self::order::{arrange, order_keys};
pub use crate::Value;
use crate::{Script, Sentence};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Flat {
    /// A node's id to `sentence` or `category.block`.
    pub kinds: HashMap<String, String>,
    /// A node's id to `parent|slot|order`.
    pub places: HashMap<String, String>,
    /// `id|1` or `id|name` to what was typed or chosen.
    pub values: HashMap<String, Value>,
}

/// One write to a script's maps.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(tag = "op", rename_all = "snake_case")]
pub enum Edit {
    SetKind { id: String, kind: String },
    SetPlace { id: String, place: String },
    SetValue { key: String, value: Value },
    RemoveValue { key: String },
}

impl Edit {
    pub(crate) fn trash(id: &str) -> Self {
        Self::SetPlace { id: id.into(), place: "trash||".into() }
    }

    pub(crate) fn value(id: &str, field: impl std::fmt::Display, value: Option<Value>) -> Self {
        let key = format!("{id}|{field}");
        match value {
            Some(value) => Self::SetValue { key, value },
            None => Self::RemoveValue { key },
        }
    }
}

impl Flat {
    /// The tree that the maps describe. Every node that is not in the trash is in it exactly once.
    pub fn read(&self) -> Script {
        tree::Tree::new(self).script()
    }

    /// The sentences that were themselves deleted, each with all that it holds.
    pub fn trashed_sentences(&self) -> Vec<Sentence> {
        let mut turned = self.clone();
        for place in turned.places.values_mut() {
            match place.split('|').next() {
                Some("trash") => *place = "root|sub|".into(),
                Some("root" | "loose") => *place = "trash||".into(),
                _ => {}
            }
        }
        turned.read().sentences
    }

    /// The smallest edit after which the maps read as `script`.
    ///
    /// A node without a uid takes that of a node like it, or else a fresh one. `seed` picks the fresh ids and the
    /// tails of order keys, and should be random wherever others may be editing.
    pub fn edits_to(&self, script: &Script, seed: u64) -> Vec<Edit> {
        let tree = tree::Tree::new(self);
        merge::merge(&tree, &tree.script(), script.clone(), seed)
    }

    /// The edit that starts a new script. Its fresh uids are the same each time, so that a folder's bundle is the same
    /// whether it is built offline or by a server.
    pub fn first_edits(script: &Script) -> Vec<Edit> {
        let mut script = script.clone();
        adopt::name_by_content(&mut script);
        Self::default().merge(&Script::default(), script, 0)
    }

    /// The edit that makes the change from `base` to `script`, and keeps all that others have done since `base`.
    pub fn merge(&self, base: &Script, script: Script, seed: u64) -> Vec<Edit> {
        merge::merge(&tree::Tree::new(self), base, script, seed)
    }

    pub fn apply(&mut self, edits: impl IntoIterator<Item = Edit>) {
        for edit in edits {
            match edit {
                Edit::SetKind { id, kind } => drop(self.kinds.insert(id, kind)),
                Edit::SetPlace { id, place } => drop(self.places.insert(id, place)),
                Edit::SetValue { key, value } => drop(self.values.insert(key, value)),
                Edit::RemoveValue { key } => drop(self.values.remove(&key)),
            }
        }
    }
}

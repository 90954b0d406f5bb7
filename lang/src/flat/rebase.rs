//! Carries edits that were planned on an older state over to a newer one, without taking anyone's later work.

use foldhash::HashSet;

use super::{Edit, EntryKey, Flat};
use crate::{List, Value};

impl Edit {
    pub fn key(&self) -> &str {
        match self {
            Self::SetKind { id: key, .. } | Self::SetPlace { id: key, .. } => key,
            Self::SetValue { key, .. } | Self::RemoveValue { key } => key,
        }
    }
}

impl Flat {
    /// Splits edits of `base` into those that can be made on these maps, and those that would overwrite or delete what
    /// has been done since. `is_in_use` names further entries that must not be deleted. Edits that have been made
    /// already are in neither.
    pub fn rebase(
        &self,
        base: &Self,
        edits: Vec<Edit>,
        is_in_use: impl Fn(List, &str) -> bool,
    ) -> (Vec<Edit>, Vec<Edit>) {
        let mut wanted = base.clone();
        wanted.apply(edits.iter().cloned());
        let changed: Vec<_> = self.keys_changed_since(base).collect();
        let nodes = self.with_ancestors(changed.iter().map(|key| first_field(key)));
        let entries: HashSet<_> = changed.iter().filter_map(|key| self.entry_of(key)).collect();
        let deletes_later_work = |edit: &Edit| match edit {
            Edit::SetPlace { id, place } => first_field(place) == "trash" && nodes.contains(id.as_str()),
            Edit::SetValue { key, value: Value::Bool(true) } => {
                EntryKey::parse(key).is_some_and(|EntryKey { list, id, .. }| {
                    entries.contains(&(list, id)) || is_in_use(list, id)
                })
            }
            _ => false,
        };
        let due = edits.into_iter().filter(|edit| !self.agrees_with(&wanted, edit));
        due.partition(|edit| self.agrees_with(base, edit) && !deletes_later_work(edit))
    }

    /// Whether both have the same under the key that the edit writes.
    fn agrees_with(&self, other: &Self, edit: &Edit) -> bool {
        let key = edit.key();
        match edit {
            Edit::SetKind { .. } => self.kinds.get(key) == other.kinds.get(key),
            Edit::SetPlace { .. } => self.places.get(key) == other.places.get(key),
            Edit::SetValue { .. } | Edit::RemoveValue { .. } => self.values.get(key) == other.values.get(key),
        }
    }

    fn keys_changed_since<'a>(&'a self, base: &'a Self) -> impl Iterator<Item = &'a str> {
        let places = self.places.keys().filter(|id| self.places.get(*id) != base.places.get(*id));
        let values = self.values.keys().chain(base.values.keys());
        places.chain(values.filter(|key| self.values.get(*key) != base.values.get(*key))).map(String::as_str)
    }

    fn with_ancestors<'a>(&'a self, nodes: impl Iterator<Item = &'a str>) -> HashSet<&'a str> {
        let (mut found, mut waiting) = (HashSet::default(), Vec::from_iter(nodes));
        while let Some(node) = waiting.pop() {
            if found.insert(node) {
                waiting.extend(self.places.get(node).map(|place| first_field(place)));
            }
        }
        found
    }
}

/// The node of a value's key, or the parent of a place.
fn first_field(text: &str) -> &str {
    text.split('|').next().unwrap_or(text)
}

//! Which items differ between two versions of a project.

use std::collections::{BTreeSet, HashMap};

use prose_lang::{List, ListEntry};
use serde::Serialize;
use utoipa::ToSchema;

use super::{Action, Item, ProjectDocument, Snapshot};
use crate::platform::blocking;
use crate::platform::error::Result;

#[derive(Serialize, ToSchema)]
#[schema(as = ItemDifference)]
pub struct Difference {
    pub item: Item,
    pub name: String,
    pub action: Action,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub renamed_from: Option<String>,
}

impl Snapshot {
    /// What makes `new` of this.
    pub async fn differences(&self, new: &Self) -> Result<Vec<Difference>> {
        let (old_document, new_document) = (self.document().await?, new.document().await?);
        let mut found = Vec::new();
        let items: BTreeSet<_> =
            self.catalog.files().chain(new.catalog.files()).map(|(item, _)| item).collect();
        for item in items {
            let mut action = Action::between(self.catalog.get(item), new.catalog.get(item));
            if let Some(script) = item.script().filter(|_| action < Some(Action::Changed))
                && self.position(&script.document()) != new.position(&script.document())
                && self.tree(script).await? != new.tree(script).await?
            {
                action = Some(Action::Changed);
            }
            found.extend(action.map(|action| (item.clone(), action)));
        }
        found.extend(blocking(|| old_document.differences(new_document)));
        let describe = |(item, action): (Item, Action)| {
            let (old_name, name) = (self.name_of(&item, old_document), new.name_of(&item, new_document));
            match action {
                Action::Removed => Difference { item, name: old_name, action, renamed_from: None },
                Action::Added => Difference { item, name, action, renamed_from: None },
                _ => {
                    Difference { renamed_from: Some(old_name).filter(|old| *old != name), item, name, action }
                }
            }
        };
        Ok(found.into_iter().map(describe).collect())
    }
}

impl ProjectDocument {
    pub(super) fn differences(&self, new: &Self) -> Vec<(Item, Action)> {
        let mut found = Vec::new();
        for list in List::ALL {
            let (before, after) = (self.data.list(list), new.data.list(list));
            let [was, is]: [HashMap<_, _>; 2] =
                [&before, &after].map(|all| all.iter().map(|it| (&it.id, it)).collect());
            let action = |entry @ ListEntry { id, .. }: &ListEntry| match (was.get(id), is.contains_key(id)) {
                (None, _) => Some(Action::Added),
                (_, false) => Some(Action::Removed),
                (Some(old), _) if old.kind != entry.kind || self.scene(list, id) != new.scene(list, id) => {
                    Some(Action::Changed)
                }
                (Some(old), _) => (old.name != entry.name).then_some(Action::Renamed),
            };
            let all = after.iter().chain(before.iter().filter(|entry| !is.contains_key(&entry.id)));
            found.extend(all.filter_map(|entry| Some((Item::Entry(list, entry.id.clone()), action(entry)?))));
            let is_shared = |id: &&String| was.contains_key(id) && is.contains_key(id);
            let [old_order, new_order] =
                [&before, &after].map(|all| all.iter().map(|entry| &entry.id).filter(is_shared));
            found.extend(old_order.ne(new_order).then_some((Item::List(list), Action::Moved)));
        }
        found
    }
}

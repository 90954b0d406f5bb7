//! A project's lists in the three maps, beside its scenes and prefabs.
//!
//! An entry has the values `list|LIST|FIELD|ID` for its `name`, `kind` and `order`. Deleting it only sets `deleted`, so
//! it comes back where it stood, with whatever others did to it meanwhile.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::{Edit, Flat, order};
use crate::limits::MAX_LIST_ENTRIES;
use crate::{List, ListEntry, ProjectData, Value, is_entry_name};

/// The key of one field of an entry.
#[derive(Clone, Copy)]
pub struct EntryKey<'a> {
    pub list: List,
    pub field: &'a str,
    pub id: &'a str,
}

impl<'a> EntryKey<'a> {
    pub fn parse(key: &'a str) -> Option<Self> {
        let (list, rest) = key.strip_prefix("list|")?.split_once('|')?;
        let (field, id) = rest.split_once('|')?;
        Some(Self { list: List::named(list)?, field, id })
    }

    pub fn write(self, value: Option<Value>) -> Edit {
        Edit::value("list", format_args!("{}|{}|{}", self.list.as_str(), self.field, self.id), value)
    }
}

#[derive(Default)]
struct Fields<'a> {
    name: Option<&'a str>,
    kind: Option<&'a str>,
    order: Option<&'a str>,
    is_deleted: bool,
}

impl Fields<'_> {
    /// A name that nobody could be shown reads as the id.
    fn entry(&self, list: List, id: &str) -> Option<ListEntry> {
        list.check_id(id).ok()?;
        let name = self.name.map(|name| if is_entry_name(name) { name } else { id })?;
        let kind = if list == List::Assets { Some(self.kind.filter(|it| is_entry_name(it))?) } else { None };
        Some(ListEntry { id: id.into(), name: name.into(), kind: kind.map(str::to_owned) })
    }
}

/// The entries that the maps hold, deleted ones included.
struct Entries<'a>(BTreeMap<List, HashMap<&'a str, Fields<'a>>>);

impl<'a> Entries<'a> {
    fn of(flat: &'a Flat) -> Self {
        let mut lists = BTreeMap::from(List::ALL.map(|list| (list, HashMap::<_, Fields>::new())));
        for (key, value) in &flat.values {
            let Some(EntryKey { list, field, id }) = EntryKey::parse(key) else { continue };
            let fields = lists.entry(list).or_default().entry(id).or_default();
            match field {
                "name" => fields.name = value.as_text(),
                "kind" => fields.kind = value.as_text(),
                "order" => fields.order = value.as_text(),
                "deleted" => fields.is_deleted = *value == Value::Bool(true),
                _ => {}
            }
        }
        Self(lists)
    }

    fn read(&self, is_deleted: bool) -> ProjectData {
        let mut data = ProjectData::default();
        for (&list, all) in &self.0 {
            let mut found: Vec<_> =
                all.iter().filter(|(_, fields)| fields.is_deleted == is_deleted).collect();
            found.sort_by_key(|(id, fields)| (fields.order.unwrap_or_default(), **id));
            let mut seen = HashSet::new();
            let entries = found.into_iter().filter_map(|(id, fields)| fields.entry(list, id));
            let distinct = entries.filter(|entry| seen.insert(list.id_key(&entry.id)));
            data.set_list(list, distinct.take(MAX_LIST_ENTRIES).collect());
        }
        data
    }

    fn edits_to(&self, list: List, wanted: &[ListEntry], edits: &mut Vec<Edit>) {
        let (all, absent) = (&self.0[&list], Fields::default());
        let mut write = |id: &str, field, value| edits.push(EntryKey { list, field, id }.write(value));
        let mut orders = Vec::new();
        for ListEntry { id, name, kind } in wanted {
            let old = all.get(id.as_str()).unwrap_or(&absent);
            if old.name != Some(name) {
                write(id, "name", Some(name.as_str().into()));
            }
            if old.kind != kind.as_deref() {
                write(id, "kind", kind.as_deref().map(Value::from));
            }
            if old.is_deleted {
                write(id, "deleted", None);
            }
            orders.push(old.order);
        }
        for (at, order) in order::arrange(&orders) {
            write(&wanted[at].id, "order", Some(order.into()));
        }
        let kept: HashSet<_> = wanted.iter().map(|entry| entry.id.as_str()).collect();
        let mut gone: Vec<_> =
            all.iter().filter(|(id, old)| !old.is_deleted && !kept.contains(*id)).collect();
        gone.sort_by_key(|(id, _)| **id);
        gone.into_iter().for_each(|(id, _)| write(id, "deleted", Some(true.into())));
    }
}

impl Flat {
    pub fn lists(&self) -> ProjectData {
        Entries::of(self).read(false)
    }

    pub fn deleted_entries(&self) -> ProjectData {
        Entries::of(self).read(true)
    }

    /// The smallest edit after which the lists read as `wanted`.
    pub fn list_edits(&self, wanted: &ProjectData) -> Vec<Edit> {
        let (entries, mut edits) = (Entries::of(self), Vec::new());
        let now = entries.read(false);
        for list in List::ALL.into_iter().filter(|list| now.list(*list) != wanted.list(*list)) {
            entries.edits_to(list, &wanted.list(list), &mut edits);
        }
        edits
    }

    /// The entry that a key of any of the maps belongs to. An object's belong to its scene.
    pub fn entry_of<'a>(&'a self, key: &'a str) -> Option<(List, &'a str)> {
        let mut fields = key.split('|');
        match (EntryKey::parse(key), fields.next()?) {
            (Some(EntryKey { list, id, .. }), _) => Some((list, id)),
            (_, "prefab") => Some((List::Prefabs, fields.next()?)),
            (_, "scene") => Some((List::Scenes, fields.next()?)),
            (_, object) => Some((List::Scenes, self.values.get(&format!("{object}|scene"))?.as_text()?)),
        }
    }
}

//! Making items what they were in another version.

use std::collections::{BTreeMap, BTreeSet};

use prose_lang::flat::EntryKey;
use prose_lang::limits::MAX_ENTRY_CHARS;
use prose_lang::{Edit, Flat, List};

use super::rules::evades_palette;
use super::{Item, Patch, ProjectDocument, Snapshot};
use crate::platform::error::{Error, Result};
use crate::platform::http::numbered;

impl Patch {
    /// The whole project, or with `only`, those items.
    pub async fn restore(&mut self, old: &Snapshot, only: Option<&[Item]>) -> Result<()> {
        self.is_wholesale = true;
        let base = self.base.clone();
        let files: BTreeSet<_> = match only {
            Some(items) => items.iter().filter(|item| item.is_file()).collect(),
            None => base.catalog.files().chain(old.catalog.files()).map(|(item, _)| item).collect(),
        };
        for item in files {
            let mut file = old.catalog.get(item).cloned();
            // One file that is restored on its own does not push in among the others.
            if let (Some(file), Some(now), Some(_)) = (&mut file, base.catalog.get(item), only) {
                file.order_key.clone_from(&now.order_key);
            }
            if let Some(script) = item.script().filter(|_| file.is_some())
                && base.position(&script.document()) != old.position(&script.document())
            {
                self.edit_script(script, &*old.tree(script).await?).await?;
            }
            self.set(item.clone(), file);
        }

        let document = base.project.document();
        if base.position(&document) == old.position(&document) {
            return Ok(());
        }
        let old = old.document().await?;
        self.edit_document(|flat| {
            Ok(only.map_or_else(
                || flat.project_edits(&old.data, &old.layout),
                |items| entry_edits(flat, old, items),
            ))
        })
        .await
    }

    /// Brings back something that is deleted, as it last was and where it stood.
    pub async fn bring_back(&mut self, item: &Item) -> Result<()> {
        let base = self.base.clone();
        let (row, document) = (base.catalog.row(item), base.document().await?);
        let entry = entry_of(item).filter(|(list, id)| document.name_of(*list, id).is_some());
        if row.is_none() && (item.is_file() || entry.is_none()) {
            return Err(Error::NotFound("such deleted item".to_owned()));
        }
        row.into_iter().for_each(|row| self.set(item.clone(), Some(row.file.clone())));
        self.settle_names();
        match entry {
            Some((list, id)) => self.edit_document(|flat| Ok(undelete(flat, list, id))).await,
            None => Ok(()),
        }
    }

    /// Leaves out what an assignment's palette does not let its student change.
    pub fn keep_to_palette(&mut self) {
        self.files.retain(|item, file| !evades_palette(item, file.as_ref()));
    }
}

/// An upload is of no use without its entry.
fn entry_of(item: &Item) -> Option<(List, &str)> {
    match item {
        Item::Entry(list, id) => Some((*list, id)),
        Item::Upload(kind, id) => Some((kind.list().0, id)),
        _ => None,
    }
}

/// It gets a number after its name if another entry has taken that.
fn undelete(flat: &Flat, list: List, id: &str) -> Vec<Edit> {
    let Some(entry) = flat.deleted_entries().list(list).into_iter().find(|entry| entry.id == id) else {
        return Vec::new();
    };
    let others = flat.lists().list(list);
    let is_free = |name: &str| others.iter().all(|other| (&*other.name, &other.kind) != (name, &entry.kind));
    let name = (!is_free(&entry.name)).then(|| numbered(&entry.name, MAX_ENTRY_CHARS, is_free));
    let renaming = name.map(|name| EntryKey { list, field: "name", id }.write(Some(name.into())));
    renaming.into_iter().chain([EntryKey { list, field: "deleted", id }.write(None)]).collect()
}

/// The edits that make these lists and entries what they are in `old`.
fn entry_edits(flat: &Flat, old: &ProjectDocument, items: &[Item]) -> Vec<Edit> {
    // Undeleting first lets each entry find the place where it stood.
    let returning = items.iter().filter_map(entry_of).filter(|(list, id)| old.entry(*list, id).is_some());
    let mut edits: Vec<_> = returning.flat_map(|(list, id)| undelete(flat, list, id)).collect();
    let mut flat = flat.clone();
    flat.apply(edits.clone());

    let (mut data, mut layout) = (flat.lists(), flat.layout());
    for item in items {
        match item {
            Item::List(list) => data.set_list(*list, old.data.list(*list)),
            Item::Entry(list, id) => {
                let entries = data.list(*list).into_iter();
                data.set_list(
                    *list,
                    entries
                        .filter_map(|it| if it.id == *id { old.entry(*list, id) } else { Some(it) })
                        .collect(),
                );
                match list {
                    List::Scenes => copy(&old.layout.scenes, &mut layout.scenes, id),
                    List::Prefabs => copy(&old.layout.prefabs, &mut layout.prefabs, id),
                    _ => {}
                }
            }
            _ => {}
        }
    }
    edits.extend(flat.project_edits(&data, &layout.listed_in(&data)));
    edits
}

fn copy<T: Clone + Default>(from: &BTreeMap<String, T>, to: &mut BTreeMap<String, T>, id: &str) {
    to.insert(id.to_owned(), from.get(id).cloned().unwrap_or_default());
}

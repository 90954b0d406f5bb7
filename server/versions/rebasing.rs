//! For a patch that was planned on a version that people have gone on from.

use std::collections::BTreeSet;

use prose_lang::{Flat, List};

use super::{File, Item, Patch, ProjectDocument, Snapshot};
use crate::platform::blocking;
use crate::platform::error::Result;
use crate::platform::ids::DocumentId;

impl Patch {
    /// The name of something that both the patch and someone else, on the way to `now`, have changed.
    pub async fn contested_in(&self, now: &Snapshot) -> Result<Option<String>> {
        if self.base.version == now.version {
            return Ok(None);
        }
        let mut touched: BTreeSet<_> = self.files.keys().cloned().collect();
        for (document, (edits, _)) in &self.amendments {
            if *document == self.base.project.document() {
                let (mut flat, old) = (self.base.flat(document).await?, self.base.document().await?);
                flat.apply(edits.iter().cloned());
                touched.extend(
                    blocking(|| old.differences(&ProjectDocument::of(&flat)))
                        .into_iter()
                        .map(|(item, _)| item),
                );
            } else {
                touched.insert(Item::Script(document.as_ref().into()));
            }
        }
        let mut theirs = self.base.differences(now).await?.into_iter();
        Ok(theirs.find(|difference| touched.contains(&difference.item)).map(|difference| difference.name))
    }

    /// Takes in a patch of an earlier version. Whatever someone has changed since stays as they left it, and the items
    /// of which that holds are returned.
    pub async fn adopt(&mut self, earlier: Self) -> Result<BTreeSet<Item>> {
        let (then, now, mut kept) = (earlier.base.clone(), self.base.clone(), BTreeSet::new());
        if then.version == now.version {
            *self = earlier;
            return Ok(kept);
        }
        self.is_wholesale = earlier.is_wholesale;
        let is_edited = |document: &DocumentId| then.position(document) != now.position(document);
        for (item, wanted) in earlier.files {
            let current = now.catalog.get(&item);
            let merged = match (then.catalog.get(&item), current, wanted.clone()) {
                (Some(then), Some(now), Some(wanted)) => Some(merge(then, now, wanted)),
                (_, _, None) if item.script().is_some_and(|script| is_edited(&script.document())) => {
                    current.cloned()
                }
                (then, now, wanted) if then == now => wanted,
                _ => current.cloned(),
            };
            kept.extend((merged != wanted).then(|| item.clone()));
            self.set(item, merged);
        }

        let has_new_file = |list: List, id: &str| {
            let mut uploads = now.catalog.files().filter(
                |(item, _)| matches!(item, Item::Upload(kind, own) if kind.list().0 == list && own == id),
            );
            uploads.any(|(item, file)| then.catalog.get(item) != Some(file))
        };
        for (document, (edits, _)) in earlier.amendments {
            let script = (document != now.project.document()).then(|| Item::Script(document.as_ref().into()));
            if script.as_ref().is_some_and(|script| self.file(script).is_none()) {
                kept.extend(script);
                continue;
            }
            let old = then.flat(&document).await?;
            let rebase = |flat: &Flat| {
                let (possible, contested) = flat.rebase(&old, edits, has_new_file);
                let entry = |key| flat.entry_of(key).map(|(list, id)| Item::Entry(list, id.to_owned()));
                kept.extend(contested.iter().filter_map(|edit| script.clone().or_else(|| entry(edit.key()))));
                Ok(possible)
            };
            self.edit(&document, rebase).await?;
        }
        self.blobs.extend(earlier.blobs);
        self.seeds.extend(earlier.seeds);
        Ok(kept)
    }
}

/// A file's place and the rest of it are changed apart.
fn merge(then: &File, now: &File, wanted: File) -> File {
    let order_key = if then.order_key == now.order_key { &wanted.order_key } else { &now.order_key }.clone();
    let is_untouched = (&then.name, &then.hash) == (&now.name, &now.hash);
    File { order_key, ..if is_untouched { wanted } else { now.clone() } }
}

//! What the objects of scenes, and prefabs, refer to that is not there.

use foldhash::HashSet;
use serde::Serialize;

use super::{Document, Problems, Workspace};
use crate::layout::SceneObject;
use crate::limits::MAX_DIAGNOSTICS;
use crate::{Diagnostic, Entry, List, Target};

#[derive(Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct MissingReference {
    /// An object's uid, or `prefab|ID`.
    pub owner: String,
    /// `name`, `prefab`, `look` or `scripts`.
    pub field: &'static str,
    /// What the field holds.
    pub id: String,
    pub message: String,
}

impl Workspace {
    /// Those of one scene's objects, with what they take from their prefabs, and those of the prefabs.
    pub fn missing_in(&self, scene: &str) -> Option<Vec<MissingReference>> {
        let document = self.inputs().and(self.document.as_ref())?;
        let (layout, hint) = (&document.layout, self.hint_if_missing(document));
        let mut missing = Vec::new();
        let mut check = |owner: &str, object: &SceneObject| {
            missing.extend(object.references().filter_map(|(field, target)| {
                let (Target::Script(id) | Target::Entry(_, id)) = target;
                let message = hint(target, None)?.message;
                Some(MissingReference { owner: owner.into(), field, id: id.into(), message })
            }));
        };
        for object in layout.scenes.get(scene).iter().flat_map(|scene| &scene.objects) {
            match object.prefab.as_ref().and_then(|id| layout.prefabs.get(id)) {
                Some(prefab) => check(&object.uid, &object.on_top_of(prefab)),
                None => check(&object.uid, object),
            }
        }
        layout.prefabs.iter().for_each(|(id, prefab)| check(&format!("prefab|{id}"), prefab));
        Some(missing)
    }

    /// Each scene and prefab, with a hint for each of its own references to something missing.
    pub(super) fn dangling(&self, document: &Document) -> Vec<Problems> {
        let hint = self.hint_if_missing(document);
        let problems = document.layout.holders(&document.data).map(|(list, Entry { id, name }, objects)| {
            let hints = objects.iter().flat_map(|object| {
                object.references().filter_map(|(_, target)| hint(target, object.own_uid()))
            });
            let (item, diagnostics) =
                (format!("{}/{id}", list.as_str()), hints.take(MAX_DIAGNOSTICS).collect());
            Problems { item, script: None, name: name.clone(), diagnostics }
        });
        problems.collect()
    }

    fn hint_if_missing<'a>(
        &'a self,
        Document { flat, data, .. }: &'a Document,
    ) -> impl Fn(Target, Option<&str>) -> Option<Diagnostic> {
        let sources = self.listing.sources.iter().map(|source| Target::Script(&source.id));
        let uploads = self.uploads().iter().map(|upload| Target::Entry(upload.shelf.list().0, &upload.id));
        let prefabs = data.prefabs.iter().map(|entry| Target::Entry(List::Prefabs, &entry.id));
        let names = data.objects.iter().map(|entry| Target::Entry(List::Objects, &entry.id));
        let present: HashSet<_> = sources.chain(uploads).chain(prefabs).chain(names).collect();
        // A built-in look does not stand in for a deleted upload that had taken its place.
        let deleted_uploads: HashSet<_> =
            self.missing_uploads().map(|upload| Target::Entry(upload.shelf.list().0, &upload.id)).collect();
        let deleted = flat.deleted_entries();
        move |target, uid| {
            if present.contains(&target) || target.is_built_in() && !deleted_uploads.contains(&target) {
                return None;
            }
            let name = match target {
                Target::Script(key) => {
                    self.listing.deleted_scripts.iter().find(|it| it.id == key).map_or(key, |it| &it.name)
                }
                Target::Entry(list, id) => data.name_of(list, id).or(deleted.name_of(list, id)).unwrap_or(id),
            };
            Some(target.missing(name, uid))
        }
    }
}

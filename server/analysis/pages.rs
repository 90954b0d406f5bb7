//! Which scripts mean the same page. A page is a state of one object, so two objects may each have their own “menu”.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use crate::build::Build;
use crate::platform::error::Result;
use crate::platform::ids::ScriptId;
use crate::versions::Item;

/// The scripts and files that have nothing to do with `script`'s page: those with sentences of their own on a page of
/// that name which share no object with it, and those that share an object with one of them.
pub async fn strangers(build: &Build, script: &ScriptId, names: [&str; 2]) -> Result<HashSet<Item>> {
    let (snapshot, own) = (&build.snapshot, Item::Script(script.clone()));
    let (mut users, mut owners) = (BTreeMap::new(), BTreeSet::new());
    for (item, file) in snapshot.catalog.sources() {
        if !names.iter().any(|name| build.compiles[item].facts.mentions("page", name)) {
            continue;
        }
        let key = item.script().map_or(file.name.clone(), ToString::to_string);
        if snapshot.with_source(item, |source| names.iter().any(|name| source.has_page(name))).await? {
            owners.insert(key.clone());
        }
        users.insert(key, item);
    }

    let layout = &snapshot.document().await?.layout;
    let placed = layout.scenes.values().flat_map(|scene| &scene.objects).map(|object| {
        let prefab = object.prefab.as_ref().and_then(|prefab| layout.prefabs.get(prefab));
        object.scripts.iter().chain(prefab.iter().flat_map(|prefab| &prefab.scripts)).collect::<Vec<_>>()
    });
    let crews: BTreeSet<Vec<&String>> = placed
        .chain(layout.prefabs.values().map(|prefab| prefab.scripts.iter().collect()))
        .map(|scripts| scripts.into_iter().filter(|key| users.contains_key(*key)).collect())
        .collect();
    let related = |mut group: BTreeSet<String>| loop {
        let joining = crews.iter().filter(|crew| crew.iter().any(|key| group.contains(*key))).flatten();
        let joining: Vec<_> =
            joining.filter(|key| !group.contains(**key)).map(|key| (*key).clone()).collect();
        if joining.is_empty() {
            return group;
        }
        group.extend(joining);
    };
    let friends =
        related(users.iter().filter(|(_, item)| ***item == own).map(|(key, _)| key.clone()).collect());
    Ok(related(&owners - &friends).iter().map(|key| users[key].clone()).collect())
}

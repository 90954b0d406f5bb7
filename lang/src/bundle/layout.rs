//! The prefabs and scenes of a bundle.

use std::collections::BTreeMap;

use foldhash::HashMap;
use serde::{Deserialize, Deserializer};

use crate::layout::{Layout, Scene, SceneObject};
use crate::{ProjectData, script_name};

/// One entry for each in the project's lists, however the project was kept. `names` pairs what a folder calls each
/// script with what the bundle does, and objects lose the scripts that are not among them.
pub(super) fn bundled<'a>(
    mut layout: Layout,
    data: &ProjectData,
    names: impl Iterator<Item = (&'a str, &'a String)>,
) -> Layout {
    let prefabs = data.prefabs.iter().map(|entry| {
        let prefab = layout.prefabs.remove(&entry.id).unwrap_or_default();
        (entry.id.clone(), SceneObject { uid: String::new(), ..prefab })
    });
    let scenes = data
        .scenes
        .iter()
        .map(|entry| (entry.id.clone(), layout.scenes.remove(&entry.id).unwrap_or_default()));
    let mut bundled = HashMap::default();
    for (own, name) in names {
        // A block script wins over a hand-written file of the same name.
        bundled.entry(script_name::key(own)).or_insert(name);
    }
    Layout { prefabs: prefabs.collect(), scenes: scenes.collect() }
        .with_scripts(|name| bundled.get(&script_name::key(name)).copied().cloned())
}

/// A folder's files refuse a member that they do not know, but a later version may add some to a bundle. A flattened
/// struct is only offered its own.
pub(super) fn read<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Layout>, D::Error> {
    #[derive(Deserialize)]
    struct OpenObject {
        #[serde(flatten)]
        known: SceneObject,
    }
    #[derive(Deserialize)]
    struct OpenScene {
        objects: Vec<OpenObject>,
        #[serde(flatten)]
        known: Scene,
    }
    #[derive(Deserialize)]
    struct OpenLayout {
        prefabs: BTreeMap<String, OpenObject>,
        scenes: BTreeMap<String, OpenScene>,
    }

    let OpenLayout { prefabs, scenes } = OpenLayout::deserialize(deserializer)?;
    let scenes = scenes.into_iter().map(|(id, OpenScene { objects, mut known })| {
        known.objects = objects.into_iter().map(|object| object.known).collect();
        (id, known)
    });
    let prefabs = prefabs.into_iter().map(|(id, prefab)| (id, prefab.known));
    Ok(Some(Layout { prefabs: prefabs.collect(), scenes: scenes.collect() }))
}

//! What stands on the stage: a project's prefabs and scenes, and the images and sounds that people bring.

mod check;
mod data;
mod upload;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

pub(crate) use check::Checker;
pub use data::{Data, JSON_MARK};
pub use upload::{AssetKind, MissingUpload, Upload, UploadEntry};

use crate::json::Format;
use crate::{ProjectData, Value, is_uid};

/// The shapes and sprites that the pages draw by themselves.
pub const BUILT_IN_LOOKS: [&str; 24] = [
    "box", "bricks", "button", "words", "circle", "triangle", "hero", "ghost", "slime", "alien", "ship",
    "coin", "star", "heart", "diamond", "key", "door", "flag", "crate", "tree", "rock", "spikes", "flame",
    "bolt",
];

/// Keyed by the ids in the project's lists. An entry of those lists that is missing here is a plain one.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Layout {
    pub prefabs: BTreeMap<String, SceneObject>,
    pub scenes: BTreeMap<String, Scene>,
}

/// `scenes/ID.json`. Sizes are in steps, and the middle is at 0, 0.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Scene {
    #[cfg_attr(feature = "openapi", schema(value_type = u32))]
    format: Format,
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "short")]
    pub width: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "short")]
    pub height: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub background: Option<String>,
    /// From the back to the front, which is also from the oldest to the newest.
    pub objects: Vec<SceneObject>,
}

/// An object of a scene, or a prefab. What an object leaves out, it takes from its prefab; its scripts and its
/// whiteboard are added to the prefab's.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(default, deny_unknown_fields)]
pub struct SceneObject {
    #[serde(skip_serializing_if = "String::is_empty")]
    pub uid: String,
    /// Its id among the project's named objects.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prefab: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "short")]
    pub x: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "short")]
    pub y: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "short")]
    pub width: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "short")]
    pub height: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "short")]
    pub heading: Option<f64>,
    /// A built-in shape or sprite, or the id of an uploaded image.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub look: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub color: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// A wall: nothing moves or sees through it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub solid: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hidden: Option<bool>,
    /// Block scripts by their names, and hand-written ones by their file names.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub scripts: BTreeSet<String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    #[cfg_attr(feature = "openapi", schema(value_type = BTreeMap<String, serde_json::Value>))]
    pub whiteboard: BTreeMap<String, Data>,
}

/// Writes 3 rather than 3.0.
fn short<S: serde::Serializer>(number: &Option<f64>, serializer: S) -> Result<S::Ok, S::Error> {
    number.map(Value::Number).serialize(serializer)
}

impl SceneObject {
    /// This object, with what it takes from its prefab filled in.
    pub fn on_top_of(&self, prefab: &Self) -> Self {
        let own = self.clone();
        Self {
            width: own.width.or(prefab.width),
            height: own.height.or(prefab.height),
            heading: own.heading.or(prefab.heading),
            look: own.look.or_else(|| prefab.look.clone()),
            color: own.color.or_else(|| prefab.color.clone()),
            label: own.label.or_else(|| prefab.label.clone()),
            solid: own.solid.or(prefab.solid),
            hidden: own.hidden.or(prefab.hidden),
            scripts: &own.scripts | &prefab.scripts,
            whiteboard: prefab.whiteboard.clone().into_iter().chain(own.whiteboard).collect(),
            ..own
        }
    }
}

impl Layout {
    pub fn objects(&self) -> impl Iterator<Item = &SceneObject> {
        self.prefabs.values().chain(self.scenes.values().flat_map(|scene| &scene.objects))
    }

    /// The keys that objects start with.
    pub fn keys(&self) -> BTreeSet<&str> {
        self.objects().flat_map(|object| object.whiteboard.keys()).map(String::as_str).collect()
    }

    /// Leaves out the prefabs and scenes that are not in the project's lists.
    pub fn listed_in(mut self, data: &ProjectData) -> Self {
        let [prefabs, scenes] =
            [&data.prefabs, &data.scenes].map(|list| BTreeSet::from_iter(list.iter().map(|entry| &entry.id)));
        self.prefabs.retain(|id, _| prefabs.contains(id));
        self.scenes.retain(|id, _| scenes.contains(id));
        self
    }

    /// Calls the scripts something else. Those for which `rename` has nothing are left out.
    pub fn with_scripts(mut self, rename: impl Fn(&str) -> Option<String>) -> Self {
        let objects = self.scenes.values_mut().flat_map(|scene| &mut scene.objects);
        for object in self.prefabs.values_mut().chain(objects) {
            object.scripts = object.scripts.iter().filter_map(|script| rename(script)).collect();
        }
        self
    }

    /// Gives a fresh uid to each object that has none, or that has another's because its file is a copy. They are
    /// counted scene by scene, so that a change to one scene's file is no change to another's. Of two scenes, the copy
    /// is the later in the project's list.
    pub(crate) fn fill_uids(&mut self, data: &ProjectData) {
        let mut taken = BTreeSet::new();
        let mut scenes: Vec<_> = self.scenes.iter_mut().collect();
        scenes.sort_by_cached_key(|(id, _)| data.scenes.iter().take_while(|entry| entry.id != **id).count());
        for object in scenes.into_iter().flat_map(|(_, scene)| &mut scene.objects) {
            let is_usable = is_uid(&object.uid) && !["prefab", "scene"].contains(&&*object.uid);
            if !(is_usable && taken.insert(object.uid.clone())) {
                object.uid.clear();
            }
        }
        for (id, scene) in &mut self.scenes {
            let stem: String = id.chars().filter(char::is_ascii_alphanumeric).take(20).collect();
            let fresh =
                (1..).map(|number| format!("{stem}-{number}")).filter(|uid| taken.insert(uid.clone()));
            let needy = scene.objects.iter_mut().filter(|object| object.uid.is_empty());
            needy.zip(fresh).for_each(|(object, uid)| object.uid = uid);
        }
    }
}

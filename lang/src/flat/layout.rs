//! A project's scenes and prefabs in the three maps.
//!
//! An object is a node of the kind `object` in the tray, with the values `UID|scene`, `UID|x` and so on. A prefab's
//! are `prefab|ID|color` and a scene's `scene|ID|width`, so two people who first touch one at once write to the same.

use std::collections::{BTreeMap, HashMap};

use super::{Edit, EntryKey, Flat, order};
use crate::layout::{Data, Layout, Scene, SceneObject};
use crate::{ProjectData, Value};

const OBJECT: &str = "object";

/// A field of either kind of record, to read or to write.
enum Field<'a> {
    Number(&'a mut Option<f64>),
    Text(&'a mut Option<String>),
    Flag(&'a mut Option<bool>),
}

impl Field<'_> {
    fn get(self) -> Option<Value> {
        match self {
            Self::Number(number) => number.map(Value::Number),
            Self::Text(text) => text.take().map(Value::Text),
            Self::Flag(flag) => flag.map(Value::Bool),
        }
    }

    /// A value of the wrong type reads as absent.
    fn set(self, value: &Value) {
        match (self, value) {
            (Self::Number(field), Value::Number(number)) if number.is_finite() => *field = Some(*number),
            (Self::Text(field), Value::Text(text)) => *field = Some(text.clone()),
            (Self::Flag(field), Value::Bool(flag)) => *field = Some(*flag),
            _ => {}
        }
    }
}

fn scene_fields(scene: &mut Scene) -> [(&'static str, Field<'_>); 3] {
    [
        ("width", Field::Number(&mut scene.width)),
        ("height", Field::Number(&mut scene.height)),
        ("background", Field::Text(&mut scene.background)),
    ]
}

fn object_fields(object: &mut SceneObject) -> [(&'static str, Field<'_>); 12] {
    [
        ("name", Field::Text(&mut object.name)),
        ("prefab", Field::Text(&mut object.prefab)),
        ("x", Field::Number(&mut object.x)),
        ("y", Field::Number(&mut object.y)),
        ("width", Field::Number(&mut object.width)),
        ("height", Field::Number(&mut object.height)),
        ("heading", Field::Number(&mut object.heading)),
        ("look", Field::Text(&mut object.look)),
        ("color", Field::Text(&mut object.color)),
        ("label", Field::Text(&mut object.label)),
        ("solid", Field::Flag(&mut object.solid)),
        ("hidden", Field::Flag(&mut object.hidden)),
    ]
}

fn set<'a>(fields: impl IntoIterator<Item = (&'static str, Field<'a>)>, name: &str, value: &Value) {
    if let Some((_, field)) = fields.into_iter().find(|(known, _)| *known == name) {
        field.set(value);
    }
}

fn set_on_object(object: &mut SceneObject, name: &str, value: &Value) {
    match name.split_once(':') {
        Some(("wb", key)) => drop(object.whiteboard.insert(key.into(), Data::of_value(value))),
        Some(("script", script)) if value.is_true() => drop(object.scripts.insert(script.into())),
        _ => set(object_fields(object), name, value),
    }
}

/// Every value that a layout has in the maps.
fn values(layout: &Layout) -> BTreeMap<String, Value> {
    let Layout { prefabs, scenes } = layout.clone();
    let mut values = BTreeMap::new();
    let mut objects: Vec<_> =
        prefabs.into_iter().map(|(id, prefab)| (format!("prefab|{id}"), prefab)).collect();
    for (id, mut scene) in scenes {
        let fields = scene_fields(&mut scene).into_iter();
        values.extend(fields.filter_map(|(name, field)| Some((format!("scene|{id}|{name}"), field.get()?))));
        values
            .extend(scene.objects.iter().map(|object| (format!("{}|scene", object.uid), id.as_str().into())));
        objects.extend(scene.objects.into_iter().map(|object| (object.uid.clone(), object)));
    }
    for (owner, mut object) in objects {
        let fields = object_fields(&mut object).into_iter();
        values.extend(fields.filter_map(|(name, field)| Some((format!("{owner}|{name}"), field.get()?))));
        values.extend(object.scripts.iter().map(|script| (format!("{owner}|script:{script}"), true.into())));
        values.extend(
            object.whiteboard.into_iter().map(|(key, value)| (format!("{owner}|wb:{key}"), value.to_value())),
        );
    }
    values
}

impl Flat {
    /// The order key of an object, unless it is in the trash.
    fn object_order(&self, uid: &str) -> Option<&str> {
        self.kinds.get(uid).filter(|kind| *kind == OBJECT)?;
        let place = self.places.get(uid).map_or("", String::as_str);
        (place.split('|').next() != Some("trash")).then(|| place.split('|').nth(2).unwrap_or(""))
    }

    pub fn layout(&self) -> Layout {
        let mut layout = Layout::default();
        let mut objects: HashMap<&str, SceneObject> = HashMap::new();
        for (key, value) in &self.values {
            let Some((owner, rest)) = key.split_once('|').filter(|_| EntryKey::parse(key).is_none()) else {
                continue;
            };
            match (owner, rest.split_once('|')) {
                ("prefab", Some((id, name))) => {
                    set_on_object(layout.prefabs.entry(id.into()).or_default(), name, value)
                }
                ("scene", Some((id, name))) => {
                    set(scene_fields(layout.scenes.entry(id.into()).or_default()), name, value)
                }
                _ => set_on_object(objects.entry(owner).or_default(), rest, value),
            }
        }
        let mut standing: Vec<_> = objects
            .into_iter()
            .filter_map(|(uid, object)| Some((self.object_order(uid)?, uid, object)))
            .collect();
        standing.sort_by_key(|&(order, uid, _)| (order, uid));
        for (_, uid, object) in standing {
            if let Some(Value::Text(scene)) = self.values.get(&format!("{uid}|scene")) {
                layout
                    .scenes
                    .entry(scene.clone())
                    .or_default()
                    .objects
                    .push(SceneObject { uid: uid.into(), ..object });
            }
        }
        layout
    }

    /// The ids of the names that objects have or once had, deleted objects included.
    pub fn names_ever_given(&self) -> impl Iterator<Item = &str> {
        let is_name = |key: &str| matches!(key.split_once('|'), Some((_, "name" | "former_name")));
        self.values.iter().filter(move |(key, _)| is_name(key)).filter_map(|(_, id)| id.as_text())
    }

    /// The smallest edit after which the lists read as `data`, and their scenes and prefabs as `layout`. Those that
    /// leave the lists keep what they hold.
    pub fn project_edits(&self, data: &ProjectData, layout: &Layout) -> Vec<Edit> {
        let mut edits = self.list_edits(data);
        edits.extend(self.layout_edits(&self.layout().listed_in(data), layout));
        edits
    }

    /// The edit that takes `base`, which is the part of these maps that the caller knows of, to `wanted`.
    pub fn layout_edits(&self, base: &Layout, wanted: &Layout) -> Vec<Edit> {
        let (mut before, after) = (values(base), values(wanted));
        let is_gone = |uid: &str| !after.contains_key(&format!("{uid}|scene"));
        let mut edits = Vec::new();
        for scene in wanted.scenes.values() {
            let orders: Vec<_> = scene.objects.iter().map(|object| self.object_order(&object.uid)).collect();
            for (at, order) in order::arrange(&orders) {
                let id = scene.objects[at].uid.clone();
                if self.kinds.get(&id).is_none_or(|kind| kind != OBJECT) {
                    edits.push(Edit::SetKind { id: id.clone(), kind: OBJECT.into() });
                }
                edits.push(Edit::SetPlace { id, place: format!("loose||{order}") });
            }
        }
        let old_objects = base.scenes.values().flat_map(|scene| &scene.objects);
        edits
            .extend(old_objects.filter(|object| is_gone(&object.uid)).map(|object| Edit::trash(&object.uid)));

        // What goes to the trash keeps its values, and a uid that comes back from there must not bring them along.
        let owner = |key: &str| key.split('|').next().unwrap_or("").to_owned();
        let is_back = |uid: &str| !before.contains_key(&format!("{uid}|scene")) && !is_gone(uid);
        let stale: Vec<_> = self
            .values
            .iter()
            .filter(|(key, _)| is_back(&owner(key)) && EntryKey::parse(key).is_none())
            .collect();
        before.extend(stale.into_iter().map(|(key, value)| (key.clone(), value.clone())));
        let is_trashed = |uid: &str| self.kinds.contains_key(uid) && is_gone(uid);
        let removed = before.keys().filter(|key| !after.contains_key(*key) && !is_trashed(&owner(key)));
        edits.extend(removed.map(|key| Edit::RemoveValue { key: key.clone() }));
        let changed = after.iter().filter(|(key, value)| before.get(*key) != Some(value));
        edits.extend(changed.map(|(key, value)| Edit::SetValue { key: key.clone(), value: value.clone() }));
        edits
    }
}

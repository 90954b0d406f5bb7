//! All that a game is made from.

use std::collections::{BTreeMap, BTreeSet};

use prose_lang::bundle::{BundledScript, Needs, SHARED_FUNCTIONS};
use prose_lang::layout::{Layout, Scene, SceneObject};
use prose_lang::syntax::Parsed;
use prose_lang::{Entry, Mapping, Project, ProjectData, Source, script_name};
use serde::{Deserialize, Serialize};

use crate::defaults::{STAND_IN_COLUMNS, STAND_IN_LOOK, STAND_IN_ROWS};
use crate::limits::{MAX_MEMORY_BYTES, MAX_OBJECTS};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Plan {
    pub data: ProjectData,
    /// It names scripts by their `key`.
    pub layout: Layout,
    /// In the order in which they run.
    pub programs: Vec<Program>,
}

/// A script that is fit to run.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Program {
    /// What stays the same when it is renamed.
    pub key: String,
    pub name: String,
    pub prose: String,
    pub source_map: Vec<Mapping>,
    pub needs: Needs,
}

impl Program {
    /// `None` for a check, and for text with errors.
    pub fn new(name: &str, prose: String, source_map: Vec<Mapping>) -> Option<Self> {
        let Parsed { tree: file, diagnostics } = prose_lang::load(&prose);
        let is_fit = diagnostics.is_empty() && !file.is_check();
        is_fit.then(|| Self {
            key: name.into(),
            name: name.into(),
            needs: Needs::of(&file),
            prose,
            source_map,
        })
    }

    /// `None` for a check.
    pub fn bundled(key: String, name: String, script: BundledScript) -> Option<Self> {
        let BundledScript { prose, check, needs, source_map } = script;
        (!check).then_some(Self { key, name, prose, source_map, needs })
    }

    /// Whether it has or runs a shared function.
    pub(crate) fn shares(&self) -> bool {
        self.needs.language.contains(SHARED_FUNCTIONS)
    }

    pub(crate) fn feels(&self) -> bool {
        let mut asked = self.needs.events.iter().chain(&self.needs.functions);
        asked.any(|name| matches!(name.as_str(), "bumped" | "bumped_any" | "touching" | "bounce"))
    }
}

impl Plan {
    /// A block script with errors runs the `.prose` that stands beside it, and without one it does nothing.
    pub fn of(project: &Project) -> Self {
        let registry = project.registry();
        let blocks = project.scripts.iter().filter_map(|script| {
            let compiled = Source::Blocks(&script.script).compile(&registry, Some(&project.data));
            match compiled.has_errors() {
                false => Program::new(&script.name, compiled.prose, compiled.source_map),
                true => Program::new(&script.name, script.prose.clone()?, Vec::new()),
            }
        });
        let written =
            project.texts.iter().filter_map(|(file, text)| Program::new(file, text.clone(), Vec::new()));
        let programs: Vec<_> = blocks.chain(written).collect();
        let keys: foldhash::HashMap<_, _> =
            programs.iter().map(|it| (script_name::key(&it.name), &it.key)).collect();
        let layout =
            project.layout.clone().with_scripts(|name| keys.get(&script_name::key(name)).copied().cloned());
        Self { data: project.data.clone(), layout, programs }
    }

    pub(crate) fn first_scene(&self) -> &str {
        self.data.scenes.first().map_or("", |scene| &scene.id)
    }

    pub(crate) fn scene_or_first<'a>(&'a self, id: Option<&'a str>) -> &'a str {
        id.filter(|id| self.data.scenes.iter().any(|scene| scene.id == *id)).unwrap_or(self.first_scene())
    }

    /// A scene, with what its objects take from their prefabs filled in. The error says why it is too big to play.
    pub(crate) fn scene(&self, id: &str) -> Result<Scene, String> {
        let mut scene = self.bare_scene(id);
        if scene.objects.len() > MAX_OBJECTS {
            return Err(format!("A scene can have {MAX_OBJECTS} objects at most."));
        }
        let mut bytes = 0;
        for object in &mut scene.objects {
            if let Some(prefab) = object.prefab.as_ref().and_then(|id| self.layout.prefabs.get(id)) {
                bytes += size(prefab);
                if bytes > MAX_MEMORY_BYTES {
                    return Err("This scene has too many objects for prefabs that hold so much.".into());
                }
                *object = object.on_top_of(prefab);
            }
        }
        Ok(scene)
    }

    fn bare_scene(&self, id: &str) -> Scene {
        let mut scene = self.layout.scenes.get(id).cloned().unwrap_or_default();
        if self.data.scenes.is_empty() {
            scene.objects = self.stand_ins();
        }
        scene
    }

    /// A project without scenes still plays: each script that no prefab has gets an object, and they stand in rows.
    fn stand_ins(&self) -> Vec<SceneObject> {
        let is_free =
            |program: &&Program| self.layout.prefabs.values().all(|it| !it.scripts.contains(&program.key));
        let stand_in = |(at, program): (usize, &Program)| SceneObject {
            uid: program.key.clone(),
            x: Some(STAND_IN_COLUMNS[at % STAND_IN_COLUMNS.len()]),
            y: Some(STAND_IN_ROWS[at / STAND_IN_COLUMNS.len() % STAND_IN_ROWS.len()]),
            look: Some(STAND_IN_LOOK.into()),
            scripts: [program.key.clone()].into(),
            ..SceneObject::default()
        };
        self.programs.iter().filter(is_free).enumerate().map(stand_in).collect()
    }

    /// For the key of each script that an object or a prefab has, the scenes that start with such an object.
    pub fn homes(&self) -> BTreeMap<String, BTreeSet<String>> {
        let of_prefabs = self.layout.prefabs.values().flat_map(|prefab| &prefab.scripts);
        let mut homes: BTreeMap<_, _> = of_prefabs.map(|script| (script.clone(), BTreeSet::new())).collect();
        for id in self
            .data
            .scenes
            .iter()
            .map(|scene| scene.id.as_str())
            .chain(self.data.scenes.is_empty().then_some(""))
        {
            let objects = self.bare_scene(id).objects;
            let prefabs: BTreeSet<_> = objects.iter().filter_map(|object| object.prefab.as_ref()).collect();
            let prefabs = prefabs.into_iter().filter_map(|id| self.layout.prefabs.get(id));
            for script in objects.iter().chain(prefabs).flat_map(|object| &object.scripts) {
                homes.entry(script.clone()).or_default().insert(id.into());
            }
        }
        homes
    }

    pub fn script_name<'a>(&'a self, key: &'a str) -> &'a str {
        self.programs.iter().find(|program| program.key == key).map_or(key, |program| &program.name)
    }

    /// What people call an object: its name, or else its prefab's, or else its first script's.
    pub(crate) fn title<'a>(&'a self, object: &'a SceneObject) -> &'a str {
        let name = object.name.as_deref().map(|id| name_in(&self.data.objects, id));
        let prefab = || object.prefab.as_deref().map(|id| name_in(&self.data.prefabs, id));
        let script = || object.scripts.first().map(|key| self.script_name(key));
        name.or_else(prefab).or_else(script).unwrap_or("Object")
    }
}

/// Roughly the bytes that each object of a prefab takes from it.
fn size(prefab: &SceneObject) -> usize {
    // Not the size of a `String`, which would give a browser another limit.
    const TEXT_BYTES: usize = 24;
    let words = [&prefab.look, &prefab.color, &prefab.label].into_iter().flatten();
    let words = words.chain(&prefab.scripts).chain(prefab.whiteboard.keys()).map(String::as_str);
    let values = prefab.whiteboard.values().map(|value| value.size(TEXT_BYTES));
    words.map(|text| TEXT_BYTES + text.len()).chain(values).sum()
}

pub(crate) fn name_in<'a>(list: &'a [Entry], id: &'a str) -> &'a str {
    list.iter().find(|entry| entry.id == id).map_or(id, |entry| &entry.name)
}

//! Putting a scene on the stage, and bringing edits to a game while it runs.

use std::sync::Arc;

use foldhash::HashMap;
use prose_lang::layout::{Scene, SceneObject};
use prose_runtime::{Error, Host, NewObject, Source};

use crate::space::Point;
use crate::{Game, Plan};

impl Game {
    /// Takes on new scripts, prefabs and scenes. Only what was edited changes: the rest carries on as it was.
    pub fn reload(&mut self, plan: Arc<Plan>) {
        let before = self.stage.plan.clone();
        self.load(plan.clone());
        let is_unchanged = |key: &str| {
            let [old, new] =
                [&before, &plan].map(|plan| plan.programs.iter().find(|program| program.key == key));
            old == new
        };
        self.faults.retain(|fault| is_unchanged(&fault.script));
        let id = self.stage.screen.scene.clone();
        if id == plan.first_scene() || plan.data.scenes.iter().any(|scene| scene.id == id) {
            let outcome = self.follow_scene(before.scene(&id).unwrap_or_default(), plan.scene(&id));
            self.stop_on(outcome);
        } else {
            self.start_scene(plan.first_scene().into());
        }
    }

    pub(crate) fn load(&mut self, plan: Arc<Plan>) {
        let is_same = self.stage.plan.programs == plan.programs;
        self.stage.adopt(plan.clone());
        self.stage.screen.keys = self.stage.keys_in_use();
        let sources = plan.programs.iter().map(|it| Source {
            name: &it.key,
            prose: &it.prose,
            source_map: &it.source_map,
        });
        if !is_same {
            let outcome = self.runtime.load(&mut self.stage, &sources.collect::<Vec<_>>());
            self.stop_on(outcome);
        }
        for entry in &plan.data.prefabs {
            let prefab = &self.stage.prefabs[&entry.id];
            let whiteboard: Vec<_> =
                prefab.whiteboard.iter().map(|(key, value)| (key.as_str(), value.into())).collect();
            let outcome = self.runtime.define_prefab(&entry.id, &scripts_of(prefab), &whiteboard);
            self.stop_on(outcome);
        }
    }

    /// `world`, the time and the music carry on.
    pub(crate) fn start_scene(&mut self, id: String) {
        self.runtime.clear_scene();
        self.stage.space.bodies.iter_mut().for_each(|body| body.gone = true);
        self.stage.sweep();
        let (scene, screen) = (self.stage.plan.scene(&id), &mut self.stage.screen);
        (screen.scene, screen.banner, screen.displays) = (id, String::new(), Vec::new());
        let outcome = self.follow_scene(Scene::default(), scene);
        self.stop_on(outcome);
        self.stage.space.work = 0;
        self.settle(0.0);
    }

    fn stop_on(&mut self, outcome: Result<(), Error>) {
        match outcome {
            Ok(()) => {}
            Err(Error::Script { script, line, message }) => {
                self.stop(format!(
                    "“{}” cannot run. Line {line}: {message}",
                    self.stage.plan.script_name(&script)
                ));
            }
            Err(error) => self.stop(error.to_string()),
        }
    }

    fn follow_scene(&mut self, old: Scene, new: Result<Scene, String>) -> Result<(), Error> {
        let new = new.unwrap_or_else(|why| {
            self.stop(why);
            Scene::default()
        });
        let screen = &mut self.stage.screen;
        screen.follow(&new);
        self.stage.space.half = Point::new(screen.width, screen.height) * 0.5;

        // The runtime knows an object's prefab and name for good, so one that gets another is made anew.
        let identity =
            |object: &SceneObject| (object.uid.clone(), object.prefab.clone(), object.name.clone());
        let new: Vec<_> = new.objects.into_iter().map(Arc::new).collect();
        let mut wanted: HashMap<_, _> = new.iter().map(|object| (identity(object), object.clone())).collect();
        self.stage.sweep();
        for at in 0..self.stage.actors.len() {
            let actor = &self.stage.actors[at];
            let origin = match actor.origin.uid.is_empty() {
                true => self.stage.prefabs.get(actor.prefab()),
                false => wanted.get(&identity(&actor.origin)),
            };
            match origin.cloned() {
                Some(origin) => self.follow_object(at, origin)?,
                None => {
                    self.runtime.remove(self.stage.id(at));
                    self.stage.remove(self.stage.id(at));
                }
            }
        }
        self.stage.sweep();
        // One that a script has removed stays away.
        old.objects.iter().for_each(|object| drop(wanted.remove(&identity(object))));
        for object in new.into_iter().filter(|object| wanted.contains_key(&identity(object))) {
            self.add(object)?;
        }
        self.stage.space.file_walls();
        Ok(())
    }

    fn add(&mut self, object: Arc<SceneObject>) -> Result<(), Error> {
        let at = self.stage.enter(object.clone());
        let (id, prefab, name) = (self.stage.id(at), object.prefab.as_deref(), object.name.as_deref());
        self.runtime.add(NewObject { id, prefab, name, scripts: &scripts_of(&object), creator: None })?;
        object.whiteboard.iter().try_for_each(|(key, value)| self.runtime.set(id, key, value.into()))
    }

    fn follow_object(&mut self, at: usize, new: Arc<SceneObject>) -> Result<(), Error> {
        let (id, old) = (self.stage.id(at), self.stage.actors[at].origin.clone());
        if old != new {
            self.stage.actors[at].follow(new.clone(), &mut self.stage.space.bodies[at]);
        }
        self.stage.learn_habits(at);
        if old.scripts != new.scripts {
            self.runtime.set_scripts(id, &scripts_of(&new))?;
        }
        let mut edited = new.whiteboard.iter().filter(|(key, value)| old.whiteboard.get(*key) != Some(value));
        edited.try_for_each(|(key, value)| self.runtime.set(id, key, value.into()))
    }
}

fn scripts_of(object: &SceneObject) -> Vec<&str> {
    object.scripts.iter().map(String::as_str).collect()
}

//! The world that scripts act on.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

use foldhash::HashMap;
use prose_lang::layout::SceneObject;
use prose_runtime::ObjectId;

use crate::actor::Actor;
use crate::controls::Controls;
use crate::limits::MAX_DEPARTED;
use crate::screen::{Events, Screen};
use crate::space::{Body, Point, Space};
use crate::{Plan, Program};

/// So many bytes of Prose cost about as much to run as two objects do to compare.
const BYTES_IN_A_UNIT_OF_WORK: usize = 40;

#[derive(Clone, Default)]
pub(crate) struct Stage {
    pub plan: Arc<Plan>,
    pub space: Space,
    /// Beside `space.bodies`. An object's id is its body's serial.
    pub actors: Vec<Actor>,
    pub controls: Controls,
    pub screen: Screen,
    pub events: Events,
    pub tick: u64,
    /// The scene to start at the end of this tick.
    pub next_scene: Option<String>,
    pub prefabs: HashMap<String, Arc<SceneObject>>,
    /// The calls that only another engine knows, and whether the log has told of each.
    pub strangers: Vec<(String, bool)>,
    pub stranger_numbers: HashMap<String, usize>,
    /// For each script, whether it asks what it touches, and its weight.
    habits: HashMap<String, (bool, usize)>,
    /// The places of each prefab's objects.
    kin: HashMap<String, Vec<usize>>,
    last_serial: u32,
    /// Where the last objects to be removed were, by their serials.
    departed: VecDeque<(u32, Pose)>,
}

#[derive(Clone, Copy)]
pub(crate) struct Pose {
    pub at: Point,
    pub heading: f64,
    pub travelled: Point,
}

impl From<&Body> for Pose {
    fn from(body: &Body) -> Self {
        Self { at: body.shape.at, heading: body.heading, travelled: body.travelled }
    }
}

impl Stage {
    pub fn adopt(&mut self, plan: Arc<Plan>) {
        // A shared function feels for whoever runs it.
        let helpers_feel = plan.programs.iter().any(|it| it.shares() && it.feels());
        let feels = |it: &Program| it.feels() || helpers_feel && it.shares();
        let habits = plan
            .programs
            .iter()
            .map(|it| (it.key.clone(), (feels(it), it.prose.len() / BYTES_IN_A_UNIT_OF_WORK)));
        self.habits = habits.collect();
        let prefabs = plan.data.prefabs.iter().map(|entry| {
            let prefab = plan.layout.prefabs.get(&entry.id).cloned().unwrap_or_default();
            let bare = SceneObject { prefab: Some(entry.id.clone()), ..SceneObject::default() };
            (entry.id.clone(), Arc::new(bare.on_top_of(&prefab)))
        });
        self.prefabs = prefabs.collect();
        self.plan = plan;
    }

    /// Gives the new object's place in the lists.
    pub fn enter(&mut self, origin: Arc<SceneObject>) -> usize {
        self.last_serial += 1;
        let (at, mut body) = (self.actors.len(), Body::new(self.last_serial));
        self.actors.push(Actor::new(origin, &mut body));
        self.space.bodies.push(body);
        self.learn_habits(at);
        self.join_kin(at);
        at
    }

    pub fn learn_habits(&mut self, at: usize) {
        let habits = || self.actors[at].origin.scripts.iter().filter_map(|script| self.habits.get(script));
        self.space.bodies[at].feels = habits().any(|(feels, _)| *feels);
        self.actors[at].weight = habits().map(|(_, weight)| weight).sum();
    }

    fn join_kin(&mut self, at: usize) {
        match self.kin.get_mut(self.actors[at].prefab()) {
            Some(kin) => kin.push(at),
            None => drop(self.kin.insert(self.actors[at].prefab().into(), vec![at])),
        }
    }

    /// Removed objects are found until `sweep`, since one that removes itself still finishes its THEN.
    pub fn find(&self, id: ObjectId) -> Option<usize> {
        self.space.find(id.try_into().ok()?)
    }

    /// Also of an object that was removed lately.
    pub fn pose(&mut self, id: ObjectId) -> Option<Pose> {
        self.find(id).map(|at| (&self.space.bodies[at]).into()).or_else(|| {
            self.space.work += self.departed.len() / 16;
            self.departed.iter().rfind(|(serial, _)| ObjectId::from(*serial) == id).map(|(_, pose)| *pose)
        })
    }

    pub fn id(&self, at: usize) -> ObjectId {
        self.space.bodies[at].serial.into()
    }

    /// Closes the gaps that removed objects have left.
    pub fn sweep(&mut self) {
        if self.space.bodies.iter().all(|body| !body.gone) {
            return;
        }
        let mut bodies = self.space.bodies.iter();
        self.actors.retain(|actor| {
            let body = bodies.next().expect("each actor has a body");
            self.events.gone.extend((body.gone && actor.shown_at.is_some()).then_some(body.serial));
            !body.gone
        });
        let gone = self.space.bodies.extract_if(.., |body| body.gone);
        self.departed.extend(gone.map(|body| (body.serial, (&body).into())));
        self.departed.drain(..self.departed.len().saturating_sub(MAX_DEPARTED));
        self.space.file_walls();
        self.kin.values_mut().for_each(Vec::clear);
        (0..self.actors.len()).for_each(|at| self.join_kin(at));
    }

    /// The closest other object of a prefab. With `sight` it must be that near, and not behind a wall.
    pub fn nearest(&mut self, at: usize, prefab: &str, sight: Option<f64>) -> Option<usize> {
        let (kin, from) = (self.kin.get(prefab)?, self.space.bodies[at].shape.at);
        let (mut best, mut bound) = (None, sight.map_or(f64::MAX, |sight| sight.abs() * sight).next_up());
        self.space.work += kin.len() / 4;
        for &other in kin {
            let body = &self.space.bodies[other];
            let square = (body.shape.at - from).dot(body.shape.at - from);
            if square < bound
                && other != at
                && !body.gone
                && (sight.is_none() || self.space.in_sight(at, other))
            {
                (best, bound) = (Some(other), square);
            }
        }
        best
    }

    /// The oldest object of a prefab that this one touches.
    pub fn touching(&mut self, at: usize, prefab: &str) -> Option<usize> {
        self.space.work += self.space.bodies[at].touching.len();
        let mut touched = self.space.bodies[at].touching.iter().filter_map(|&serial| self.space.find(serial));
        touched.find(|&other| !self.space.bodies[other].gone && self.actors[other].prefab() == prefab)
    }

    /// The keys that the scripts name.
    pub fn keys_in_use(&self) -> Vec<&'static str> {
        let calls = self.plan.programs.iter().flat_map(|program| program.prose.split("key_").skip(1));
        let named: BTreeSet<_> =
            calls.filter_map(|call| call.split_once("(\"")?.1.split('"').next()).collect();
        crate::controls::KEYS.into_iter().filter(|key| named.contains(key)).collect()
    }
}

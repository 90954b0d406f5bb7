//! One run: the runtime and the stage, ticking together.

use std::sync::Arc;

use prose_runtime::{Budgets, Event, Fault, FaultKind, Host, ObjectId, Runtime, Target};

use crate::actor::within_reach;
use crate::controls::POINTER;
use crate::limits::{
    MAX_BUMPS, MAX_FAULTS, MAX_MEMORY_BYTES, MAX_MESSAGES, MAX_OBJECTS, MAX_STEPS, MAX_WORK,
};
use crate::space::{Happening, Shape, tidy};
use crate::stage::Stage;
use crate::{Appearance, Ending, Input, Plan, Screen, TICK_SECONDS};

pub struct Game {
    /// For whiteboards, messages and breakpoints. Objects must come and go through scripts and plans.
    pub runtime: Runtime,
    pub(crate) stage: Stage,
    pub(crate) faults: Vec<Fault>,
    /// The screen as the last frame had it.
    pub(crate) shown: Screen,
    happenings: Vec<Happening>,
}

#[derive(Debug, Clone, Copy)]
pub struct Object<'a> {
    pub id: ObjectId,
    /// Its id among the project's named objects.
    pub name: Option<&'a str>,
    pub prefab: Option<&'a str>,
    pub x: f64,
    pub y: f64,
    pub heading: f64,
    pub looks: &'a Appearance,
    /// The keys of its scripts.
    pub scripts: &'a std::collections::BTreeSet<String>,
}

impl Game {
    /// Starts in `scene`, or if there is no such scene, in the first.
    pub fn new(plan: Arc<Plan>, seed: u64, scene: Option<&str>) -> Self {
        let mut runtime = Runtime::new(seed);
        *runtime.budgets_mut() = Budgets {
            steps: MAX_STEPS,
            steps_per_tick: MAX_STEPS,
            memory: MAX_MEMORY_BYTES,
            messages: MAX_MESSAGES,
            spawns: MAX_OBJECTS,
            objects: MAX_OBJECTS,
            ..Budgets::default()
        };
        let mut game = Self {
            runtime,
            stage: Stage::default(),
            faults: Vec::new(),
            shown: Screen::default(),
            happenings: Vec::new(),
        };
        game.stage.screen.volume = 1.0;
        game.load(plan.clone());
        game.start_scene(plan.scene_or_first(scene).into());
        game
    }

    /// Takes effect on the next tick. `player` tells apart the people who hold one key.
    pub fn input(&mut self, player: u64, input: &Input) {
        self.stage.controls.take(player, input);
    }

    /// Runs the scripts, and then moves what they moved. Bumps are events of the next tick. An ended game stays as it is.
    pub fn tick(&mut self) {
        if self.stage.screen.ending.is_some() {
            return;
        }
        self.stage.tick += 1;
        self.raise_controls();
        self.run_scripts();
        self.stage.sweep();
        self.stage.controls.forget();
        let tick = self.stage.tick;
        for actor in self.stage.actors.iter_mut().filter(|actor| actor.speaks_until <= tick) {
            actor.write(|looks| &mut looks.speech, "");
        }
        match self.stage.next_scene.take() {
            Some(scene) if self.stage.screen.ending.is_none() => self.start_scene(scene),
            _ => self.settle(TICK_SECONDS),
        }
    }

    /// Puts an object somewhere, as a script's `place` does.
    pub fn place(&mut self, object: ObjectId, x: f64, y: f64) {
        if let Some(at) = self.stage.find(object) {
            self.stage.space.change(at).place(within_reach(x, y));
        }
    }

    pub fn ticks(&self) -> u64 {
        self.stage.tick
    }

    pub fn plan(&self) -> &Arc<Plan> {
        &self.stage.plan
    }

    pub fn screen(&self) -> &Screen {
        &self.stage.screen
    }

    /// The first at each place, in the order in which they came, with how often each has. `script` is its key.
    pub fn faults(&self) -> &[Fault] {
        &self.faults
    }

    /// Oldest first.
    pub fn objects(&self) -> impl Iterator<Item = Object<'_>> {
        let all = self.stage.actors.iter().zip(&self.stage.space.bodies);
        all.filter(|(_, body)| !body.gone).map(|(actor, body)| Object {
            id: body.serial.into(),
            name: actor.origin.name.as_deref(),
            prefab: actor.origin.prefab.as_deref(),
            x: tidy(body.shape.at.x),
            y: tidy(body.shape.at.y),
            heading: tidy(body.heading),
            looks: &actor.looks,
            scripts: &actor.origin.scripts,
        })
    }

    pub(crate) fn stop(&mut self, why: String) {
        if !matches!(self.stage.screen.ending, Some(Ending::Stopped { .. })) {
            self.stage.screen.ending = Some(Ending::Stopped { why });
        }
    }

    fn raise_controls(&mut self) {
        let Self { runtime, stage, .. } = self;
        let controls = &stage.controls;
        for &(key, down) in &controls.strokes {
            raise(runtime, if down { "key_pressed" } else { "key_released" }, Some(key), Target::All, None);
        }
        if controls.pressed & POINTER != 0 {
            raise(runtime, "pointer_pressed", None, Target::All, None);
            let point = Shape { at: controls.click, ..Shape::default() };
            let under = stage.actors.iter().zip(&stage.space.bodies);
            // What has no script, such as the words on a button, lets a click through.
            let mut under =
                under.filter(|(actor, _)| !actor.looks.hidden && !actor.origin.scripts.is_empty());
            if let Some((_, body)) = under.rfind(|(_, body)| body.shape.gap(point).0 <= 0.0) {
                raise(runtime, "clicked", None, Target::Object(body.serial.into()), None);
            }
        }
    }

    fn run_scripts(&mut self) {
        // The sum can pass 32 bits, which is all that a browser counts in.
        self.stage.space.work =
            self.stage.actors.iter().map(|actor| actor.weight).fold(0, usize::saturating_add);
        if self.stage.space.work > MAX_WORK {
            return self.stop("There are too many objects for scripts this long. Use fewer objects.".into());
        }
        self.runtime.tick(&mut self.stage, TICK_SECONDS);
        for fault in self.runtime.faults() {
            let is_same = |known: &Fault| {
                (&known.script, known.line, &known.block) == (&fault.script, fault.line, &fault.block)
            };
            match self.faults.iter().position(is_same) {
                Some(known) => self.faults[known].count += fault.count,
                None => self.faults.extend((self.faults.len() < MAX_FAULTS).then(|| fault.clone())),
            }
        }
        if let Some(fault) = self.runtime.faults().iter().find(|fault| fault.kind.is_runaway()) {
            let script = self.stage.plan.script_name(&fault.script);
            self.stop(match fault.kind {
                FaultKind::Objects => {
                    format!("“{script}” keeps making objects. Remove the old ones, or make them less often.")
                }
                FaultKind::Messages => format!(
                    "“{script}” is sending a storm of messages. Does one message lead to more of itself?"
                ),
                _ => format!("“{script}” was stopped. {}", fault.message),
            });
        }
    }

    /// Moves the bodies, and tells the scripts what came of it.
    pub(crate) fn settle(&mut self, seconds: f64) {
        let Self { runtime, stage, happenings, .. } = self;
        happenings.clear();
        stage.space.advance(seconds, happenings);
        if stage.space.work > MAX_WORK || happenings.len() > MAX_BUMPS {
            return self.stop("Too many objects are bumping into each other, or looking for each other. Use fewer, or spread them out.".into());
        }
        for happening in happenings.iter() {
            match *happening {
                Happening::Bumped { body, other } => {
                    let (to, it) = (Target::Object(stage.id(body)), Some(stage.id(other)));
                    raise(runtime, "bumped", Some(stage.actors[other].prefab()), to, it);
                    raise(runtime, "bumped_any", None, to, it);
                }
                Happening::ReachedEdge { body } => {
                    raise(runtime, "hit_edge", None, Target::Object(stage.id(body)), None)
                }
                Happening::FlewAway { body } => {
                    runtime.remove(stage.id(body));
                    stage.remove(stage.id(body));
                }
            }
        }
    }
}

fn raise(runtime: &mut Runtime, name: &str, argument: Option<&str>, to: Target, it: Option<ObjectId>) {
    let argument = argument.map(Into::into);
    runtime
        .raise(Event { name, arguments: argument.as_slice(), to, it })
        .expect("only numbers are ever refused");
}

//! Runs the cases in conformance/.

use std::collections::BTreeMap;

use prose_lang::layout::Data;
use prose_runtime::*;
use serde::Deserialize;

use crate::support::Game;

#[derive(Deserialize)]
struct File {
    case: Vec<Case>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Case {
    name: String,
    prose: String,
    scripts: Vec<(String, String)>,
    objects: Option<Vec<Object>>,
    prefabs: BTreeMap<String, Prefab>,
    ticks: Option<u64>,
    seconds: Option<f64>,
    seed: u64,
    check: bool,
    before: Vec<Step>,
    trace: String,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Object {
    prefab: Option<String>,
    name: Option<String>,
    scripts: Option<Vec<String>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Prefab {
    scripts: Vec<String>,
    whiteboard: BTreeMap<String, Data>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Step {
    tick: u64,
    tell: Option<String>,
    value: Option<prose_lang::Value>,
    to: Option<u64>,
    raise: Option<String>,
    arguments: Vec<Data>,
    it: Option<u64>,
    remove: Option<u64>,
    add: Option<Object>,
    clear_scene: bool,
    reload: Option<String>,
    restore: Option<toml::Value>,
}

fn names(names: &[String]) -> Vec<&str> {
    names.iter().map(String::as_str).collect()
}

impl Case {
    fn start(&self, game: &mut Game, main: &str) -> Runtime {
        let mut runtime = Runtime::new(self.seed);
        for (name, prefab) in &self.prefabs {
            let whiteboard: Vec<_> =
                prefab.whiteboard.iter().map(|(key, value)| (key.as_str(), value.into())).collect();
            runtime.define_prefab(name, &names(&prefab.scripts), &whiteboard).unwrap();
        }
        self.load(&mut runtime, game, main);
        runtime
    }

    fn load(&self, runtime: &mut Runtime, game: &mut Game, main: &str) {
        let others = self.scripts.iter().map(|(name, prose)| Source::new(name, prose));
        runtime.load(game, &others.chain([Source::new("main", main)]).collect::<Vec<_>>()).expect(&self.name);
    }

    fn apply(&self, step: &Step, runtime: &mut Runtime, game: &mut Game) {
        let to = step.to.map_or(Target::All, Target::Object);
        if let Some(message) = &step.tell {
            runtime.tell(to, message, step.value.as_ref().map_or(Value::ZERO, Value::from)).unwrap();
        } else if let Some(name) = &step.raise {
            let arguments: Vec<_> = step.arguments.iter().map(Value::from).collect();
            runtime.raise(Event { name, arguments: &arguments, to, it: step.it }).unwrap();
        } else if let Some(id) = step.remove {
            assert!(runtime.remove(id));
        } else if let Some(object) = &step.add {
            add(object, runtime, game);
        } else if let Some(prose) = &step.reload {
            self.load(runtime, game, prose);
        } else if let Some(prose) = &step.restore {
            let save = runtime.save();
            *runtime = self.start(game, prose.as_str().unwrap_or(&self.prose));
            runtime.restore(save.as_bytes()).unwrap();
        } else {
            assert!(step.clear_scene);
            runtime.clear_scene();
        }
    }

    fn run(&self) -> Vec<String> {
        let mut game = Game::default();
        let mut runtime = self.start(&mut game, &self.prose);
        if self.check || runtime.checks().any(|name| name == "main") {
            runtime.check(&mut game, "main").unwrap();
            trace_faults(&runtime, &mut game);
            return game.trace;
        }
        let one = [Object::default()];
        self.objects
            .as_deref()
            .unwrap_or(&one)
            .iter()
            .for_each(|object| add(object, &mut runtime, &mut game));
        for tick in 1..=self.ticks.unwrap_or(1) {
            game.tick = tick;
            self.before
                .iter()
                .filter(|step| step.tick == tick)
                .for_each(|step| self.apply(step, &mut runtime, &mut game));
            runtime.tick(&mut game, self.seconds.unwrap_or(0.25));
            trace_faults(&runtime, &mut game);
        }
        game.trace
    }
}

fn add(object: &Object, runtime: &mut Runtime, game: &mut Game) {
    let usual = if object.prefab.is_some() { vec![] } else { vec!["main"] };
    let scripts = &object.scripts.as_deref().map_or(usual, names);
    game.last_id += 1;
    let (prefab, name) = (object.prefab.as_deref(), object.name.as_deref());
    runtime.add(NewObject { id: game.last_id, prefab, name, scripts, creator: None }).unwrap();
}

fn trace_faults(runtime: &Runtime, game: &mut Game) {
    for Fault { kind, line, object, .. } in runtime.faults() {
        let kind = format!("{kind:?}").to_lowercase();
        game.trace.push(format!("{} {}! {kind} line {line}", game.tick, object.unwrap_or(0)));
    }
}

#[test]
fn every_case_gives_its_trace() {
    let (mut count, mut wrong) = (0, Vec::new());
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../conformance")).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|extension| extension == "toml") {
            for case in toml::from_str::<File>(&std::fs::read_to_string(path).unwrap()).unwrap().case {
                let trace = case.run();
                if !case.trace.lines().map(str::trim).filter(|line| !line.is_empty()).eq(&trace) {
                    wrong.push(format!("{}:\n{}", case.name, trace.join("\n")));
                }
                count += 1;
            }
        }
    }
    assert!(count > 0 && wrong.is_empty(), "{}", wrong.join("\n\n"));
}

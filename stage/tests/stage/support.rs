use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use prose_lang::{Files, Project};
use prose_runtime::{Board, Value};
use prose_stage::run::{Playable, PlayerId, Report, Run, Setup};
use prose_stage::{Game, Input, Object, Plan};
use serde_json::json;

pub fn resource(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../res").join(path)
}

pub fn read_folder(folder: &Path) -> Files {
    let files =
        walkdir::WalkDir::new(folder).into_iter().map(Result::unwrap).filter(|it| it.path().is_file());
    let name = |path: &Path| path.strip_prefix(folder).unwrap().to_str().unwrap().replace('\\', "/");
    files.map(|file| (name(file.path()), std::fs::read(file.path()).unwrap())).collect()
}

pub fn standard() -> Vec<&'static str> {
    let files = read_folder(&resource("Scripting/blocks")).into_values();
    files.map(|bytes| &*String::from_utf8(bytes).unwrap().leak()).collect()
}

/// `on("events", "condition", "actions")`, where the first two may be empty.
pub fn on(events: &str, when: &str, then: &str) -> String {
    let events = if events.is_empty() { String::new() } else { format!("events: {events};") };
    let when = if when.is_empty() { "true" } else { when };
    format!("sentence S: {{ {events} when: {{ return {when}; }} then: {{ {then} }} }}\n").replace('\'', "\"")
}

/// Two scenes, of which `one` has these objects. The object named `me` runs `own`, and every `thing` runs `theirs`.
pub fn plan(objects: serde_json::Value, own: &str, theirs: &str) -> Arc<Plan> {
    let list = |ids: &[&str]| {
        ids.iter().map(|id| json!({ "id": id, "name": id.to_uppercase() })).collect::<Vec<_>>()
    };
    let mut objects = objects;
    for object in objects.as_array_mut().unwrap().iter_mut().filter(|object| object["name"] == "me") {
        object["scripts"] = json!(["own.prose"]);
    }
    let lists = json!({ "prefabs": list(&["wall", "thing"]), "scenes": list(&["one", "two"]), "objects": list(&["me"]) });
    let prefabs =
        json!({ "wall": { "look": "box", "solid": true }, "thing": { "scripts": ["theirs.prose"] } });
    let files = [
        ("project.json", lists.to_string()),
        ("prefabs.json", prefabs.to_string()),
        ("scenes/one.json", json!({ "objects": objects }).to_string()),
        ("scenes/two.json", json!({ "width": 10, "objects": [{ "prefab": "thing" }] }).to_string()),
        ("text/own.prose", own.to_owned() + &on("", "false", "")),
        ("text/theirs.prose", theirs.to_owned() + &on("", "false", "")),
    ];
    let files = files.into_iter().map(|(path, text)| (path.into(), text.into())).collect();
    let plan = Plan::of(&Project::from_files(&files, &[]).unwrap());
    assert_eq!(plan.programs.len(), 2, "{:?}", [own, theirs].map(|text| prose_lang::load(text).diagnostics));
    Arc::new(plan)
}

pub fn game(objects: serde_json::Value, own: &str) -> Game {
    Game::new(plan(objects, own, ""), 1, None)
}

pub fn alone(own: &str) -> Game {
    game(json!([{ "name": "me" }]), own)
}

pub trait Playing {
    fn run(&mut self, ticks: usize) -> &mut Self;
    fn key(&mut self, key: &str, down: bool) -> &mut Self;
    fn named(&self, name: &str) -> Object<'_>;
    fn world(&self, key: &str) -> Value<'_>;

    /// Where `me` is, to a hundredth of a step.
    fn spot(&self) -> (f64, f64) {
        let Object { x, y, .. } = self.named("me");
        ((x * 100.0).round() / 100.0, (y * 100.0).round() / 100.0)
    }
}

impl Playing for Game {
    fn run(&mut self, ticks: usize) -> &mut Self {
        (0..ticks).for_each(|_| self.tick());
        self
    }

    fn key(&mut self, key: &str, down: bool) -> &mut Self {
        self.input(0, &Input::Key { key: key.into(), down });
        self
    }

    fn named(&self, name: &str) -> Object<'_> {
        self.objects().find(|object| object.name == Some(name)).unwrap()
    }

    fn world(&self, key: &str) -> Value<'_> {
        self.runtime.get(Board::World, key)
    }
}

/// A run, and the last report of each type that each player has had.
pub struct Table {
    pub run: Run,
    heard: BTreeMap<(Option<PlayerId>, String), serde_json::Value>,
}

impl Table {
    /// The players' ids count from 1.
    pub fn new(plan: Arc<Plan>, setup: Setup, names: &[&str]) -> Self {
        let mut run = Run::new(setup, Playable { plan, ..Playable::default() });
        (1..).zip(names).for_each(|(id, name)| run.join(id, name.to_string()));
        Self { run, heard: BTreeMap::new() }
    }

    pub fn send(&mut self, player: PlayerId, command: serde_json::Value) -> &mut Self {
        self.run.obey(player, serde_json::from_value(command).unwrap());
        self
    }

    pub fn key(&mut self, key: &str, down: bool) -> &mut Self {
        self.send(1, json!({ "type": "input", "input": { "input": "key", "key": key, "down": down } }))
    }

    pub fn inspect(&mut self, player: PlayerId, script: &str, breakpoints: &[&str]) -> &mut Self {
        self.send(player, json!({ "type": "inspect", "script": script, "breakpoints": breakpoints }))
    }

    pub fn pause(&mut self, player: PlayerId, paused: bool) -> &mut Self {
        self.send(player, json!({ "type": "pause", "paused": paused }))
    }

    pub fn edit(&mut self, plan: Arc<Plan>) -> &mut Self {
        self.run.reload(Playable { plan, ..Playable::default() });
        self
    }

    /// Six are enough for every report to be up to date.
    pub fn beats(&mut self, count: usize) -> &mut Self {
        for _ in 0..count {
            self.run.beat(0.0, &mut |to, report| {
                if !matches!(report, Report::Frame { .. }) {
                    let report = serde_json::to_value(report).unwrap();
                    self.heard.insert((to, report["type"].as_str().unwrap().into()), report);
                }
            });
        }
        self
    }

    pub fn heard(&self, player: Option<PlayerId>, kind: &str) -> serde_json::Value {
        self.heard.get(&(player, kind.into())).cloned().unwrap_or_default()
    }

    pub fn status(&self) -> serde_json::Value {
        self.heard(None, "status")["status"].take()
    }

    pub fn ticks(&self) -> u64 {
        self.run.game().ticks()
    }
}

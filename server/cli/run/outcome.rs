//! What a run came to, as text or as JSON.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::process::ExitCode;

use prose_runtime::{Board, Fault, FaultKind, ObjectId, Runtime, Value};
use prose_stage::Ending;
use serde::Serialize;

use crate::cli::report;

/// All but the whiteboards.
#[derive(Default, Serialize)]
pub struct Outcome {
    faults: Vec<FirstFault>,
    pub failed: bool,
    /// What the first `fail` said.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub why: Option<String>,
    #[serde(skip)]
    pub is_check: bool,
    #[serde(flatten)]
    pub stage: Option<GameState>,
}

/// Where a project folder's game had got to.
#[derive(Serialize)]
pub struct GameState {
    pub scene: String,
    pub ticks: u64,
    pub ending: Option<Ending>,
}

#[derive(Serialize)]
pub struct Place<'a> {
    pub name: Option<&'a str>,
    pub prefab: Option<&'a str>,
    pub x: f64,
    pub y: f64,
}

/// A fault, with the count of all like it in later ticks.
#[derive(Serialize)]
struct FirstFault {
    #[serde(flatten)]
    fault: Fault,
    tick: u64,
}

type Whiteboard<'a> = BTreeMap<std::borrow::Cow<'a, str>, Value<'a>>;

#[derive(Serialize)]
struct Object<'a> {
    id: ObjectId,
    #[serde(flatten)]
    place: Option<Place<'a>>,
    whiteboard: Whiteboard<'a>,
}

#[derive(Serialize)]
struct Report<'a> {
    objects: Vec<Object<'a>>,
    world: Whiteboard<'a>,
    #[serde(flatten)]
    outcome: &'a Outcome,
}

impl Outcome {
    pub fn add<'a>(&mut self, tick: u64, faults: impl IntoIterator<Item = &'a Fault>) {
        for fault in faults {
            let place = |it: &Fault| (it.script.clone(), it.sentence.clone(), it.line, it.kind);
            if fault.kind == FaultKind::Failed {
                self.failed = true;
                self.why.get_or_insert_with(|| fault.message.clone());
            } else if let Some(first) =
                self.faults.iter_mut().find(|first| place(&first.fault) == place(fault))
            {
                first.fault.count += fault.count;
            } else {
                self.faults.push(FirstFault { fault: fault.clone(), tick });
            }
        }
    }

    /// A fault leaves a script running, so only a failure changes the exit code.
    pub fn print<'a>(
        &self,
        runtime: &Runtime,
        places: impl IntoIterator<Item = (ObjectId, Place<'a>)>,
        as_json: bool,
    ) -> anyhow::Result<ExitCode> {
        for FirstFault { fault, .. } in &self.faults {
            let times = if fault.count > 1 { format!(" ({} times)", fault.count) } else { String::new() };
            eprintln!("fault: {fault}{times}");
        }
        let mut places = BTreeMap::from_iter(places);
        let objects = runtime.objects().map(|id| Object {
            id,
            place: places.remove(&id),
            whiteboard: runtime.whiteboard(id),
        });
        let report =
            Report { objects: objects.collect(), world: runtime.whiteboard(Board::World), outcome: self };
        report::output(&if as_json { serde_json::to_string(&report)? + "\n" } else { report.text()? })?;
        Ok(if self.failed { ExitCode::FAILURE } else { ExitCode::SUCCESS })
    }
}

impl Object<'_> {
    fn title(&self) -> String {
        let Some(Place { name, prefab, x, y }) = self.place else {
            return Value::Object(self.id).to_string();
        };
        format!("{} {} at {x}, {y}", name.or(prefab).unwrap_or("object"), self.id)
    }
}

impl Report<'_> {
    fn text(&self) -> anyhow::Result<String> {
        let mut text = String::new();
        let objects = self.objects.iter().map(|object| (object.title(), &object.whiteboard));
        for (owner, board) in
            objects.chain((!self.world.is_empty()).then(|| ("world".to_owned(), &self.world)))
        {
            writeln!(text, "{owner}")?;
            for (key, value) in board {
                writeln!(text, "  {} = {}", key.escape_debug(), serde_json::to_string(value)?)?;
            }
        }
        if let Some(GameState { scene, ticks, ending }) = &self.outcome.stage {
            let state = match ending {
                Some(Ending::Win) => "won",
                Some(Ending::Loss) => "lost",
                Some(Ending::Stopped { .. }) => "stopped",
                None => "still playing",
            };
            let place = if scene.is_empty() { String::new() } else { format!(" in {scene}") };
            writeln!(text, "{state}{place} at tick {ticks}")?;
        }
        match self.outcome.why.as_deref().filter(|why| !why.is_empty()) {
            Some(why) => writeln!(text, "failed: {why}")?,
            None if self.outcome.failed => writeln!(text, "failed")?,
            None if self.outcome.is_check => writeln!(text, "passed")?,
            None => {}
        }
        Ok(text)
    }
}

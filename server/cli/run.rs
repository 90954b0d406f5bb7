//! `prose run`

use std::collections::BTreeMap;
use std::fmt::Write;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use prose_lang::{Checked, Script, check_file, compile, is_project_file};
use prose_runtime::{Board, Fault, FaultKind, NewObject, ObjectId, Runtime, Source, Target, Value};
use prose_stage::{Ending, Game, Input, KEYS, Plan, Screen};
use serde::Serialize;

use super::input::{self, BlocksArgs};
use super::stubs::{Stub, Stubs};
use super::{build, report};
use crate::folders;

const TICK_SECONDS: f64 = 1.0 / 60.0;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A script (.prose or .json), a check, a .stuck file, or a project folder
    path: PathBuf,
    /// How many ticks to run, each a sixtieth of a second
    #[arg(long, env = "PROSE_TICKS", default_value_t = 60, value_name = "N")]
    ticks: u64,
    /// How many objects have the script
    #[arg(long, env = "PROSE_OBJECTS", default_value_t = 1, value_name = "N", value_parser = clap::value_parser!(u64).range(..=1_000_000))]
    objects: u64,
    /// Where the random numbers start
    #[arg(long, env = "PROSE_SEED", default_value_t = 0, value_name = "N")]
    seed: u64,
    /// A message that arrives at every object on that tick; the first is 1
    #[arg(long, value_name = "TICK:MESSAGE", value_parser = timed_message)]
    tell: Vec<(u64, String)>,
    /// In a project folder, holds a key from one tick to another, as in 10-40:left, or for one tick, as in 5:space
    #[arg(long, value_name = "TICKS:KEY", value_parser = held_key)]
    hold: Vec<(RangeInclusive<u64>, String)>,
    /// Stands in for a function of the game, as in 'count(Pawns.Red)=3'
    #[arg(long, value_name = "CALL=VALUE")]
    stub: Vec<Stub>,
    /// Print the result as JSON
    #[arg(long, env = "PROSE_JSON")]
    json: bool,
    #[command(flatten)]
    blocks: BlocksArgs,
}

fn timed_message(text: &str) -> Result<(u64, String), &'static str> {
    let read =
        text.split_once(':').and_then(|(tick, message)| Some((tick.trim().parse().ok()?, message.into())));
    read.filter(|(tick, _)| *tick > 0).ok_or("write a tick from 1 up, a colon and the message, as in 3:hit")
}

fn held_key(text: &str) -> Result<(RangeInclusive<u64>, String), &'static str> {
    let read = || {
        let (ticks, key) = text.split_once(':')?;
        let (from, to) = ticks.split_once('-').unwrap_or((ticks, ticks));
        Some((from.parse().ok()?..=to.parse().ok()?, key.to_lowercase()))
    };
    let held = read().filter(|(ticks, key)| !ticks.is_empty() && KEYS.contains(&key.as_str()));
    held.ok_or("write ticks, a colon and a key, as in 10-40:left or 5:space")
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    if args.path.is_dir() {
        return play(&args);
    }
    let registry = args.blocks.registry()?;
    let checked = check_file(&input::shown(&args.path), &input::read(&args.path)?, &registry);
    if checked.has_errors() {
        return Ok(report::show(&[checked]));
    }
    let name = &checked.path;
    let prose =
        checked.prose.as_ref().with_context(|| format!("{name} defines blocks, and is not a script"))?;
    let source_map = Script::parse(&checked.text).map(|script| compile(&script, &registry, None).source_map);
    let (mut runtime, mut game) = (Runtime::new(args.seed), Stubs::new(&args.stub, args.objects));
    runtime.load(&mut game, &[Source { name, prose, source_map: &source_map.unwrap_or_default() }])?;

    let mut outcome = Outcome::default();
    if runtime.checks().next().is_some() {
        game.is_strict = true;
        let fault = runtime.check(&mut game, name)?;
        outcome.add(0, fault);
        outcome.failed = fault.is_some();
        outcome.is_check = true;
    } else {
        for id in 1..=args.objects {
            runtime.add(NewObject { id, scripts: &[name], ..NewObject::default() })?;
        }
        for tick in 1..=args.ticks {
            for (_, message) in args.tell.iter().filter(|(due, _)| *due == tick) {
                runtime.tell(Target::All, message, Value::ZERO)?;
            }
            outcome.add(tick, runtime.tick(&mut game, TICK_SECONDS));
        }
    }
    game.unanswered().for_each(|note| eprintln!("note: {note}"));
    outcome.print(&runtime, [], args.json)
}

/// Plays a folder's first scene, as the server does.
fn play(args: &Args) -> anyhow::Result<ExitCode> {
    anyhow::ensure!(args.stub.is_empty(), "a project folder plays on the stage, which takes no --stub");
    let files = input::read_folder(&args.path, is_project_file)?;
    let checked = build::errors(&args.path, &files);
    let exit_code = report::show(&checked);
    if checked.iter().any(Checked::has_errors) {
        return Ok(exit_code);
    }
    let mut game = Game::new(Plan::of(&folders::parse(&files)?).into(), args.seed, None);
    let mut outcome = Outcome::default();
    while game.ticks() < args.ticks && game.screen().ending.is_none() {
        let tick = game.ticks() + 1;
        for (_, message) in args.tell.iter().filter(|(due, _)| *due == tick) {
            game.runtime.tell(Target::All, message, Value::ZERO)?;
        }
        for (player, (ticks, key)) in (0..).zip(&args.hold) {
            game.input(player, &Input::Key { key: key.clone(), down: ticks.contains(&tick) });
        }
        game.tick();
        outcome.add(tick, game.runtime.faults());
        game.frame().log.iter().for_each(|line| eprintln!("log: {}", line.escape_debug()));
    }
    let Screen { scene, ending, .. } = game.screen().clone();
    if let Some(Ending::Stopped { why }) = &ending {
        (outcome.failed, outcome.why) = (true, Some(why.clone()));
    }
    outcome.stage = Some(Stage { scene, ticks: game.ticks(), ending });
    let places =
        game.objects().map(|it| (it.id, Place { name: it.name, prefab: it.prefab, x: it.x, y: it.y }));
    outcome.print(&game.runtime, places, args.json)
}

/// What a run came to, apart from its whiteboards.
#[derive(Default, Serialize)]
struct Outcome {
    faults: Vec<FirstFault>,
    failed: bool,
    /// What the first `fail` said.
    #[serde(skip_serializing_if = "Option::is_none")]
    why: Option<String>,
    #[serde(skip)]
    is_check: bool,
    #[serde(flatten)]
    stage: Option<Stage>,
}

/// Where a project folder's game had got to.
#[derive(Serialize)]
struct Stage {
    scene: String,
    ticks: u64,
    ending: Option<Ending>,
}

#[derive(Serialize)]
struct Place<'a> {
    name: Option<&'a str>,
    prefab: Option<&'a str>,
    x: f64,
    y: f64,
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
    fn add<'a>(&mut self, tick: u64, faults: impl IntoIterator<Item = &'a Fault>) {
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
    fn print<'a>(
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
        if let Some(Stage { scene, ticks, ending }) = &self.outcome.stage {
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

//! `prose run`

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use prose_lang::{Script, check_file, compile};
use prose_runtime::{Board, Fault, FaultKind, NewObject, ObjectId, Runtime, Source, Target, Value};
use serde::Serialize;

use super::input::{self, BlocksArgs};
use super::report;
use super::stubs::{Stub, Stubs};

const TICK_SECONDS: f64 = 1.0 / 60.0;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A script (.prose or .json), a check, or a .stuck file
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

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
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
    outcome.print(&runtime, args.json)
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
    fn print(&self, runtime: &Runtime, as_json: bool) -> anyhow::Result<ExitCode> {
        for FirstFault { fault, .. } in &self.faults {
            let times = if fault.count > 1 { format!(" ({} times)", fault.count) } else { String::new() };
            eprintln!("fault: {fault}{times}");
        }
        let objects = runtime.objects().map(|id| Object { id, whiteboard: runtime.whiteboard(id) });
        let report =
            Report { objects: objects.collect(), world: runtime.whiteboard(Board::World), outcome: self };
        report::output(&if as_json { serde_json::to_string(&report)? + "\n" } else { report.text()? })?;
        Ok(if self.failed { ExitCode::FAILURE } else { ExitCode::SUCCESS })
    }
}

impl Report<'_> {
    fn text(&self) -> anyhow::Result<String> {
        let mut text = String::new();
        let objects = self.objects.iter().map(|object| (Value::Object(object.id), &object.whiteboard));
        for (owner, board) in objects.chain((!self.world.is_empty()).then_some((Value::World, &self.world))) {
            writeln!(text, "{owner}")?;
            for (key, value) in board {
                writeln!(text, "  {} = {}", key.escape_debug(), serde_json::to_string(value)?)?;
            }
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

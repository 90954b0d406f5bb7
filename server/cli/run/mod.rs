//! `prose run`

mod folder;
mod outcome;
mod script;
mod stubs;

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::process::ExitCode;

use prose_runtime::{Runtime, Target, Value};
use prose_stage::KEYS;

use super::input::BlocksArgs;
use stubs::Stub;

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
    #[arg(long, env = "PROSE_TELL", value_name = "TICK:MESSAGE", value_parser = timed_message)]
    tell: Vec<(u64, String)>,
    /// In a project folder, holds a key from one tick to another, as in 10-40:left, or for one tick, as in 5:space
    #[arg(long, env = "PROSE_HOLD", value_name = "TICKS:KEY", value_parser = held_key)]
    hold: Vec<(RangeInclusive<u64>, String)>,
    /// Stands in for a function of the game, as in 'count(Pawns.Red)=3'
    #[arg(long, env = "PROSE_STUB", value_name = "CALL=VALUE")]
    stub: Vec<Stub>,
    /// Print the result as JSON
    #[arg(long, env = "PROSE_JSON")]
    json: bool,
    #[command(flatten)]
    blocks: BlocksArgs,
}

impl Args {
    /// Sends the messages that are to arrive on this tick.
    fn send_messages(&self, runtime: &mut Runtime, tick: u64) -> Result<(), prose_runtime::Error> {
        let mut due = self.tell.iter().filter(|(due, _)| *due == tick);
        due.try_for_each(|(_, message)| runtime.tell(Target::All, message, Value::ZERO))
    }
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
    if args.path.is_dir() { folder::play(&args) } else { script::run(&args) }
}

//! Runs one script or check, with stubs for its game.

use std::process::ExitCode;

use anyhow::{Context, ensure};
use prose_lang::{Script, check_file, compile};
use prose_runtime::{NewObject, Runtime, Source};
use prose_stage::TICK_SECONDS;

use super::Args;
use super::outcome::Outcome;
use super::stubs::Stubs;
use crate::cli::{input, report};

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    ensure!(
        args.hold.is_empty(),
        "only a project folder has keys to --hold; for a script, --stub 'key_held=true'"
    );
    let registry = args.blocks.registry(&args.path)?;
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
            args.send_messages(&mut runtime, tick)?;
            outcome.add(tick, runtime.tick(&mut game, TICK_SECONDS));
        }
    }
    game.unanswered().for_each(|note| eprintln!("note: {note}"));
    outcome.print(&runtime, [], args.json)
}

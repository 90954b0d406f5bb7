//! Plays a project folder's first scene on the stage, as the server does.

use std::process::ExitCode;

use prose_lang::{Checked, is_project_file};
use prose_stage::run::Run;
use prose_stage::{Ending, Input, Plan, Screen};

use super::Args;
use super::outcome::{GameState, Outcome, Place};
use crate::cli::{build, input, report};
use crate::folders;

pub fn play(args: &Args) -> anyhow::Result<ExitCode> {
    args.blocks.refuse_for_a_folder();
    if !args.stub.is_empty() || args.objects != 1 {
        report::wrong_usage(
            "a project folder plays its scene on the stage, and takes no --stub or --objects",
        );
    }
    let files = input::read_folder(&args.path, is_project_file)?;
    let checked = build::errors(&args.path, &files);
    let exit_code = report::show(&checked);
    if checked.iter().any(Checked::has_errors) {
        return Ok(exit_code);
    }
    let mut run = Run::headless(Plan::of(&folders::parse(&files)?).into(), args.seed);
    let mut outcome = Outcome::default();
    while run.game().ticks() < args.ticks && run.game().screen().ending.is_none() {
        let tick = run.game().ticks() + 1;
        args.send_messages(&mut run.game_mut().runtime, tick)?;
        for (player, (ticks, key)) in (0..).zip(&args.hold) {
            run.input(player, &Input::Key { key: key.clone(), down: ticks.contains(&tick) });
        }
        run.step().log.iter().for_each(|line| eprintln!("log: {}", line.escape_debug()));
        outcome.add(tick, run.game().runtime.faults());
    }
    let game = run.game();
    let Screen { scene, ending, .. } = game.screen().clone();
    if let Some(Ending::Stopped { why }) = &ending {
        (outcome.failed, outcome.why) = (true, Some(why.clone()));
    }
    outcome.stage = Some(GameState { scene, ticks: game.ticks(), ending });
    let places =
        game.objects().map(|it| (it.id, Place { name: it.name, prefab: it.prefab, x: it.x, y: it.y }));
    outcome.print(&game.runtime, places, args.json)
}

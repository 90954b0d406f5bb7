//! One private run of a game.

use std::cell::RefCell;

use prose_stage::run::{Command, Playable, PlayerId, Run, Setup};
use serde::Deserialize;

use crate::buffer::exchange;

const PLAYER: PlayerId = 1;

thread_local! {
    static RUN: RefCell<Option<Run>> = RefCell::default();
}

#[derive(Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = PlayerRequest))]
#[serde(rename_all = "snake_case")]
pub enum Request {
    Start {
        playable: Playable,
        scene: Option<String>,
        seed: u64,
    },
    Reload(Playable),
    Command(Command),
    /// When it was due, in milliseconds. It is answered with reports, each as a line of JSON.
    Beat(f64),
}

#[unsafe(no_mangle)]
extern "C" fn player() -> isize {
    exchange(|request, answer| RUN.with_borrow_mut(|run| obey(run, request, answer)))
}

fn obey(run: &mut Option<Run>, request: Request, answer: &mut Vec<u8>) {
    match (request, run) {
        (Request::Start { playable, scene, seed }, run) => {
            run.insert(Run::new(Setup { scene, seed, ..Setup::default() }, playable))
                .join(PLAYER, String::new());
        }
        (Request::Reload(playable), Some(run)) => run.reload(playable),
        (Request::Command(command), Some(run)) => run.obey(PLAYER, command),
        (Request::Beat(at), Some(run)) => run.beat(at, &mut |_, report| {
            serde_json::to_writer(&mut *answer, report).expect("a report is plain data");
            answer.push(b'\n');
        }),
        (_, None) => {}
    }
}

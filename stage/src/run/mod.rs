//! The control of a game: who plays it, pausing, stepping, breakpoints, and what each player is told. Whoever drives it
//! brings the beat and carries the reports.

mod playable;
mod protocol;

use std::collections::BTreeMap;

pub use playable::{BrokenScript, MissingUpload, Playable, UploadEntry};
pub use protocol::{Command, Fault, Hold, Report, Status};

use crate::{Ending, Frame, Game, Input, Insight, Inspector, TICK_SECONDS, TICKS_PER_SECOND};

const BEATS_BETWEEN_INSIGHTS: u64 = 6;
/// A crowded scene sends its frames less often, so that its players' networks keep up.
const MOVES_IN_A_BEAT: usize = 4 * 300;

pub type PlayerId = u64;

/// Carries a report to one player, or to all.
pub type Deliver<'a> = &'a mut dyn FnMut(Option<PlayerId>, &Report);

#[derive(Clone, Default)]
pub struct Setup {
    /// By default, the first.
    pub scene: Option<String>,
    pub seed: u64,
    /// Whether starting again gives the same random numbers.
    pub keeps_seed: bool,
    /// The players may see the game, but nothing of its scripts: no names, faults or log.
    pub is_guest: bool,
    /// Whether the reports cross a network.
    pub is_remote: bool,
}

pub struct Run {
    setup: Setup,
    playable: Playable,
    game: Game,
    players: BTreeMap<PlayerId, Player>,
    paused: bool,
    slowed: u8,
    breakpoint: Option<String>,
    /// What has been asked for since the last beat. However often it was, each is done once.
    wants: Wants,
    beats: u64,
    frames: u64,
    last_frame_beat: u64,
    beats_between_frames: u64,
    status: Status,
}

struct Player {
    name: String,
    needs_picture: bool,
    debugger: Option<Debugger>,
}

#[derive(Default)]
struct Debugger {
    inspector: Inspector,
    breakpoints: Vec<String>,
    last_sent: Option<Insight>,
}

#[derive(Default)]
struct Wants {
    step: bool,
    restart: bool,
    reload: bool,
    breakpoints: bool,
}

impl Setup {
    fn start(&mut self, playable: &Playable) -> Game {
        let game = Game::new(playable.plan.clone(), self.seed, self.scene.as_deref());
        self.seed = self.seed.wrapping_add((!self.keeps_seed).into());
        game
    }

    fn shown(&self, mut frame: Frame) -> Frame {
        if self.is_guest {
            frame.log.clear();
            if let Some(Ending::Stopped { why }) = frame.screen.as_mut().and_then(|it| it.ending.as_mut()) {
                *why = "This game has stopped. Its makers can see why.".to_owned();
            }
        }
        frame
    }
}

fn debuggers(players: &mut BTreeMap<PlayerId, Player>) -> impl Iterator<Item = (PlayerId, &mut Debugger)> {
    players.iter_mut().filter_map(|(id, player)| Some((*id, player.debugger.as_mut()?)))
}

impl Run {
    pub fn new(mut setup: Setup, playable: Playable) -> Self {
        Self {
            game: setup.start(&playable),
            setup,
            playable,
            players: BTreeMap::new(),
            paused: false,
            slowed: 1,
            breakpoint: None,
            wants: Wants::default(),
            beats: 0,
            frames: 0,
            last_frame_beat: 0,
            beats_between_frames: 1,
            status: Status::default(),
        }
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    /// Joining twice changes nothing.
    pub fn join(&mut self, id: PlayerId, name: String) {
        self.players.entry(id).or_insert(Player { name, needs_picture: true, debugger: None });
    }

    pub fn leave(&mut self, id: PlayerId) {
        self.players.remove(&id);
        self.game.input(id, &Input::LetGo);
        self.wants.breakpoints = true;
    }

    /// Brings edits to the game, at the next beat.
    pub fn reload(&mut self, playable: Playable) {
        (self.playable, self.wants.reload) = (playable, true);
    }

    pub fn obey(&mut self, id: PlayerId, command: Command) {
        let Some(player) = self.players.get_mut(&id) else { return };
        match command {
            Command::Input { input } => self.game.input(id, &input),
            Command::Pause { paused } => (self.paused, self.breakpoint) = (paused, None),
            Command::Step => (self.paused, self.breakpoint, self.wants.step) = (true, None, true),
            Command::Slow { times } => self.slowed = times.clamp(1, TICKS_PER_SECOND as u8),
            Command::Restart => self.wants.restart = true,
            Command::Refresh => player.needs_picture = true,
            Command::Inspect { script, object, breakpoints } => {
                let debugger = player.debugger.get_or_insert_default();
                debugger.inspector.look_at(script, object);
                (debugger.breakpoints, debugger.last_sent, self.wants.breakpoints) =
                    (breakpoints, None, true);
            }
        }
    }

    /// Call it [`TICKS_PER_SECOND`] times a second, paused or not. `at` is when it was due, in milliseconds.
    pub fn beat(&mut self, at: f64, deliver: Deliver) {
        let wants = std::mem::take(&mut self.wants);
        if wants.restart {
            self.game = self.setup.start(&self.playable);
            self.paused &= self.breakpoint.take().is_none();
        } else if wants.reload {
            self.game.reload(self.playable.plan.clone());
        }
        if wants.breakpoints || wants.restart {
            let all = debuggers(&mut self.players).flat_map(|(_, debugger)| {
                let script = debugger.inspector.script();
                debugger.breakpoints.iter().map(|sentence| (script.to_owned(), sentence.clone()))
            });
            self.game.runtime.set_breakpoints(all.collect());
        }
        let is_due = !self.paused && self.beats.is_multiple_of(self.slowed.into());
        if (is_due || wants.step) && self.game.screen().ending.is_none() {
            self.game.tick_for(debuggers(&mut self.players).map(|(_, it)| &mut it.inspector).collect());
            if let Some(pause) = self.game.runtime.pause() {
                (self.paused, self.breakpoint) = (true, Some(pause.sentence.clone()));
            }
        }
        let is_joined = self.players.values().any(|player| player.needs_picture);
        if self.beats.is_multiple_of(self.beats_between_frames) || is_joined || wants.restart {
            self.send_frame(at, wants.restart, deliver);
        }
        if self.beats.is_multiple_of(BEATS_BETWEEN_INSIGHTS) || is_joined {
            self.send_status(deliver);
            self.send_insights(deliver);
        }
        if is_joined {
            self.welcome(at, deliver);
        }
        self.beats += 1;
    }

    fn report<'a>(&self, at: f64, frame: &'a Frame, whole: bool) -> Report<'a> {
        let beats = self.beats_between_frames.max(self.slowed.into());
        Report::Frame { number: self.frames, at, span: beats as f64 * TICK_SECONDS * 1e3, whole, frame }
    }

    fn send_frame(&mut self, at: f64, whole: bool, deliver: Deliver) {
        let frame = self.setup.shown(self.game.frame());
        if !frame.is_empty() || self.beats >= self.last_frame_beat + u64::from(TICKS_PER_SECOND) {
            (self.frames, self.last_frame_beat) = (self.frames + 1, self.beats);
            deliver(None, &self.report(at, &frame, whole || self.beats == 0));
        }
        if self.setup.is_remote {
            self.beats_between_frames = (frame.moves.len() / MOVES_IN_A_BEAT + 1) as u64;
        }
    }

    fn welcome(&mut self, at: f64, deliver: Deliver) {
        let picture = self.setup.shown(self.game.picture());
        for (id, _) in self.players.iter().filter(|(_, player)| player.needs_picture) {
            deliver(Some(*id), &Report::Status { status: &self.status });
            deliver(Some(*id), &self.report(at, &picture, true));
        }
        self.players.values_mut().for_each(|player| player.needs_picture = false);
    }

    fn send_status(&mut self, deliver: Deliver) {
        let faults = self.game.faults().iter().map(|fault| Fault {
            script: fault.script.clone(),
            name: self.game.plan().script_name(&fault.script).into(),
            uid: fault.block.clone().or_else(|| fault.sentence_uid.clone()),
            line: fault.line,
            message: fault.message.clone(),
        });
        let mut status = Status {
            paused: self.paused,
            tick: self.paused.then(|| self.game.ticks()),
            slowed: self.slowed,
            breakpoint: self.breakpoint.clone(),
            players: self.players.values().map(|player| player.name.clone()).collect(),
            broken: self.playable.broken.clone(),
            faults: faults.collect(),
            uploads: self.playable.uploads.clone(),
            missing_uploads: self.playable.missing_uploads.clone(),
        };
        if self.setup.is_guest {
            (status.broken, status.faults) = Default::default();
        }
        if status != self.status {
            deliver(None, &Report::Status { status: &status });
            self.status = status;
        }
    }

    fn send_insights(&mut self, deliver: Deliver) {
        for (id, debugger) in debuggers(&mut self.players) {
            let insight = debugger.inspector.report(&self.game);
            if debugger.last_sent.as_ref() != Some(&insight) {
                deliver(Some(id), &Report::Insight { insight: &insight });
            }
            debugger.last_sent = Some(insight);
        }
    }
}

//! The control of a game: who plays it, pausing, stepping, breakpoints, rewinding, and what each player is told.
//! Whoever drives it brings the beat and carries the reports.

mod commands;
mod history;
mod playable;
mod protocol;

use std::collections::BTreeMap;
use std::sync::Arc;

use history::History;
pub use playable::{BrokenScript, MissingUpload, Playable, UploadEntry};
pub use protocol::{Command, Fault, Hold, PauseCause, Report, Status, Timeline};

use crate::{Ending, Frame, Game, Input, Insight, Inspector, Plan, TICK_SECONDS, TICKS_PER_SECOND};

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
    pause: Option<Pause>,
    /// A teacher's pause is kept apart, so that the game is as it was when that ends.
    held: Option<Pause>,
    /// Who asked for it, and how many beats a tick takes.
    slow_motion: Option<(PlayerId, u8)>,
    /// Kept from when someone first debugs a run that is not remote.
    history: Option<History>,
    /// What has been asked for since the last beat. However often it was, each is done once.
    wants: Wants,
    beats: u64,
    frames: u64,
    last_frame_beat: u64,
    beats_between_frames: u64,
    status: Status,
    timeline: Option<Timeline>,
}

struct Pause {
    cause: PauseCause,
    by: PlayerId,
    /// Theirs, which outlasts their leaving.
    name: String,
    breakpoint: Option<prose_runtime::Pause>,
}

struct Player {
    name: String,
    hold: Hold,
    told_hold: Hold,
    needs_picture: bool,
    debugger: Option<Debugger>,
}

#[derive(Default)]
struct Debugger {
    inspector: Inspector,
    breakpoints: Vec<String>,
    /// A breakpoint that another player has cleared, and their name, until this one is told.
    cleared: Option<(String, String)>,
    last_sent: Option<Insight>,
}

#[derive(Default)]
struct Wants {
    step: bool,
    restart: bool,
    reload: bool,
    rewind: Option<u64>,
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

impl Debugger {
    fn breaks_at(&self, hit: &prose_runtime::Pause) -> bool {
        self.inspector.script() == hit.script && self.breakpoints.contains(&hit.sentence)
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
            pause: None,
            held: None,
            slow_motion: None,
            history: None,
            wants: Wants::default(),
            beats: 0,
            frames: 0,
            last_frame_beat: 0,
            beats_between_frames: 1,
            status: Status::default(),
            timeline: None,
        }
    }

    /// A run that has no beat and no players, for a program that calls [`step`](Self::step).
    pub fn headless(plan: Arc<Plan>, seed: u64) -> Self {
        Self::new(Setup { seed, ..Setup::default() }, Playable { plan, ..Playable::default() })
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    /// For setting a test's scene. A rewind would not replay what is done through it.
    pub fn game_mut(&mut self) -> &mut Game {
        &mut self.game
    }

    /// Joining twice changes nothing.
    pub fn join(&mut self, id: PlayerId, name: String) {
        let (hold, told_hold) = Default::default();
        self.players.entry(id).or_insert(Player {
            name,
            hold,
            told_hold,
            needs_picture: true,
            debugger: None,
        });
    }

    /// Their keys, slow motion, breakpoints and teacher's pause go with them.
    pub fn leave(&mut self, id: PlayerId) {
        self.hold(id, Hold::default());
        self.players.remove(&id);
        self.input(id, &Input::LetGo);
        self.slow_motion.take_if(|(by, _)| *by == id);
        self.pause.take_if(|pause| pause.by == id && pause.cause == PauseCause::Breakpoint);
        self.wants.breakpoints = true;
    }

    /// Takes effect on the next tick that is not replayed.
    pub fn input(&mut self, id: PlayerId, input: &Input) {
        match &mut self.history {
            Some(history) => history.live.take(id, input),
            None => self.game.input(id, input),
        }
    }

    /// Brings edits to the game, at the next beat.
    pub fn reload(&mut self, playable: Playable) {
        (self.playable, self.wants.reload) = (playable, true);
    }

    /// Runs one tick of a headless run, and gives what has changed.
    pub fn step(&mut self) -> Frame {
        self.tick();
        self.game.frame()
    }

    /// Call it [`TICKS_PER_SECOND`] times a second, paused or not. `at` is when it was due, in milliseconds.
    pub fn beat(&mut self, at: f64, deliver: Deliver) {
        let wants = std::mem::take(&mut self.wants);
        if wants.restart {
            self.restart();
        } else if wants.reload {
            self.take_edits();
        }
        if let Some(tick) = wants.rewind {
            self.rewind(tick);
        }
        if wants.breakpoints || wants.restart {
            let all = debuggers(&mut self.players).flat_map(|(_, debugger)| {
                let script = debugger.inspector.script();
                debugger.breakpoints.iter().map(|sentence| (script.to_owned(), sentence.clone()))
            });
            self.game.runtime.set_breakpoints(all.collect());
        }
        let is_due = self.pause.is_none() && self.beats.is_multiple_of(self.slowed().into());
        if (is_due || wants.step) && self.held.is_none() {
            self.tick();
        }
        self.send_notices(deliver);
        let is_joined = self.players.values().any(|player| player.needs_picture);
        if self.beats.is_multiple_of(self.beats_between_frames) || is_joined || wants.restart {
            self.send_frame(at, wants.restart, deliver);
        }
        if self.beats.is_multiple_of(BEATS_BETWEEN_INSIGHTS) || is_joined {
            self.send_status(deliver);
            self.send_timeline(deliver);
            self.send_insights(deliver);
        }
        if is_joined {
            self.welcome(at, deliver);
        }
        self.beats += 1;
    }

    fn slowed(&self) -> u8 {
        self.slow_motion.map_or(1, |(_, times)| times)
    }

    fn name_of(&self, id: PlayerId) -> String {
        self.players.get(&id).map(|player| player.name.clone()).unwrap_or_default()
    }

    fn pause_by(&self, by: PlayerId, cause: PauseCause) -> Pause {
        Pause { cause, by, name: self.name_of(by), breakpoint: None }
    }

    fn restart(&mut self) {
        self.game = self.setup.start(&self.playable);
        self.pause.take_if(|pause| pause.cause != PauseCause::Player);
        self.history = self.history.is_some().then(|| History::new(&self.game));
        debuggers(&mut self.players).for_each(|(_, it)| it.inspector.forget());
    }

    /// The game lacks them after an edit, and after a rewind to before one.
    fn take_edits(&mut self) {
        let (before, after) = (self.game.plan(), &self.playable.plan);
        if Arc::ptr_eq(before, after) {
            return;
        }
        debuggers(&mut self.players).for_each(|(_, it)| it.inspector.follow_edit(before, after));
        self.game.reload(after.clone());
        if let Some(history) = &mut self.history {
            history.branch(&self.game);
        }
    }

    fn tick(&mut self) {
        if self.game.screen().ending.is_some() {
            return;
        }
        self.take_edits();
        let inspectors = debuggers(&mut self.players).map(|(_, it)| &mut it.inspector).collect();
        let was_replaying = self.history.as_ref().is_some_and(|it| it.is_replaying(&self.game));
        match &mut self.history {
            Some(history) => history.tick(&mut self.game, inspectors),
            None => self.game.tick_for(inspectors),
        }
        if let Some(hit) = self.game.runtime.pause() {
            let owner = debuggers(&mut self.players).find(|(_, it)| it.breaks_at(hit));
            let (by, breakpoint) = (owner.map_or(0, |(id, _)| id), Some(hit.clone()));
            self.pause = Some(Pause { breakpoint, ..self.pause_by(by, PauseCause::Breakpoint) });
        } else if was_replaying && self.history.as_ref().is_some_and(|it| !it.is_replaying(&self.game)) {
            // The player has been watching, and is not ready at the keys.
            self.pause = Some(self.pause_by(0, PauseCause::Replayed));
        }
    }

    fn rewind(&mut self, tick: u64) {
        // Going forward plays the recording again, so it goes by the scripts as they are now.
        if tick > self.game.ticks() {
            self.take_edits();
        }
        let Some(history) = &mut self.history else { return };
        let mut inspectors: Vec<_> = debuggers(&mut self.players).map(|(_, it)| &mut it.inspector).collect();
        history.seek(&mut self.game, tick, &mut inspectors);
        inspectors.into_iter().for_each(|it| it.follow_edit(self.game.plan(), &self.playable.plan));
        // The sounds on the way there are not played.
        self.game.frame();
        self.players.values_mut().for_each(|player| player.needs_picture = true);
    }

    fn report<'a>(&self, at: f64, frame: &'a Frame, whole: bool) -> Report<'a> {
        let beats = self.beats_between_frames.max(self.slowed().into());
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
        let pause = self.held.as_ref().or(self.pause.as_ref());
        let mut status = Status {
            paused: pause.is_some(),
            pause_cause: pause.map(|pause| pause.cause),
            paused_by: pause.map(|pause| pause.name.clone()),
            tick: pause.map(|_| self.game.ticks()),
            slowed: self.slowed(),
            slowed_by: self.slow_motion.map(|(by, _)| self.name_of(by)),
            breakpoint: pause.and_then(|pause| Some(pause.breakpoint.as_ref()?.sentence.clone())),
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

    fn send_notices(&mut self, deliver: Deliver) {
        for (id, player) in &mut self.players {
            if std::mem::replace(&mut player.told_hold, player.hold) != player.hold {
                deliver(Some(*id), &Report::Hold { hold: player.hold });
            }
            if let Some((sentence, by)) = &player.debugger.as_mut().and_then(|it| it.cleared.take()) {
                deliver(Some(*id), &Report::BreakpointCleared { sentence, by });
            }
        }
    }

    fn send_timeline(&mut self, deliver: Deliver) {
        let Some(timeline) = self.history.as_ref().map(|it| it.timeline(&self.game)) else { return };
        if self.timeline.replace(timeline) != Some(timeline) {
            deliver(None, &Report::Timeline { timeline });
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

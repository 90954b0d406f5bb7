//! One running game. It has a thread to itself, so the system shares out the cores and no game waits for another.

use std::collections::BTreeMap;

use prose_stage::{Ending, Frame, Game, Input, TICKS_PER_SECOND};
use tokio::sync::mpsc;

use super::pace::{BEAT, Pace};
use super::playable::Playable;
use super::protocol::{Command, Fault, Report, Status};
use super::shared::Outlet;
use super::watchers::{Seat, Watcher, WatcherId, Watchers};
use crate::platform::budget::{Hold, Party};
use crate::platform::error::Result;

pub const MAILBOX_SIZE: usize = 1024;
const MEMORY_STEP: usize = 64 * 1024;
const BEATS_BETWEEN_INSIGHTS: u64 = 6;
/// A crowded scene sends its frames less often, so that its players' networks keep up.
const MOVES_IN_A_BEAT: usize = 4 * 300;

pub enum Mail {
    /// From a watcher on another node, it comes again and again.
    Join {
        id: WatcherId,
        name: String,
        seat: Seat,
    },
    Leave(WatcherId),
    Command(WatcherId, Command),
    Playable(Playable),
    /// Sends everyone away.
    End,
}

#[derive(Clone)]
pub struct Setup {
    pub scene: Option<String>,
    /// A fresh one for each start, if there is none.
    pub seed: Option<u64>,
    /// The player may see the game, but nothing of its scripts: no names, faults or log.
    pub is_guest: bool,
    /// Whose share the run comes out of.
    pub party: Party,
}

pub struct Run {
    setup: Setup,
    playable: Playable,
    game: Game,
    memory: Hold,
    watchers: Watchers,
    pace: Pace,
    paused: bool,
    slowed: u8,
    breakpoint: Option<String>,
    /// What this beat's mail has asked for. However often it asks, each is done once.
    wants: Wants,
    beats: u64,
    frames: u64,
    last_frame_beat: u64,
    beats_between_frames: u64,
    status: Status,
}

#[derive(Default)]
struct Wants {
    step: bool,
    restart: bool,
    reload: bool,
    breakpoints: bool,
}

impl Setup {
    fn start(&self, playable: &Playable) -> Game {
        Game::new(playable.plan.clone(), self.seed.unwrap_or_else(rand::random), self.scene.as_deref())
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

impl Run {
    pub fn new(setup: Setup, playable: Playable, memory: Hold, outlet: Outlet) -> Self {
        Self {
            game: setup.start(&playable),
            setup,
            playable,
            memory,
            watchers: Watchers { all: BTreeMap::new(), outlet },
            pace: Pace::new(),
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

    /// Until the last watcher has left. The first is in the mailbox already.
    pub fn play(mut self, mut mailbox: mpsc::Receiver<Mail>) {
        loop {
            std::iter::from_fn(|| mailbox.try_recv().ok())
                .take(MAILBOX_SIZE)
                .for_each(|mail| self.take(mail));
            self.watchers.silent().into_iter().for_each(|id| self.take(Mail::Leave(id)));
            if self.watchers.all.is_empty() || mailbox.is_closed() {
                return;
            }
            if let Err(refusal) = self.hold_memory() {
                return self.watchers.all.values().for_each(|watcher| watcher.seat.turn_away(&refusal));
            }
            self.beat();
            self.pace.wait();
        }
    }

    /// It follows the game's growth and its edits, in steps, so that most beats change nothing.
    fn hold_memory(&mut self) -> Result<()> {
        let used = self.playable.size + 2 * self.game.runtime.memory();
        self.memory.resize(used.next_multiple_of(MEMORY_STEP))
    }

    fn take(&mut self, mail: Mail) {
        match mail {
            Mail::Join { id, name, seat } => match self.watchers.all.get_mut(&id) {
                Some(known) => known.seat = seat,
                None => drop(
                    self.watchers.all.insert(id, Watcher { name, seat, needs_picture: true, debugger: None }),
                ),
            },
            Mail::Leave(id) => {
                self.watchers.all.remove(&id);
                self.game.input(id, &Input::LetGo);
                self.wants.breakpoints = true;
            }
            Mail::Playable(playable) => (self.playable, self.wants.reload) = (playable, true),
            Mail::End => self.watchers.all.clear(),
            Mail::Command(id, command) => self.obey(id, command),
        }
    }

    fn obey(&mut self, id: WatcherId, command: Command) {
        let Some(watcher) = self.watchers.all.get_mut(&id) else { return };
        match command {
            Command::Input { input } => self.game.input(id, &input),
            Command::Pause { paused } => (self.paused, self.breakpoint) = (paused, None),
            Command::Step => (self.paused, self.breakpoint, self.wants.step) = (true, None, true),
            Command::Slow { times } => self.slowed = times.clamp(1, TICKS_PER_SECOND as u8),
            Command::Restart => self.wants.restart = true,
            Command::Refresh => watcher.needs_picture = true,
            Command::Inspect { script, object, breakpoints } => {
                let debugger = watcher.debugger.get_or_insert_default();
                debugger.inspector.look_at(script, object);
                (debugger.breakpoints, debugger.last_sent, self.wants.breakpoints) =
                    (breakpoints, None, true);
            }
        }
    }

    fn beat(&mut self) {
        let wants = std::mem::take(&mut self.wants);
        if wants.restart {
            self.game = self.setup.start(&self.playable);
            self.paused &= self.breakpoint.take().is_none();
        } else if wants.reload {
            self.game.reload(self.playable.plan.clone());
        }
        if wants.breakpoints || wants.restart {
            let all = self.watchers.debuggers().flat_map(|(_, debugger)| {
                debugger
                    .breakpoints
                    .iter()
                    .map(|sentence| (debugger.inspector.script().to_owned(), sentence.clone()))
            });
            self.game.runtime.set_breakpoints(all.collect());
        }
        let is_due = !self.paused && self.beats.is_multiple_of(self.slowed.into());
        if (is_due || wants.step) && self.game.screen().ending.is_none() {
            self.game
                .tick_for(self.watchers.debuggers().map(|(_, debugger)| &mut debugger.inspector).collect());
            if let Some(pause) = self.game.runtime.pause() {
                (self.paused, self.breakpoint) = (true, Some(pause.sentence.clone()));
            }
        }
        let joining: Vec<_> =
            self.watchers.all.iter().filter(|(_, it)| it.needs_picture).map(|(id, _)| *id).collect();
        if self.beats.is_multiple_of(self.beats_between_frames) || !joining.is_empty() || wants.restart {
            self.send_frame(wants.restart);
        }
        if self.beats.is_multiple_of(BEATS_BETWEEN_INSIGHTS) || !joining.is_empty() {
            self.send_status();
            self.send_insights();
        }
        self.welcome(&joining);
        self.beats += 1;
    }

    fn report<'a>(&self, frame: &'a Frame, whole: bool) -> Report<'a> {
        let beats = self.beats_between_frames.max(self.slowed.into());
        Report::Frame {
            number: self.frames,
            at: self.pace.time(),
            span: beats as f64 * BEAT.as_micros() as f64 / 1e3,
            whole,
            frame,
        }
    }

    fn send_frame(&mut self, whole: bool) {
        let frame = self.setup.shown(self.game.frame());
        if !frame.is_empty() || self.beats >= self.last_frame_beat + u64::from(TICKS_PER_SECOND) {
            (self.frames, self.last_frame_beat) = (self.frames + 1, self.beats);
            self.watchers.send_to_all(&self.report(&frame, whole || self.beats == 0).text());
        }
        self.beats_between_frames = (frame.moves.len() / MOVES_IN_A_BEAT + 1) as u64;
    }

    fn welcome(&mut self, joining: &[WatcherId]) {
        if joining.is_empty() {
            return;
        }
        let picture = self.setup.shown(self.game.picture());
        let texts = [Report::Status { status: &self.status }.text(), self.report(&picture, true).text()];
        for id in joining {
            texts.iter().for_each(|text| self.watchers.send(*id, text.clone()));
        }
        self.watchers.all.values_mut().for_each(|watcher| watcher.needs_picture = false);
    }

    fn send_status(&mut self) {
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
            players: self.watchers.all.values().map(|watcher| watcher.name.clone()).collect(),
            broken: self.playable.broken.clone(),
            faults: faults.collect(),
            uploads: self.playable.uploads.clone(),
            missing_uploads: self.playable.missing_uploads.clone(),
        };
        if self.setup.is_guest {
            (status.broken, status.faults) = Default::default();
        }
        if status != self.status {
            self.watchers.send_to_all(&Report::Status { status: &status }.text());
            self.status = status;
        }
    }

    fn send_insights(&mut self) {
        let news = self.watchers.debuggers().filter_map(|(id, debugger)| {
            let insight = debugger.inspector.report(&self.game);
            let text = (debugger.last_sent.as_ref() != Some(&insight))
                .then(|| Report::Insight { insight: &insight }.text());
            debugger.last_sent = Some(insight);
            Some((id, text?))
        });
        news.collect::<Vec<_>>().into_iter().for_each(|(id, text)| self.watchers.send(id, text));
    }
}

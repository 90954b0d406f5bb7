//! What each of a player's commands does to a run.

use super::{Command, History, Hold, PauseCause, PlayerId, Run, debuggers};
use crate::TICKS_PER_SECOND;

impl Run {
    pub fn obey(&mut self, id: PlayerId, command: Command) {
        let Some(player) = self.players.get_mut(&id) else { return };
        let is_held = player.hold.paused;
        match command {
            Command::Step | Command::Restart | Command::Rewind { .. } | Command::TakeOver if is_held => {}
            Command::Input { input } => self.input(id, &input),
            Command::Pause { paused: true } => self.pause = Some(self.pause_by(id, PauseCause::Player)),
            Command::Pause { paused: false } if is_held => self.pause = None,
            Command::Pause { paused: false } => self.carry_on(id),
            Command::Step => {
                (self.pause, self.held) = (Some(self.pause_by(id, PauseCause::Player)), None);
                self.wants.step = true;
            }
            Command::Slow { times } => {
                self.slow_motion = (times > 1).then_some((id, times.min(TICKS_PER_SECOND as u8)));
            }
            Command::Restart => (self.wants.restart, self.wants.rewind) = (true, None),
            Command::Refresh => player.needs_picture = true,
            Command::Inspect { script, object, breakpoints } => {
                let debugger = player.debugger.get_or_insert_default();
                debugger.inspector.look_at(script, object);
                (debugger.breakpoints, debugger.last_sent, self.wants.breakpoints) =
                    (breakpoints, None, true);
                if self.history.is_none() && !self.setup.is_remote {
                    self.history = Some(History::new(&self.game));
                }
            }
            Command::Rewind { tick } if self.history.is_some() => {
                (self.pause, self.wants.rewind) = (Some(self.pause_by(id, PauseCause::Rewind)), Some(tick));
            }
            Command::Rewind { .. } => {}
            Command::TakeOver => {
                if let Some(tick) = self.wants.rewind.take() {
                    self.rewind(tick);
                }
                if let Some(history) = &mut self.history {
                    history.cut(&self.game);
                    self.pause = None;
                }
            }
            Command::Hold { paused, muted } => self.hold(id, Hold { paused, muted }),
        }
    }

    /// Whoever is not held may carry on, as a teacher does who plays with the class.
    fn carry_on(&mut self, id: PlayerId) {
        self.held = None;
        let Some(hit) = self.pause.take().and_then(|pause| pause.breakpoint) else { return };
        // Otherwise another player's breakpoint would stop this one again and again, with no way to clear it.
        let name = self.name_of(id);
        for (_, debugger) in
            debuggers(&mut self.players).filter(|(owner, it)| *owner != id && it.breaks_at(&hit))
        {
            debugger.breakpoints.retain(|other| *other != hit.sentence);
            (debugger.cleared, self.wants.breakpoints) = (Some((hit.sentence.clone(), name.clone())), true);
        }
    }

    pub(super) fn hold(&mut self, id: PlayerId, hold: Hold) {
        let Some(player) = self.players.get_mut(&id) else { return };
        let was_held = std::mem::replace(&mut player.hold, hold).paused;
        if hold.paused && !was_held || self.held.is_some() {
            let student = self.players.iter().find(|(_, player)| player.hold.paused);
            self.held = student.map(|(id, _)| self.pause_by(*id, PauseCause::Teacher));
        }
    }
}

//! A run on the server. It has a thread to itself, so the system shares out the cores and no game waits for another.

use std::collections::BTreeMap;

use prose_stage::run::{Command, PlayerId, Run, Setup};
use tokio::sync::mpsc;

use super::pace::Pace;
use super::playable::Loaded;
use super::seats::{Seat, Seats};
use super::shared::Outlet;
use crate::platform::budget::Hold;
use crate::platform::error::Result;

pub const MAILBOX_SIZE: usize = 1024;
const MEMORY_STEP: usize = 64 * 1024;

pub enum Mail {
    /// From a player on another node, it comes again and again.
    Join {
        id: PlayerId,
        name: String,
        seat: Seat,
    },
    Leave(PlayerId),
    Command(PlayerId, Command),
    Reload(Loaded),
    /// Sends everyone away.
    End,
}

pub struct Hosted {
    run: Run,
    /// About what the game took before its first tick.
    size: usize,
    memory: Hold,
    seats: Seats,
}

impl Hosted {
    pub fn new(setup: Setup, Loaded { playable, size, .. }: Loaded, memory: Hold, outlet: Outlet) -> Self {
        Self { run: Run::new(setup, playable), size, memory, seats: Seats { all: BTreeMap::new(), outlet } }
    }

    /// Until the last player has left. The first is in the mailbox already.
    pub fn play(mut self, mut mailbox: mpsc::Receiver<Mail>) {
        let mut pace = Pace::new();
        loop {
            std::iter::from_fn(|| mailbox.try_recv().ok())
                .take(MAILBOX_SIZE)
                .for_each(|mail| self.take(mail));
            self.seats.silent().into_iter().for_each(|id| self.take(Mail::Leave(id)));
            if self.seats.all.is_empty() || mailbox.is_closed() {
                return;
            }
            if let Err(refusal) = self.hold_memory() {
                return self.seats.all.values().for_each(|seat| seat.turn_away(&refusal));
            }
            self.run.beat(pace.time(), &mut |to, report| self.seats.send(to, report));
            pace.wait();
        }
    }

    /// It follows the game's growth and its edits, in steps, so that most beats change nothing.
    fn hold_memory(&mut self) -> Result<()> {
        let used = self.size + 2 * self.run.game().runtime.memory();
        self.memory.resize(used.next_multiple_of(MEMORY_STEP))
    }

    fn take(&mut self, mail: Mail) {
        match mail {
            Mail::Join { id, name, seat } => {
                self.seats.all.insert(id, seat);
                self.run.join(id, name);
            }
            Mail::Leave(id) => {
                self.seats.all.remove(&id);
                self.run.leave(id);
            }
            Mail::Reload(Loaded { playable, size, .. }) => {
                self.size = size;
                self.run.reload(playable);
            }
            Mail::End => self.seats.all.clear(),
            Mail::Command(id, command) => self.run.obey(id, command),
        }
    }
}

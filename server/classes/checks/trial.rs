//! A student's game, played by a check.

use std::collections::HashSet;

use prose_stage::run::Run;
use prose_stage::{Ending, Frame, Input};

use super::Subject;
use crate::platform::limits::{MAX_CHECK_TICKS, MAX_CHECK_WORK};

/// What an object costs in a tick, counted in a script's steps.
const OBJECT_WORK: u64 = 10;

pub struct Trial {
    pub run: Run,
    /// Everything that has been spoken or shown so far, in small letters.
    pub words: HashSet<String>,
    pub sounds: HashSet<String>,
    ticks: u64,
    work: u64,
}

impl Trial {
    /// The seed is the same for everyone, so that a result never changes by luck.
    pub fn start(subject: &Subject) -> Result<Self, String> {
        if let Some(script) = &subject.broken {
            return Err(format!("Mend the errors in “{script}” first."));
        }
        let run = Run::headless(subject.plan.clone(), 1);
        Ok(Self { run, words: HashSet::new(), sounds: HashSet::new(), ticks: 0, work: 0 })
    }

    pub fn run(&mut self, ticks: u64) -> Result<(), String> {
        self.ticks = self.ticks.saturating_add(ticks);
        if self.ticks > MAX_CHECK_TICKS {
            return Err(format!("A check can run the game for {MAX_CHECK_TICKS} ticks at most."));
        }
        for _ in 0..ticks {
            let frame = self.run.step();
            self.take_notes(frame);
            let game = self.run.game();
            self.work += game.runtime.steps() + OBJECT_WORK * game.objects().count() as u64;
            match &game.screen().ending {
                Some(Ending::Stopped { why }) => return Err(why.clone()),
                Some(_) => break,
                None if self.work > MAX_CHECK_WORK => {
                    return Err("The game does too much to be checked. Use fewer objects or shorter loops."
                        .to_owned());
                }
                None => {}
            }
        }
        Ok(())
    }

    fn take_notes(&mut self, frame: Frame) {
        let spoken = frame.looks.into_iter().flat_map(|dressed| [dressed.looks.speech, dressed.looks.label]);
        let shown = frame.screen.into_iter().flat_map(|screen| {
            self.sounds.insert(screen.music);
            screen
                .displays
                .into_iter()
                .map(|(label, value)| format!("{label} {value}"))
                .chain([screen.banner])
        });
        self.words
            .extend(spoken.chain(shown).filter(|words| !words.is_empty()).map(|words| words.to_lowercase()));
        self.sounds.extend(frame.sounds);
    }

    pub fn key(&mut self, key: &str, down: bool) {
        self.run.input(0, &Input::Key { key: key.to_owned(), down });
    }

    pub fn click(&mut self, x: f64, y: f64) {
        for down in [true, false] {
            self.run.input(0, &Input::Pointer { x, y, down });
        }
    }
}

//! The beat that a run ticks to.

use std::thread::sleep;
use std::time::{Duration, Instant};

use prose_stage::TICKS_PER_SECOND;

const BEAT: Duration = Duration::from_nanos(1_000_000_000 / TICKS_PER_SECOND as u64);
/// Beats that are less late than this are made up for.
const MAX_LATENESS: Duration = Duration::from_millis(100);
/// A run may work for one part in so many of the time. A heavier one slows down, and so slows nobody else.
const SHARE: u32 = 4;
/// How much of that share it can save up, for a burst such as loading a scene.
const SAVINGS: Duration = Duration::from_secs(2);

pub struct Pace {
    start: Instant,
    due: Instant,
    woke: Instant,
    /// When the work so far will have been paid for.
    paid_at: Instant,
}

/// Puts this thread behind those that serve editors, for when the cores cannot keep up with every game.
pub fn give_way() {
    // SAFETY: `nice` takes no pointer. Only on Linux does it act on one thread rather than on the whole process.
    #[cfg(target_os = "linux")]
    let _ = unsafe { libc::nice(10) };
}

impl Pace {
    pub fn new() -> Self {
        let now = Instant::now();
        Self { start: now, due: now, woke: now, paid_at: now }
    }

    /// When the present beat was due, in milliseconds from the first.
    pub fn time(&self) -> f64 {
        (self.due - self.start).as_micros() as f64 / 1e3
    }

    pub fn wait(&mut self) {
        let now = Instant::now();
        self.paid_at = self.paid_at.max(self.woke) + (now - self.woke) * SHARE;
        self.due += BEAT;
        self.due += self.paid_at.saturating_duration_since(self.due + SAVINGS).min(SAVINGS / 2);
        if now > self.due + MAX_LATENESS {
            self.due = now;
        }
        sleep(self.due.saturating_duration_since(now));
        self.woke = Instant::now();
    }
}

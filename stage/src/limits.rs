//! A game that passes one of the first limits stops, and says why. They count work and not time, so it stops on the
//! same tick on every machine.

pub const MAX_OBJECTS: usize = 10_000;
/// Of loops and functions, in one tick.
pub const MAX_STEPS: u64 = 2_000_000;
/// In one tick. One that goes to many objects counts once for each.
pub const MAX_MESSAGES: usize = 100_000;
/// Bumps that begin in one tick.
pub const MAX_BUMPS: usize = 100_000;
/// In one tick: comparisons between two objects, and a share for the size of each object's scripts.
pub const MAX_WORK: usize = 2_000_000;
pub const MAX_MEMORY_BYTES: usize = 16 << 20;

/// The rest are kept to quietly. Places are held within this many steps of the middle.
pub const MAX_DISTANCE: f64 = 100_000.0;
/// The least and the most that a side of an object can be, in steps.
pub const SIDES: (f64, f64) = (0.05, 1_000.0);
pub const SCENE_SIDES: (f64, f64) = (1.0, 1_000.0);
/// Characters of speech, of a label, or of a value on the screen.
pub const MAX_WORDS_CHARS: usize = 200;
pub const MAX_DISPLAYS: usize = 12;
/// Keys that go down or come up between two ticks.
pub const MAX_STROKES: usize = 256;
/// Removed objects whose places are remembered, for the events that name them.
pub const MAX_DEPARTED: usize = 1_000;
/// Sounds, and likewise lines of the log, between two frames.
pub const MAX_NEWS: usize = 16;
/// Faults that are remembered, each at its own place.
pub const MAX_FAULTS: usize = 50;
/// How far a run can be rewound. One whose snapshots would take more memory than this keeps less.
pub const MAX_REWIND_TICKS: u64 = 60 * crate::TICKS_PER_SECOND as u64;
pub const MAX_REWIND_BYTES: usize = 48 << 20;

//! The limits that keep a script from hanging or crashing its game.

/// Going past a budget is a fault in the sentence that did it. The rest keep running.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Budgets {
    /// Steps in one try of one sentence, or in one check. Only loops, functions and work on text and lists take steps, at
    /// about one for each operation.
    pub steps: u64,
    /// Steps in a whole tick. After that, each try gets only [`Budgets::LAST_STEPS`].
    pub steps_per_tick: u64,
    /// Function calls inside one another.
    pub depth: usize,
    /// Bytes of whiteboards, text, lists, tables, objects, messages, waits and timers.
    pub memory: usize,
    /// Bytes in one piece of text that a script makes.
    pub text: usize,
    /// Messages sent in one tick. One that goes to many objects counts once for each.
    pub messages: usize,
    /// Objects spawned in one tick.
    pub spawns: usize,
    /// Objects at once, beyond which scripts cannot spawn. The game itself may add more.
    pub objects: usize,
}

impl Budgets {
    /// Enough for a small loop, so that one runaway sentence does not stop the others.
    pub const LAST_STEPS: u64 = 1_000;
}

impl Default for Budgets {
    fn default() -> Self {
        Self {
            steps: 10_000_000,
            steps_per_tick: 30_000_000,
            depth: 200,
            memory: 256 << 20,
            text: 1 << 20,
            messages: 1_000_000,
            spawns: 10_000,
            objects: 250_000,
        }
    }
}

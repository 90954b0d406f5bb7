//! The virtual machine: it runs one piece of code for one object.

mod builtin;
mod faults;
mod op;
mod run;

pub use builtin::Builtin;
pub use faults::Faults;
pub use op::{OUT, Op, Phase, REGISTERS, Register};

use crate::Host;
use crate::program::Program;
use crate::state::State;
use crate::watch::Watcher;
use crate::word::Word;

/// The row of no object. Reading its whiteboard gives 0, and writing to it does nothing.
pub const NOBODY: usize = u32::MAX as usize;

/// Whom code runs for, and why.
#[derive(Clone, Copy)]
pub struct Task {
    pub row: usize,
    pub it: Word,
    /// The value of the message being handled.
    pub value: Word,
    /// The object that the event being handled made `it`.
    pub named: Word,
    /// The list of the values of the game's event that is being handled, or 0.
    pub event: Word,
    pub phase: Phase,
    /// Whether the WHEN has been found true.
    pub fired: bool,
}

impl Task {
    pub fn new(row: usize) -> Self {
        Self {
            row,
            it: Word::NOTHING,
            value: Word::ZERO,
            named: Word::NOTHING,
            event: Word::ZERO,
            phase: Phase::Start,
            fired: false,
        }
    }

    pub fn words_mut(&mut self) -> [&mut Word; 4] {
        [&mut self.it, &mut self.value, &mut self.named, &mut self.event]
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    Done,
    Missed,
    /// The wait has been stored.
    Waiting,
    /// The fault has been reported.
    Faulted,
}

/// Whose code is running.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Owner {
    Sentence(usize),
    Check(usize),
}

pub struct Stack {
    /// Always has a full window of registers above the innermost frame.
    pub words: Vec<Word>,
    frames: Vec<CallFrame>,
    /// Emptied lists of variables, for the next wait.
    pub spare: Vec<Vec<Word>>,
}

/// What a call returns to.
struct CallFrame {
    next: u32,
    to: Register,
    base: usize,
    it: Word,
}

impl Default for Stack {
    fn default() -> Self {
        Self { words: vec![Word::ZERO; REGISTERS], frames: Vec::new(), spare: Vec::new() }
    }
}

pub struct Machine<'a> {
    pub program: &'a Program,
    pub state: &'a mut State,
    pub host: &'a mut dyn Host,
    pub stack: &'a mut Stack,
    pub faults: &'a mut Faults,
    pub watcher: &'a mut Watcher,
}

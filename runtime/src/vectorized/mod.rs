//! Running a sentence for a whole chunk of objects at once, straight on the whiteboards' columns.
//!
//! That changes the order in which things happen, so it is only done where no script can tell:
//!
//! - A *self-contained* sentence, with all under it, reads only its own object's whiteboard and `world`'s, and writes
//!   only its own. Objects cannot see each other, so any order gives the same result.
//! - Otherwise, the first conditions of a WHEN may still *sift* out the objects for which it is false, provided that
//!   nothing the sentence does for one object can change those conditions for another.
//!
//! Whatever is unusual, such as a fault, is left to the machine, one object at a time.

mod kernel;
mod lanes;
mod run;

use crate::math::{Binary, Unary};
use crate::word::Word;

pub use lanes::Temporaries;

/// The most levels that a test can have.
pub const MAX_HEIGHT: usize = 12;

/// What the objects of a chunk can work out together.
pub enum Term {
    Constant(Word),
    Own(u32),
    World(u32),
    Time,
    DeltaTime,
    Unary(Unary, Box<Term>),
    Binary(Binary, Box<[Term; 2]>),
}

pub enum Test {
    All(Vec<Test>),
    Not(Box<Test>),
    Less(Term, Term),
    Equal(Term, Term),
    IsTrue(Term),
}

/// `wbset` or `wbadd`, on the object's own whiteboard.
pub struct Action {
    pub phases: u8,
    pub column: u32,
    pub adds: bool,
    pub value: Term,
    /// The same action in the machine's code.
    pub start: u32,
}

#[derive(Default)]
pub enum Vectorized {
    #[default]
    None,
    Sift(Test),
    SelfContained(Test, Vec<Action>),
}

impl Term {
    pub fn reads(&self, column: u32) -> bool {
        match self {
            Self::Own(own) | Self::World(own) => *own == column,
            Self::Unary(_, operand) => operand.reads(column),
            Self::Binary(_, operands) => operands.iter().any(|operand| operand.reads(column)),
            Self::Constant(_) | Self::Time | Self::DeltaTime => false,
        }
    }
}

impl Test {
    pub fn reads(&self, column: u32) -> bool {
        match self {
            Self::All(tests) => tests.iter().any(|test| test.reads(column)),
            Self::Not(test) => test.reads(column),
            Self::Less(a, b) | Self::Equal(a, b) => a.reads(column) || b.reads(column),
            Self::IsTrue(term) => term.reads(column),
        }
    }
}

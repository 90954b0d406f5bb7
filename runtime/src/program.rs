//! Loaded scripts: their bytecode, and what the tick needs to know about each sentence.

use std::iter::successors;
use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;
use prose_lang::Span;

use crate::source::Places;
use crate::vectorized::Vectorized;
use crate::vm::{Op, Register};
use crate::word::Word;

#[derive(Default)]
pub struct Program {
    pub code: Vec<Op>,
    /// Where each instruction came from.
    pub spans: Vec<Span>,
    pub scripts: Vec<Script>,
    /// Of all scripts, in the order of the text. So a sentence is followed by all that stands under it.
    pub sentences: Vec<Sentence>,
    /// The top-level sentences.
    pub tops: Vec<usize>,
    /// Those of them that are tried for new objects before all others: they have `started()`, and no `otherwise`.
    pub starters: Vec<usize>,
    /// Whether any script reads the values of the game's events.
    pub reads_events: bool,
    pub functions: Vec<Function>,
    pub conditions: Vec<Condition>,
    /// Numbers the events that sentences wait for: by name, and by first value unless any will do.
    pub topics: HashMap<(Word, Option<Word>), usize>,
    /// The texts in the code, which must outlive every collection.
    pub constants: Vec<Word>,
}

pub struct Script {
    pub name: String,
    pub places: Places,
    /// Its first instruction.
    pub start: u32,
    /// Where to run from, if it is a check.
    pub check: Option<u32>,
}

#[derive(Default)]
pub struct Sentence {
    pub index: usize,
    /// Just past the last sentence under it.
    pub end: usize,
    pub parent: Option<usize>,
    pub subs: Vec<usize>,
    pub script: usize,
    /// Which of the object table's sets holds the objects that have its script.
    pub cast: usize,
    pub name: String,
    pub uid: Option<String>,
    /// A hash of what it does, leaving out its name, comments and sub-sentences.
    pub fingerprint: u64,
    pub page: Option<Word>,
    pub otherwise: bool,
    /// Whether an `otherwise` follows it.
    pub chained: bool,
    /// Whether it is, or stands under, a `called` sentence.
    pub in_function: bool,
    pub listeners: Vec<Listener>,
    pub under_event: bool,
    /// Whether it, or a sentence under it, must know that it was true on the tick before.
    pub remembers: bool,
    pub has_end: bool,
    /// Where its WHEN starts. That runs on into its THEN.
    pub when: u32,
    pub then: u32,
    /// Just past its code.
    pub stop: u32,
    pub waits: Vec<WaitPoint>,
    pub vectorized: Vectorized,
    /// How many top-level sentences in a row, from this one on, are only a WHEN and a THEN with no memory.
    pub plain: u32,
    pub plain_and_self_contained: u32,
}

/// One entry of an `events:` line. Its `arguments` are code that leaves their values in the first registers.
pub enum Listener {
    Started,
    Every {
        arguments: u32,
        timer: usize,
    },
    /// With `arguments` and their count, the topic alone does not decide whether an event matches.
    Topic {
        topic: usize,
        arguments: Option<(u32, usize)>,
    },
}

pub struct WaitPoint {
    pub resume: u32,
    /// How many are in scope. They fill the first registers.
    pub variables: usize,
    pub innermost: Option<Arc<Variable>>,
    pub span: Span,
    pub landmarks: Landmarks,
}

/// What a `wait` is known by in another version of its sentence.
#[derive(Clone, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Landmarks {
    /// The uid of its block.
    pub block: Option<String>,
    /// The fingerprints of the simple statement before it, of itself, and of the one after it.
    pub around: [u64; 3],
}

/// Linked, so that all the waits in a scope share its names.
pub struct Variable {
    pub name: String,
    pub outer: Option<Arc<Self>>,
}

impl WaitPoint {
    /// Outermost first.
    pub fn names(&self) -> impl Iterator<Item = &String> {
        let outwards: Vec<_> = successors(self.innermost.as_deref(), |it| it.outer.as_deref()).collect();
        outwards.into_iter().rev().map(|variable| &variable.name)
    }
}

#[derive(Default, Clone, Copy)]
pub struct Function {
    pub start: u32,
    /// What a call costs: one step for each of its instructions.
    pub steps: u32,
    /// The sentence that it is made from, if it is not hand-written.
    pub sentence: Option<usize>,
}

/// A part of a WHEN that can turn out false.
pub struct Condition {
    pub sentence: usize,
    pub span: Span,
    /// Where the values that it tested are at that moment.
    pub operands: Vec<Operand>,
}

#[derive(Clone, Copy)]
pub enum Operand {
    Register(Register),
    Constant(Word),
}

impl Sentence {
    /// This sentence and all under it.
    pub fn tree(&self) -> Range<usize> {
        self.index..self.end
    }
}

//! What goes wrong while a script runs.

use std::fmt;

use serde::Serialize;

use crate::ObjectId;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum FaultKind {
    /// Dividing by zero, or a result that is not a finite number.
    Arithmetic,
    /// A value of the wrong type, such as text in a sum.
    Type,
    Steps,
    Depth,
    Memory,
    Messages,
    Objects,
    /// The game refused a call.
    Host,
    /// The script called `fail`. The message is its reason, which may be empty.
    Failed,
    /// An index that a list or a text does not have.
    Range,
    /// A call finds no function that takes its values, or the `wait` at which a game was saved is gone.
    Missing,
}

impl FaultKind {
    /// Whether the script ran into one of the [`Budgets`](crate::Budgets).
    pub fn is_runaway(self) -> bool {
        matches!(self, Self::Steps | Self::Depth | Self::Memory | Self::Messages | Self::Objects)
    }
}

/// One place at which a sentence or a check stopped.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Fault {
    pub kind: FaultKind,
    pub message: String,
    pub script: String,
    /// The name of the sentence that was running. A check has none.
    pub sentence: Option<String>,
    pub sentence_uid: Option<String>,
    /// 0 for a wait that is gone.
    pub line: usize,
    /// The uid of the block, if the script has a source map.
    pub block: Option<String>,
    /// The oldest object that it happened to.
    pub object: Option<ObjectId>,
    /// How often it happened here in this tick.
    pub count: u64,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, ", self.script)?;
        self.sentence.iter().try_for_each(|sentence| write!(f, "{sentence}, "))?;
        let message = if self.message.is_empty() { "It failed." } else { &self.message };
        write!(f, "line {}: {message}", self.line)
    }
}

/// A fault that does not know its place yet. Boxed, so that results stay small.
pub(crate) struct Trouble(pub Box<(FaultKind, String)>);

impl Trouble {
    #[cold]
    pub fn new(kind: FaultKind, message: impl Into<String>) -> Self {
        Self(Box::new((kind, message.into())))
    }

    pub fn steps() -> Self {
        Self::new(FaultKind::Steps, "This takes too many steps. Does a loop never end?")
    }

    pub fn memory() -> Self {
        Self::new(FaultKind::Memory, "The scripts are using too much memory.")
    }
}

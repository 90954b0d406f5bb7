//! The instructions of the register machine.

use super::Builtin;
use crate::math::{Binary, Unary};
use crate::state::Change;
use crate::word::Word;

pub type Register = u16;

/// Variables and half-finished values that one sentence, function or check can have at once.
pub const REGISTERS: usize = 4096;

/// The target of a [`Op::Miss`] that ends the run.
pub const OUT: u32 = u32::MAX;

/// Which of a THEN's actions run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Phase {
    Start = 1,
    Update = 2,
    End = 4,
}

/// `to` is the register for the result, `k` a constant, and `goto` is taken when the test holds.
#[derive(Debug, Clone, Copy)]
#[rustfmt::skip]
pub enum Op {
    Constant { to: Register, k: Word },
    Move { to: Register, from: Register },
    Me { to: Register },
    It { to: Register },
    BindIt { from: Register },
    MessageValue { to: Register },
    Time { to: Register },
    DeltaTime { to: Register },

    Add { to: Register, a: Register, b: Register },
    Subtract { to: Register, a: Register, b: Register },
    Multiply { to: Register, a: Register, b: Register },
    Divide { to: Register, a: Register, b: Register },
    AddK { to: Register, a: Register, k: Word },
    MultiplyK { to: Register, a: Register, k: Word },
    DivideK { to: Register, a: Register, k: Word },
    RemainderK { to: Register, a: Register, k: Word },
    Binary { function: Binary, to: Register, a: Register, b: Register },
    Unary { function: Unary, to: Register, a: Register },

    Jump { goto: u32 },
    IfTrue { a: Register, goto: u32 },
    IfFalse { a: Register, goto: u32 },
    IfLess { a: Register, b: Register, goto: u32 },
    IfAtMost { a: Register, b: Register, goto: u32 },
    IfEqual { a: Register, b: Register, goto: u32 },
    IfUnequal { a: Register, b: Register, goto: u32 },
    IfLessK { a: Register, k: Word, goto: u32 },
    IfAtMostK { a: Register, k: Word, goto: u32 },
    IfGreaterK { a: Register, k: Word, goto: u32 },
    IfAtLeastK { a: Register, k: Word, goto: u32 },
    IfEqualK { a: Register, k: Word, goto: u32 },
    IfUnequalK { a: Register, k: Word, goto: u32 },
    /// Adds `step` to `a`, and tests it against `limit`.
    Count { a: Register, step: Register, limit: Register, inclusive: bool, goto: u32 },
    /// `phases` is a sum of [`Phase`]s.
    UnlessPhase { phases: u8, goto: u32 },

    GetOwn { to: Register, column: u32 },
    SetOwn { from: Register, column: u32 },
    AddOwn { from: Register, column: u32 },
    AddOwnK { k: Word, column: u32 },
    Get { to: Register, object: Register, column: u32 },
    Set { from: Register, object: Register, column: u32 },
    AddTo { from: Register, object: Register, column: u32 },
    GetKey { to: Register, object: Register, key: Register },
    SetKey { to: Register, object: Register, key: Register, from: Register },

    /// Turns the 0 of a key that was never set into empty text, which has no length and contains nothing.
    EmptyIfUnset { a: Register },
    /// `whole[index]`.
    Item { to: Register, whole: Register, index: Register },
    /// Starts the next round of a `for … in`. Its list, its count of rounds and its variable are in a row from `list`.
    Next { list: Register, goto: u32 },
    Append { to: Register, whole: Register, value: Register },
    Replace { to: Register, whole: Register, index: Register, value: Register },
    Change { change: Change, to: Register, whole: Register, index: Register, value: Register },
    /// Changes the list or table on a whiteboard.
    ChangeOwn { change: Change, index: Register, value: Register, column: u32 },
    ChangeOn { change: Change, object: Register, index: Register, value: Register, column: u32 },

    /// The arguments of these three are in the registers that start at `from`.
    Builtin { builtin: Builtin, to: Register, from: Register, count: u16 },
    Host { function: u32, to: Register, from: Register, count: u16 },
    Call { function: u32, to: Register, from: Register },
    Return { from: Register },
    /// Stands for a call of a shared function that no script has. `why` is text.
    Missing { why: Word },

    /// The WHEN is true.
    Fire { sentence: u32 },
    /// The WHEN is false, because of this condition.
    Miss { condition: u32, goto: u32 },
    Wait { seconds: Register, point: u32 },
    Stop,
}

impl Op {
    pub fn goto_mut(&mut self) -> Option<&mut u32> {
        match self {
            Self::Jump { goto }
            | Self::IfTrue { goto, .. }
            | Self::IfFalse { goto, .. }
            | Self::IfLess { goto, .. }
            | Self::IfAtMost { goto, .. }
            | Self::IfEqual { goto, .. }
            | Self::IfUnequal { goto, .. }
            | Self::IfLessK { goto, .. }
            | Self::IfAtMostK { goto, .. }
            | Self::IfGreaterK { goto, .. }
            | Self::IfAtLeastK { goto, .. }
            | Self::IfEqualK { goto, .. }
            | Self::IfUnequalK { goto, .. }
            | Self::Count { goto, .. }
            | Self::Next { goto, .. }
            | Self::UnlessPhase { goto, .. }
            | Self::Miss { goto, .. } => Some(goto).filter(|goto| **goto != OUT),
            _ => None,
        }
    }
}

//! The calls of the language's library, which give way to a script's or a game's own. Loading has checked the number of
//! their arguments.

mod lists;
pub mod text;

use crate::fault::Trouble;
use crate::state::{Change, State};
use crate::vm::Task;
use crate::word::Word;

pub type Answer = Result<Word, Trouble>;
type Function = fn(&mut State, &Task, &[Word]) -> Answer;

/// Whether the runtime answers a call of this name, unless the game has a function of its own with it.
pub fn is_library_call(name: &str) -> bool {
    prose_lang::builtin::library(name).is_some()
}

/// Those that have no instruction of their own.
pub const CALLS: &[(&str, Function)] = &[
    ("index_of", |state, _, given| lists::index_of(state, given[0], given[1])),
    ("sorted", lists::sorted),
    ("reversed", |state, _, given| lists::rearranged(state, given[0], |_, items| items.reverse())),
    ("shuffled", |state, _, given| lists::rearranged(state, given[0], lists::shuffle)),
    ("pick_from", |state, _, given| lists::pick_from(state, given[0])),
    ("keys_of", |state, _, given| lists::keys_of(state, given[0])),
    ("objects_of", |state, _, given| lists::objects_of(state, given[0])),
    ("part_of", |state, _, given| lists::part_of(state, given[0], given[1], given[2])),
    ("letter_of", |state, _, given| text::letter_of(state, given[0], given[1])),
    ("split_text", |state, _, given| text::split(state, given[0], given[1])),
    ("join_items", |state, _, given| text::join_items(state, given[0], given[1])),
    ("upper_case", |state, _, given| text::rewritten(state, given[0], str::to_uppercase)),
    ("lower_case", |state, _, given| text::rewritten(state, given[0], str::to_lowercase)),
    ("to_number", |state, _, given| {
        text::number_in(state, given[0])?.ok_or_else(|| state.wrong_type("a number", given[0]))
    }),
    ("is_number", |state, _, given| Ok(Word::bool(text::number_in(state, given[0])?.is_some()))),
    ("same_words", |state, _, given| text::same_words(state, given[0], given[1])),
    ("event_value", lists::event_value),
];

pub use lists::{item, literal, rounds};

impl Change {
    /// The change that a call makes, and whether it makes it on a whiteboard.
    pub fn named(name: &str) -> Option<(Self, bool)> {
        let change = match name {
            "wbappend" | "appended" => Self::Append,
            "wbinsert" | "inserted" => Self::Insert,
            "wbreplace" | "replaced" => Self::Replace,
            "wbremove" | "without" => Self::Remove,
            "wbremove_value" => Self::RemoveValue,
            _ => return None,
        };
        Some((change, name.starts_with("wb")))
    }
}

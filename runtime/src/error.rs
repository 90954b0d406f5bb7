//! Why the runtime refused what the game asked of it. A refusal changes nothing.

use std::collections::BTreeSet;

use crate::{Needs, ObjectId};

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("{script}, line {line}: {message}")]
    Script { script: String, line: usize, message: String },
    #[error("These scripts need what this game does not offer: {}.", names(.0))]
    Missing(Box<Needs>),
    #[error("There is already an object with the id {0}.")]
    IdTaken(ObjectId),
    #[error("There is no object with the id {0}.")]
    NoObject(ObjectId),
    #[error("There is no script called “{0}”.")]
    NoScript(String),
    #[error("{0}")]
    Bundle(String),
    #[error("This saved game cannot be read: {0}.")]
    Save(String),
    #[error("A number must be finite.")]
    NotFinite,
    #[error("Lists and tables can be {} levels deep at most.", prose_lang::limits::MAX_VALUE_DEPTH)]
    TooDeep,
    #[error("There are too many lists and tables.")]
    TooMany,
}

fn names(needs: &Needs) -> String {
    let all: BTreeSet<_> = needs.functions.iter().chain(&needs.events).chain(&needs.constants).collect();
    all.into_iter().cloned().collect::<Vec<_>>().join(", ")
}

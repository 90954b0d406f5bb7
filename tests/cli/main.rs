//! The offline commands, run as a user runs them.

mod language;
mod messages;
mod run;
mod stores;
mod support;

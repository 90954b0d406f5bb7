//! The offline commands, run as a user runs them.

mod export;
mod language;
mod messages;
mod run;
mod stores;
mod support;

//! The Prose language: block registry, block trees, syntax, compiler and diagnostics. It does no I/O.
//!
//! ```text
//! Flat ──▶ Script ──compile──▶ syntax::File ──print──▶ text
//!            ▲                   │      ▲
//!            └────decompile──────┘      └──parse── .prose, .stuck
//! ```

mod align;
pub mod builtin;
pub mod bundle;
mod check;
mod compile;
mod decompile;
mod diagnostic;
mod file;
pub mod flat;
mod json;
pub mod layout;
pub mod limits;
mod names;
mod project;
pub mod registry;
pub mod script;
pub mod script_name;
mod source;
mod stuck;
mod suggest;
pub mod syntax;
mod value;
pub mod workspace;

pub use bundle::Bundle;
pub use check::load;
pub use compile::{COMPILER_VERSION, Compiled, Mapping, compile, weigh};
pub use decompile::{apply_text, decompile};
pub use diagnostic::{Diagnostic, Fix, Severity, Span};
pub use file::{FileError, decode, line_and_column};
pub use flat::{Edit, Flat};
pub use names::{Facts, Found, Index, Name, Renamed, Replayed, replay_rename};
pub use project::*;
pub use registry::{Category, Registry, SlotType};
pub use script::{Block, Input, Loose, Script, Sentence, is_uid};
pub use source::Source;
pub use stuck::parse_stuck;
pub use value::Value;

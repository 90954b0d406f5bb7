//! The compiler and the stage as WebAssembly modules, with no logic of their own. See `docs/architecture.md`.
//!
//! A module imports nothing. Its caller writes a request into the buffer, calls it, and reads the answer from there.

mod buffer;
#[cfg(feature = "editor")]
pub mod editor;
#[cfg(feature = "player")]
pub mod player;

//! The runtime's C API. include/prose.h is generated from it, and begins with the rules that every function shares.

// Those rules are the safety contract: each pointer is null, or valid for what the header says of it.
#![allow(clippy::missing_safety_doc)]

mod game;
mod handle;
mod load;
mod run;
mod scene;
mod value;

//! The runtime, used as a game uses it.

mod bundles;
mod conformance;
mod debugging;
mod generate;
mod limits;
mod properties;
mod reference;
mod support;

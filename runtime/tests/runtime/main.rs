//! The runtime, used as a game uses it.

mod bundles;
mod conformance;
mod debugging;
mod generate;
mod generate_lists;
mod limits;
mod lists;
mod properties;
mod reference;
mod support;

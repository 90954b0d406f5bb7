//! Prose Studio's service and command line. `docs/architecture.md` maps the folders.

mod accounts;
mod admin;
mod analysis;
mod api;
mod app;
mod classes;
pub mod cli;
mod delivery;
mod examples;
mod folders;
#[cfg(test)]
mod layers;
mod operations;
mod platform;
mod play;
mod projects;
mod realtime;
mod review;
mod schedule;
mod scripts;
mod server;
mod settings;
mod signup;
mod standard;
mod sync;

pub use platform::limits;
pub use platform::store::Location;
pub use server::{Config, Server};

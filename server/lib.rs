//! Prose Studio's service and command line. `docs/architecture.md` maps the folders.

mod accounts;
mod admin;
mod admission;
mod analysis;
mod api;
mod app;
mod bus;
mod classes;
pub mod cli;
mod comments;
mod delivery;
mod error;
mod examples;
mod folders;
mod history;
mod http;
mod ids;
#[cfg(test)]
mod layers;
pub mod limits;
mod live;
mod operations;
mod projects;
mod schedule;
mod scripts;
mod server;
mod settings;
mod stage;
mod standard;
mod store;
mod sync;

pub use server::{Config, Server};
pub use store::Location;

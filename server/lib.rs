//! Prose Studio's service and command line. `docs/architecture.md` maps the folders.

mod accounts;
mod analysis;
mod api;
mod build;
mod classes;
pub mod cli;
mod delivery;
mod erasure;
mod export;
mod folders;
#[cfg(test)]
mod layers;
mod media;
mod operations;
mod platform;
mod play;
mod projects;
mod realtime;
mod review;
mod server;
mod services;
mod signup;
mod sync;
mod versions;

pub use operations::backup::Schedule as BackupSchedule;
pub use platform::limits;
pub use platform::store::Location;
pub use server::{Config, Server};

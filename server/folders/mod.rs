//! Projects as folders: reading and writing one whole, and carrying changes between two copies. See `docs/folders.md`.

pub mod archive;
mod code_pages;
mod compiled;
pub mod examples;
mod export;
mod import;
mod inventory;
mod link;
mod merge;
mod read;
mod sentences;
mod transfer;
mod uploads;
mod zip_paths;

pub use compiled::{base_after_push, worth_keeping};
pub use export::Export;
pub use inventory::{Action, Base, Difference};
pub use link::Link;
pub use merge::{Direction, Overwrite, merge};
pub use read::read_sources;
pub use transfer::Imported;
pub use uploads::Exchanged;

use prose_lang::{Files, PathError, Project};

use crate::platform::error::{Error, Result};
use crate::platform::standard;
use crate::projects::Routes;

pub fn routes() -> Routes {
    transfer::routes().merge(examples::routes())
}

pub fn parse(files: &Files) -> Result<Project> {
    Project::from_files(files, &standard::sources()).map_err(first_error)
}

pub fn files(project: &Project) -> Result<Files> {
    project.to_files().map_err(first_error)
}

fn first_error(mut errors: Vec<PathError>) -> Error {
    let PathError { path, error } = errors.swap_remove(0);
    Error::BadFile { file: path, error }
}

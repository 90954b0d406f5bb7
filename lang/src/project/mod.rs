//! A project as a whole.

mod data;

pub use data::{Asset, Entry, ProjectData};

//! HTTP habits that every subject shares.

mod etag;
mod input;
mod origin;
pub mod page;

pub use etag::Conditions;
pub use input::{File, Input, Name, Path, Query, clean_name, clean_text};
pub use origin::refuse_other_sites;

pub const JSON: &str = "application/json";
pub const TEXT: &str = "text/plain; charset=utf-8";
pub const ZIP: &str = "application/zip";

//! HTTP habits that every subject shares.

mod answer;
mod body;
mod connections;
mod download;
mod edge;
mod etag;
mod gzip;
mod input;
mod job;
mod origin;
mod outgoing;
pub mod page;
mod serve;
mod site;
mod stream;

use axum::http::HeaderName;
pub use body::Spooled;
pub use connections::network;
pub use download::{Download, attachment};
use edge::Client;
pub use edge::Edge;
pub use etag::Conditions;
pub use gzip::{compress_light_text, takes_gzip};
pub use input::{File, Input, Name, Path, Query, clean_name, clean_text, numbered};
pub use job::as_job;
pub use origin::refuse_other_sites;
pub use outgoing::outgoing;
pub use serve::serve;
pub use site::{Site, see_through_proxies};

pub const JSON: &str = "application/json";
pub const TEXT: &str = "text/plain; charset=utf-8";
pub const ZIP: &str = "application/zip";

pub const STALE: HeaderName = HeaderName::from_static("prose-stale");
pub const RELEASE: HeaderName = HeaderName::from_static("prose-release");

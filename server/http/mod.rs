//! HTTP habits that every subject shares.

mod etag;
mod input;
mod origin;
pub mod page;
mod site;

pub use etag::Conditions;
pub use input::{File, Input, Name, Path, Query, clean_name, clean_text};
pub use origin::refuse_other_sites;
pub use site::{Site, see_through_proxies};

pub const JSON: &str = "application/json";
pub const TEXT: &str = "text/plain; charset=utf-8";
pub const ZIP: &str = "application/zip";

/// For requests that this program makes. They follow no redirects, which could lead a secret elsewhere.
#[allow(
    deprecated,
    reason = "the database driver uses ring too, and the other provider needs more build tools"
)]
pub fn outgoing() -> ureq::config::ConfigBuilder<ureq::typestate::AgentScope> {
    let provider = std::sync::Arc::new(rustls::crypto::ring::default_provider());
    let tls = ureq::tls::TlsConfig::builder().unversioned_rustls_crypto_provider(provider).build();
    ureq::Agent::config_builder().tls_config(tls).http_status_as_error(false).max_redirects(0)
}

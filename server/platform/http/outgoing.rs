//! The requests that this program makes.

use std::sync::Arc;

use ureq::config::ConfigBuilder;
use ureq::tls::{Certificate, RootCerts, TlsConfig};
use ureq::typestate::AgentScope;

/// They follow no redirects, which could lead a secret elsewhere.
#[allow(
    deprecated,
    reason = "the database driver uses ring too, and the other provider needs more build tools"
)]
pub fn outgoing() -> ConfigBuilder<AgentScope> {
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let tls = TlsConfig::builder().unversioned_rustls_crypto_provider(provider).root_certs(authorities());
    ureq::Agent::config_builder().tls_config(tls.build()).http_status_as_error(false).max_redirects(0)
}

/// Those that the computer trusts, which is where a school puts its own, or those in the file `SSL_CERT_FILE`.
fn authorities() -> RootCerts {
    let found = rustls_native_certs::load_native_certs().certs;
    found.iter().map(|certificate| Certificate::from_der(certificate).to_owned()).into()
}

//! The command line's side of the HTTP API.

use std::io::Read;
use std::time::Duration;

use anyhow::{Context, bail};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use ureq::http::Response;
use ureq::typestate::WithoutBody;
use ureq::{Agent, Body, RequestBuilder, SendBody};

use crate::cli::progress::{bytes_bar, spinner};
use crate::folders::Link;
use crate::platform::http::ZIP;
use crate::platform::ids::hash;

/// The server may have a whole project to compile before it answers.
const ANSWER_TIMEOUT: Duration = Duration::from_secs(300);

pub struct Client {
    pub server: String,
    authorization: String,
    agent: Agent,
}

/// The server's problem JSON.
#[derive(Debug, Deserialize, thiserror::Error)]
#[error("{detail}")]
pub struct Refusal {
    pub status: u16,
    pub detail: String,
    #[serde(default)]
    pub conflicts: Vec<String>,
}

impl Client {
    pub fn new(server: &str, token: &str) -> Self {
        let config = crate::platform::http::outgoing()
            .timeout_connect(Some(Duration::from_secs(10)))
            .timeout_per_read(Some(ANSWER_TIMEOUT))
            .timeout_per_write(Some(ANSWER_TIMEOUT));
        let server = server.trim_end_matches('/').to_owned();
        Self { server, authorization: format!("Bearer {token}"), agent: config.build().into() }
    }

    pub fn seal(&self) -> String {
        hash(format!("{} {}", self.server, self.authorization))
    }

    /// What a folder remembers after it has been to this server.
    pub fn link(&self, project: String) -> Link {
        Link { server: Some(self.server.clone()), seal: Some(self.seal()), project, ..Link::default() }
    }

    pub fn get(&self, path: &str) -> RequestBuilder<WithoutBody> {
        self.agent.get(format!("{}/api/v1{path}", self.server)).header("authorization", &self.authorization)
    }

    /// The answer, if it is a success or 304.
    pub fn call(&self, request: RequestBuilder<WithoutBody>) -> anyhow::Result<Response<Body>> {
        let _waiting = spinner("Waiting for the server");
        self.accept(request.call())
    }

    pub fn download(&self, response: Response<Body>) -> anyhow::Result<Vec<u8>> {
        let (bar, mut bytes) = (bytes_bar("Downloading", response.body().content_length()), Vec::new());
        let mut body = bar.wrap_read(response.into_body().into_reader());
        body.read_to_end(&mut bytes).with_context(|| format!("lost the connection to {}", self.server))?;
        Ok(bytes)
    }

    pub fn upload<T: DeserializeOwned>(
        &self,
        path: &str,
        query: &[(&str, &str)],
        zip: &[u8],
    ) -> anyhow::Result<T> {
        let request =
            self.agent.post(format!("{}/api/v1{path}", self.server)).query_pairs(query.iter().copied());
        let request = request.header("authorization", &self.authorization).content_type(ZIP);
        // Without it, a refusal of a big upload would show as a broken connection.
        let request = request.header("expect", "100-continue").header("content-length", zip.len());
        let bar = bytes_bar("Sending", Some(zip.len() as u64));
        bar.enable_steady_tick(Duration::from_millis(100));
        let response = self.accept(request.send(SendBody::from_reader(&mut bar.wrap_read(zip))))?;
        serde_json::from_reader(response.into_body().into_reader())
            .with_context(|| format!("{} does not answer as Prose Studio does", self.server))
    }

    fn accept(&self, sent: Result<Response<Body>, ureq::Error>) -> anyhow::Result<Response<Body>> {
        let mut response = match sent {
            Err(error) if error.to_string().contains("UnknownIssuer") => bail!(
                "this computer does not trust the certificate of {}; install the authority that signed it, \
                 or name that authority's file in SSL_CERT_FILE",
                self.server
            ),
            sent => sent.with_context(|| format!("cannot reach {}", self.server))?,
        };
        if response.status().is_success() || response.status() == 304 {
            return Ok(response);
        }
        if let Some(location) = response.headers().get("location").and_then(|value| value.to_str().ok()) {
            bail!("{} redirects to {location}; if that is the server, give its address", self.server);
        }
        match serde_json::from_slice::<Refusal>(&response.body_mut().read_to_vec().unwrap_or_default()) {
            Ok(refusal) => Err(refusal.into()),
            Err(_) => bail!("{} answered {}, and not as Prose Studio does", self.server, response.status()),
        }
    }
}

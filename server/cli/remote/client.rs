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
const MOST_RETRIES: usize = 6;
/// A server that asks for more is not merely busy.
const LONGEST_WAIT_SECONDS: u64 = 60;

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
    /// From `Retry-After`, with which the server says that it has done nothing, and may have room later.
    #[serde(skip)]
    retry_seconds: Option<u64>,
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
    pub fn call(&self, request: impl Fn() -> RequestBuilder<WithoutBody>) -> anyhow::Result<Response<Body>> {
        patiently(|| {
            let _waiting = spinner("Waiting for the server");
            self.accept(request().call())
        })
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
        serde_json::from_reader(patiently(|| self.post(path, query, zip))?.into_body().into_reader())
            .with_context(|| format!("{} does not answer as Prose Studio does", self.server))
    }

    fn post(&self, path: &str, query: &[(&str, &str)], zip: &[u8]) -> anyhow::Result<Response<Body>> {
        let request =
            self.agent.post(format!("{}/api/v1{path}", self.server)).query_pairs(query.iter().copied());
        let request = request.header("authorization", &self.authorization).content_type(ZIP);
        // Without it, a refusal of a big upload would show as a broken connection.
        let request = request.header("expect", "100-continue").header("content-length", zip.len());
        let bar = bytes_bar("Sending", Some(zip.len() as u64));
        bar.enable_steady_tick(Duration::from_millis(100));
        self.accept(request.send(SendBody::from_reader(&mut bar.wrap_read(zip))))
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
        let retry_after = response.headers().get("retry-after").and_then(|value| value.to_str().ok());
        let retry_seconds = retry_after.and_then(|seconds| seconds.parse().ok());
        match serde_json::from_slice::<Refusal>(&response.body_mut().read_to_vec().unwrap_or_default()) {
            Ok(refusal) => Err(Refusal { retry_seconds, ..refusal }.into()),
            Err(_) => bail!("{} answered {}, and not as Prose Studio does", self.server, response.status()),
        }
    }
}

fn patiently<T>(attempt: impl Fn() -> anyhow::Result<T>) -> anyhow::Result<T> {
    for _ in 0..MOST_RETRIES {
        let outcome = attempt();
        match outcome.as_ref().err().and_then(anyhow::Error::downcast_ref) {
            Some(&Refusal { retry_seconds: Some(seconds @ ..=LONGEST_WAIT_SECONDS), .. }) => {
                eprintln!("warning: the server has no room for this right now; trying again in {seconds} s");
                std::thread::sleep(Duration::from_secs(seconds));
            }
            _ => return outcome,
        }
    }
    attempt()
}

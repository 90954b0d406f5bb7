//! Answers a repeated fetch of compiled output from memory.
//!
//! An answer is kept for the very same request, credentials included, until anything happens in its project.
//! That is exact on a lone server, which hears of every change before it confirms it. The nodes of a cluster
//! do not, so they keep nothing.

use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::body::{Body, to_bytes};
use axum::extract::{Request, State};
use axum::http::header::{ACCEPT_ENCODING, AUTHORIZATION, COOKIE, IF_NONE_MATCH, ORIGIN};
use axum::http::{HeaderMap, Method, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use quick_cache::sync::Cache;

use super::bundles::{BySize, sized_cache};
use crate::app::App;
use crate::platform::error::Error;

/// Bounds how long a change that another process made to the database goes unseen.
const LIFETIME: Duration = Duration::from_secs(1);
const CACHE_BYTES: u64 = 64 * 1024 * 1024;

pub struct Repeats(Cache<Vec<u8>, (Arc<Answer>, usize), BySize>);

struct Answer {
    version: u64,
    made: Instant,
    status: StatusCode,
    headers: HeaderMap,
    body: Bytes,
}

impl Default for Repeats {
    fn default() -> Self {
        Self(sized_cache(CACHE_BYTES))
    }
}

impl Answer {
    fn response(&self) -> Response {
        let mut response = Response::new(Body::from(self.body.clone()));
        (*response.status_mut(), *response.headers_mut()) = (self.status, self.headers.clone());
        response
    }
}

/// The project whose compiled output is asked for.
fn project(request: &Request) -> Option<&str> {
    let (project, rest) = request.uri().path().strip_prefix("/api/v1/projects/")?.split_once('/')?;
    let is_output = rest == "bundle" || rest.starts_with("scripts/") && rest.ends_with(".prose");
    (is_output && request.method() == Method::GET && !project.contains('%')).then_some(project)
}

/// All that the answer can depend on.
fn key(request: &Request) -> Vec<u8> {
    let mut key = Vec::with_capacity(256);
    key.extend(request.uri().path_and_query().map_or("", |address| address.as_str()).as_bytes());
    for name in [AUTHORIZATION, COOKIE, IF_NONE_MATCH, ACCEPT_ENCODING, ORIGIN] {
        key.push(b'\n');
        for value in request.headers().get_all(name) {
            key.push(b'\r');
            key.extend(value.as_bytes());
        }
    }
    key
}

pub async fn answer_repeats(State(app): State<App>, request: Request, next: Next) -> Response {
    let Some(project) = project(&request).filter(|_| !app.bus.is_shared()) else {
        return next.run(request).await;
    };
    let (key, version) = (key(&request), app.connections.versions.of(project));
    let kept = app.repeats.0.get(&key).map(|(answer, _)| answer);
    if let Some(answer) = kept.filter(|answer| answer.version == version && answer.made.elapsed() < LIFETIME)
    {
        app.metrics.repeated_fetches.inc();
        return answer.response();
    }
    let made = Instant::now();
    let response = next.run(request).await;
    if !matches!(response.status(), StatusCode::OK | StatusCode::NOT_MODIFIED) {
        return response;
    }
    let (parts, body) = response.into_parts();
    let body = match to_bytes(body, usize::MAX).await {
        Ok(body) => body,
        Err(error) => return Error::Internal(error.into()).into_response(),
    };
    let size = key.len() + body.len();
    let answer = Arc::new(Answer { version, made, status: parts.status, headers: parts.headers, body });
    app.repeats.0.insert(key, (answer.clone(), size));
    answer.response()
}

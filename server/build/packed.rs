//! Compiled output that is ready to send.

use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::response::Response;
use bytes::Bytes;

use super::gzip::{self, Stretch};
use crate::platform::http::{Conditions, STALE, takes_gzip};
use crate::platform::ids::hash;
use crate::platform::{LIGHT_BYTES, blocking_if};

#[derive(Clone)]
pub struct Packed {
    /// Follows from the content alone.
    pub tag: String,
    pub plain: Bytes,
    pub gzip: Bytes,
}

impl Packed {
    pub fn of(text: String) -> Self {
        blocking_if(text.len() > LIGHT_BYTES, || {
            let gzip = gzip::join(&[&Stretch::new(&[text.as_bytes()])]).into();
            Self { tag: hash(&text), plain: text.into(), gzip }
        })
    }

    /// It is stale while the editors have something newer that does not compile.
    pub fn respond(&self, request: &HeaderMap, content_type: &str, is_stale: bool) -> Response {
        let is_gzip = takes_gzip(request);
        let content = if is_gzip { &self.gzip } else { &self.plain };
        let mut response = Conditions::of(request).respond(&self.tag, content_type, content.clone());
        let headers = [
            (header::VARY, "accept-encoding", true),
            (header::CONTENT_ENCODING, "gzip", is_gzip && response.status() == StatusCode::OK),
            (STALE, "true", is_stale),
        ];
        let due = headers.into_iter().filter(|(_, _, is_due)| *is_due);
        response.headers_mut().extend(due.map(|(name, value, _)| (name, HeaderValue::from_static(value))));
        response
    }
}

//! Conditional requests. A tag is a content hash from `ids::hash`.

use std::convert::Infallible;

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum_extra::TypedHeader;
use axum_extra::headers::{ETag, HeaderMapExt, IfMatch, IfNoneMatch};

use crate::platform::error::{Error, Result};

pub struct Conditions {
    if_match: Option<IfMatch>,
    if_none_match: Option<IfNoneMatch>,
}

impl<S: Sync> FromRequestParts<S> for Conditions {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Infallible> {
        Ok(Self::of(&parts.headers))
    }
}

impl Conditions {
    pub fn of(request: &HeaderMap) -> Self {
        Self { if_match: request.typed_get(), if_none_match: request.typed_get() }
    }

    pub fn header(tag: &str) -> TypedHeader<ETag> {
        TypedHeader(format!("\"{tag}\"").parse().expect("a hash is a valid entity tag"))
    }

    /// Whether the caller already has the content with this tag.
    pub fn has(&self, tag: &str) -> bool {
        self.if_none_match.as_ref().is_some_and(|known| !known.precondition_passes(&Self::header(tag)))
    }

    /// The content, or 304 if the caller has it.
    pub fn respond(&self, tag: &str, content_type: &str, content: impl IntoResponse) -> Response {
        let headers = (Self::header(tag), [(header::CACHE_CONTROL, "private, no-cache")]);
        match self.has(tag) {
            true => (StatusCode::NOT_MODIFIED, headers).into_response(),
            false => (headers, [(header::CONTENT_TYPE, content_type)], content).into_response(),
        }
    }

    pub fn has_if_match(&self) -> bool {
        self.if_match.is_some()
    }

    /// Refuses a write when the file, whose tag is `current`, is not as the caller expects it.
    pub fn check(&self, file: &str, current: Option<&str>) -> Result<()> {
        let matches =
            |expected: &IfMatch| current.is_some_and(|tag| expected.precondition_passes(&Self::header(tag)));
        match self.if_match.as_ref().is_none_or(matches) && !current.is_some_and(|tag| self.has(tag)) {
            true => Ok(()),
            false => Err(Error::Changed(file.to_owned())),
        }
    }
}

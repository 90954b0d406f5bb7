//! Answers with a file, or with the range of it that is asked for. Safari plays no `<audio>` without ranges.

use std::convert::Infallible;
use std::ops::{Bound, Range};
use std::sync::Arc;

use axum::body::Body;
use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use axum::http::{HeaderName, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum_extra::TypedHeader;
use axum_extra::headers::{self, AcceptRanges, ContentLength, ContentRange, HeaderMapExt, IfRange};

use super::{Conditions, Edge};
use crate::platform::error::Result;
use crate::platform::spool::{Spool, Spools};
use crate::platform::store::Store;
use crate::platform::{LIGHT_BYTES, blobs};

pub struct Download {
    edge: Arc<Edge>,
    conditions: Conditions,
    range: Option<headers::Range>,
    if_range: Option<IfRange>,
}

impl<S: Sync> FromRequestParts<S> for Download {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Infallible> {
        Ok(Self {
            edge: Edge::of(&parts.extensions).clone(),
            conditions: Conditions::of(&parts.headers),
            range: parts.headers.typed_get(),
            if_range: parts.headers.typed_get(),
        })
    }
}

/// The header that names a download. `plain` is for programs that read only ASCII names.
pub fn attachment(name: &str, plain: &str, extension: &str) -> (HeaderName, String) {
    // Escaping every byte keeps any name from meaning something in a header.
    let name: String = name.bytes().map(|byte| format!("%{byte:02X}")).collect();
    let value = format!("attachment; filename={plain}.{extension}; filename*=UTF-8''{name}.{extension}");
    (header::CONTENT_DISPOSITION, value)
}

impl Download {
    pub fn spools(&self) -> &Spools {
        &self.edge.spools
    }

    /// Whether the caller already has the content with this tag.
    pub fn has(&self, tag: &str) -> bool {
        self.conditions.has(tag)
    }

    /// All who fetch it at the same time share one read and one copy.
    pub async fn blob(&self, store: &Store, hash: &str, bytes: usize, media_type: &str) -> Result<Response> {
        if self.conditions.has(hash) {
            return Ok(self.conditions.respond(hash, media_type, ()));
        }
        let turn = async { Ok(if bytes > LIGHT_BYTES { self.edge.big_read().await } else { None }) };
        let read = async { Ok(blobs::read(store, hash).await?.into()) };
        Ok(self.respond(hash, media_type, self.spools().share(hash.to_owned(), turn, read).await?))
    }

    pub fn respond(&self, tag: &str, media_type: &str, content: Spool) -> Response {
        let length = content.length();
        let send = |range: Range<usize>| {
            let headers =
                (TypedHeader(AcceptRanges::bytes()), TypedHeader(ContentLength(range.len() as u64)));
            (headers, Body::from_stream(content.stream(range)))
        };
        let response = match self.wanted(tag, length) {
            None => send(0..length).into_response(),
            Some(range) if range.is_empty() => {
                let whole = TypedHeader(ContentRange::unsatisfied_bytes(length as u64));
                (StatusCode::RANGE_NOT_SATISFIABLE, whole).into_response()
            }
            Some(range) => {
                let place = ContentRange::bytes(range.start as u64..range.end as u64, length as u64).ok();
                (StatusCode::PARTIAL_CONTENT, place.map(TypedHeader), send(range)).into_response()
            }
        };
        self.conditions.respond(tag, media_type, response)
    }

    /// `None` for the whole, which is also a right answer to a request for several ranges.
    fn wanted(&self, tag: &str, length: usize) -> Option<Range<usize>> {
        if self.if_range.as_ref().is_some_and(|known| known.is_modified(Some(&Conditions::header(tag)), None))
        {
            return None;
        }
        let within = |position: u64| position.min(length as u64) as usize;
        match self.range.as_ref()?.satisfiable_ranges(length as u64).collect::<Vec<_>>()[..] {
            [(Bound::Included(first), Bound::Included(last))] => {
                Some(within(first)..within(last.saturating_add(1)))
            }
            [(Bound::Included(first), Bound::Unbounded)] => Some(within(first)..length),
            _ => None,
        }
    }
}

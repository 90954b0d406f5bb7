//! Which answers are compressed, and where. Only light ones are compressed as they are sent, on the socket's thread.

use std::io::Read;

use axum::body::HttpBody;
use axum::http::{HeaderMap, Response, header};
use axum_extra::headers::{ContentLength, HeaderMapExt};
use bytes::Bytes;
use flate2::Compression;
use flate2::bufread::GzEncoder;
use tower_http::CompressionLevel;
use tower_http::compression::{CompressionLayer, Predicate};

use crate::platform::{LIGHT_BYTES, blocking};

const LEVEL: u8 = 4;
/// Less would only grow.
const LEAST_BYTES: u64 = 32;

pub fn compress_light_text() -> CompressionLayer<LightText> {
    CompressionLayer::new().quality(CompressionLevel::Precise(LEVEL.into())).compress_when(LightText)
}

#[derive(Clone)]
pub struct LightText;

impl Predicate for LightText {
    fn should_compress<B: HttpBody>(&self, response: &Response<B>) -> bool {
        let declared = || response.headers().typed_get().map(|ContentLength(bytes)| bytes);
        let bytes = response.body().size_hint().exact().or_else(declared);
        bytes.is_some_and(|bytes| (LEAST_BYTES..=LIGHT_BYTES as u64).contains(&bytes))
            && is_compressible(response.headers())
    }
}

/// Pictures, sound, fonts and zips are compressed already, or gain little.
pub(super) fn is_compressible(response: &HeaderMap) -> bool {
    let media_type = response.get(header::CONTENT_TYPE).and_then(|it| it.to_str().ok()).unwrap_or_default();
    ["text", "json", "javascript", "xml", "wasm"].iter().any(|sign| media_type.contains(sign))
        && !response.contains_key(header::CONTENT_ENCODING)
}

pub(super) fn gzip(plain: &[u8]) -> Bytes {
    let mut packed = Vec::new();
    let mut encoder = GzEncoder::new(plain, Compression::new(LEVEL.into()));
    blocking(|| encoder.read_to_end(&mut packed)).expect("memory gives every read");
    packed.into_boxed_slice().into()
}

pub fn takes_gzip(request: &HeaderMap) -> bool {
    let lists = request.get_all(header::ACCEPT_ENCODING).into_iter().filter_map(|list| list.to_str().ok());
    lists.flat_map(|list| list.split(',')).any(|offer| {
        let (coding, weight) = offer.split_once(';').unwrap_or((offer, ""));
        let is_refused = weight.split_once('=').is_some_and(|(_, weight)| weight.trim().parse() == Ok(0.0));
        coding.trim().eq_ignore_ascii_case("gzip") && !is_refused
    })
}

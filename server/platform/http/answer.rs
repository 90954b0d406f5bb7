//! Sends big answers from a spool, so that a slow reader keeps neither a turn nor much memory.

use std::future::ready;

use axum::body::{Body, HttpBody};
use axum::extract::Request;
use axum::http::{HeaderValue, Uri, header};
use axum::response::{IntoResponse, Response};

use super::gzip::{gzip, is_compressible, takes_gzip};
use crate::platform::LIGHT_BYTES;
use crate::platform::error::Result;
use crate::platform::spool::Spools;

/// What the answer needs to know of its request.
pub(super) struct Answering {
    uri: Uri,
    only_reads: bool,
    takes_gzip: bool,
}

impl Answering {
    pub fn to(request: &Request) -> Self {
        let (uri, only_reads) = (request.uri().clone(), request.method().is_safe());
        Self { uri, only_reads, takes_gzip: takes_gzip(request.headers()) }
    }

    pub async fn spool(&self, spools: &Spools, response: Response) -> Response {
        if response.body().size_hint().exact().is_none_or(|bytes| bytes <= LIGHT_BYTES as u64) {
            return response;
        }
        let is_done = !self.only_reads && response.status().is_success();
        match Box::pin(self.spool_big(spools, response)).await {
            Ok(response) => response,
            Err(error) if is_done => error.once_done().into_response(),
            Err(error) => error.into_response(),
        }
    }

    async fn spool_big(&self, spools: &Spools, response: Response) -> Result<Response> {
        let (mut head, body) = response.into_parts();
        let compresses = self.takes_gzip && is_compressible(&head.headers);
        if compresses {
            head.headers.insert(header::CONTENT_ENCODING, HeaderValue::from_static("gzip"));
            head.headers.append(header::VARY, header::ACCEPT_ENCODING.into());
        }
        let content = async {
            let content = axum::body::to_bytes(body, usize::MAX).await.map_err(anyhow::Error::from)?;
            Ok(if compresses { gzip(&content) } else { content })
        };
        let spool = match head.headers.get(header::ETAG).filter(|_| self.only_reads) {
            Some(tag) => {
                let key =
                    format!("{} {tag:?} {:?}", self.uri.path(), head.headers.get(header::CONTENT_ENCODING));
                spools.share(key, ready(Ok(())), content).await?
            }
            None => spools.keep(content.await?).await?.into(),
        };
        let length = spool.length();
        head.headers.insert(header::CONTENT_LENGTH, length.into());
        Ok(Response::from_parts(head, Body::from_stream(spool.stream(0..length))))
    }
}

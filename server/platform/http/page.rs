//! Serves the client, which `build.rs` puts into the binary.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use anyhow::Context;
use axum::Router;
use axum::http::{HeaderMap, HeaderValue, StatusCode, Uri, header};
use axum::response::Response;
use axum::routing::{get, get_service};
use bytes::Bytes;
use rust_embed::Embed;
use tokio::sync::OnceCell;
use tower_http::compression::CompressionLayer;
use tower_http::services::{ServeDir, ServeFile};

use super::Conditions;
use super::gzip::{gzip, is_compressible, takes_gzip};
use crate::platform::error::{Error, Result};
use crate::platform::ids::hash;

#[derive(Embed)]
#[folder = "$OUT_DIR/client/dist"]
struct Client;

/// Each file is compressed once, when it is first asked for.
static GZIPPED: LazyLock<HashMap<String, OnceCell<Bytes>>> =
    LazyLock::new(|| Client::iter().map(|path| (path.into(), OnceCell::new())).collect());

/// The standalone player, which is one page with all that it needs.
const PLAYER: &str = "player.html";

#[derive(Clone, Default)]
pub struct Pages {
    /// Replaces the built-in client, for working on the client without rebuilding the server.
    pub folder: Option<Arc<Path>>,
}

impl Pages {
    pub fn studio(&self) -> Router {
        match &self.folder {
            Some(folder) => Router::new()
                .fallback_service(ServeDir::new(folder).fallback(ServeFile::new(folder.join("index.html"))))
                .layer(CompressionLayer::new()),
            None => Router::new().fallback_service(get(async |uri: Uri, request: HeaderMap| {
                file(uri.path().trim_start_matches('/'), request).await
            })),
        }
    }

    /// Every play link has the same page, which asks for its game. It brings its own content security policy.
    pub fn play_links(&self) -> Router {
        let page = match &self.folder {
            Some(folder) => get_service(ServeFile::new(folder.join(PLAYER))),
            None => get(async |request: HeaderMap| file(PLAYER, request).await),
        };
        Router::new().route("/play/{link}", page)
    }

    pub async fn player(&self) -> anyhow::Result<String> {
        let bytes = match &self.folder {
            Some(folder) => tokio::fs::read(folder.join(PLAYER)).await.ok(),
            None => Client::get(PLAYER).map(|file| file.data.into_owned()),
        };
        Ok(String::from_utf8(bytes.context("the client has no player.html")?)?)
    }
}

async fn file(path: &str, request: HeaderMap) -> Result<Response> {
    let is_asset = path.starts_with("assets/");
    // Every address that is not a file belongs to the client's own router.
    let path = if is_asset || GZIPPED.contains_key(path) { path } else { "index.html" };
    let found = Client::get(path).zip(GZIPPED.get(path));
    let (file, gzipped) = found.ok_or_else(|| Error::NotFound("such file".to_owned()))?;
    let tag = hash(file.metadata.sha256_hash());
    let mut response = Conditions::of(&request).respond(&tag, file.metadata.mimetype(), file.data.clone());
    response.headers_mut().insert(header::VARY, header::ACCEPT_ENCODING.into());
    if response.status() == StatusCode::OK && takes_gzip(&request) && is_compressible(response.headers()) {
        *response.body_mut() = gzipped.get_or_init(async || gzip(&file.data)).await.clone().into();
        response.headers_mut().insert(header::CONTENT_ENCODING, HeaderValue::from_static("gzip"));
    }
    if is_asset {
        // An asset's name holds a hash of its content.
        let forever = HeaderValue::from_static("public, max-age=31536000, immutable");
        response.headers_mut().insert(header::CACHE_CONTROL, forever);
    }
    Ok(response)
}

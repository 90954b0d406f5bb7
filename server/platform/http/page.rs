//! Serves the client, which `build.rs` puts into the binary.

use std::path::Path;

use axum::Router;
use axum::http::{HeaderValue, Uri, header};
use axum::response::Response;
use axum::routing::get;
use rust_embed::Embed;
use tower_http::services::{ServeDir, ServeFile};

use super::Conditions;
use crate::platform::error::{Error, Result};
use crate::platform::ids::hash;

#[derive(Embed)]
#[folder = "$OUT_DIR/client/dist"]
struct Client;

/// `folder` replaces the built-in client, for working on the client without rebuilding the server.
pub fn router(folder: Option<&Path>) -> Router {
    match folder {
        Some(folder) => Router::new()
            .fallback_service(ServeDir::new(folder).fallback(ServeFile::new(folder.join("index.html")))),
        None => Router::new().fallback_service(get(file)),
    }
}

async fn file(uri: Uri, conditions: Conditions) -> Result<Response> {
    let path = uri.path().trim_start_matches('/');
    let is_asset = path.starts_with("assets/");
    // Every address that is not a file belongs to the client's own router.
    let file = Client::get(path).or_else(|| Client::get("index.html").filter(|_| !is_asset));
    let file = file.ok_or_else(|| Error::NotFound("such file".to_owned()))?;
    let tag = hash(file.metadata.sha256_hash());
    let mut response = conditions.respond(&tag, file.metadata.mimetype(), file.data);
    if is_asset {
        // An asset's name holds a hash of its content.
        let forever = HeaderValue::from_static("public, max-age=31536000, immutable");
        response.headers_mut().insert(header::CACHE_CONTROL, forever);
    }
    Ok(response)
}

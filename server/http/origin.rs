//! Keeps other sites from acting with a visitor's cookie.

use axum::extract::Request;
use axum::http::header::{AUTHORIZATION, HOST, ORIGIN, UPGRADE};
use axum::middleware::Next;
use axum::response::Response;

use crate::error::{Error, Result};

/// Browsers name the page's origin on every write and socket. A request that brings its own token
/// is never authorised by the cookie, so it may come from anywhere.
pub async fn refuse_other_sites(request: Request, next: Next) -> Result<Response> {
    let headers = request.headers();
    let acts = !request.method().is_safe() || headers.contains_key(UPGRADE);
    if let Some(origin) = headers.get(ORIGIN).filter(|_| acts && !headers.contains_key(AUTHORIZATION)) {
        let site = origin.to_str().ok().and_then(|origin| origin.split_once("://")).map(|(_, site)| site);
        if site.zip(headers.get(HOST)).is_none_or(|(site, host)| host != site) {
            return Err(Error::Forbidden("This request came from another site's page.".to_owned()));
        }
    }
    Ok(next.run(request).await)
}

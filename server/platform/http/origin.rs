//! Keeps other sites from acting with a visitor's cookie.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::header::{AUTHORIZATION, HOST, ORIGIN, UPGRADE};

use super::Site;
use crate::platform::error::{Error, Result};

/// Browsers name the page's origin on every write and socket. A request that brings its own token
/// is never authorised by the cookie, so it may come from anywhere.
pub async fn refuse_other_sites(State(own): State<Arc<Site>>, request: Request) -> Result<Request> {
    let headers = request.headers();
    let acts = !request.method().is_safe() || headers.contains_key(UPGRADE);
    if let Some(origin) = headers.get(ORIGIN).filter(|_| acts && !headers.contains_key(AUTHORIZATION)) {
        let site = origin.to_str().ok().and_then(|origin| origin.split_once("://")).map(|(_, site)| site);
        let is_own = site.zip(headers.get(HOST)).is_some_and(|(site, host)| host == site)
            || own.public_origin().is_some_and(|public| *origin == public);
        if !is_own {
            return Err(Error::Forbidden("This request came from another site's page.".to_owned()));
        }
    }
    Ok(request)
}

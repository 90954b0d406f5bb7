//! The WebSocket handshake. axum's own socket would hide the frames, which are what the memory is counted by.

use axum::extract::{FromRequestParts, WebSocketUpgrade};
use axum::http::StatusCode;
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};
use axum_extra::TypedHeader;
use axum_extra::headers::{self, HeaderMapExt, SecWebsocketAccept};
use hyper::upgrade::{OnUpgrade, Upgraded};
use hyper_util::rt::TokioIo;

use crate::platform::error::{Error, Result};

pub struct Upgrade {
    upgrading: OnUpgrade,
    accept: SecWebsocketAccept,
    max_bytes: usize,
}

/// Nothing is read from it until it is pumped.
pub struct WebSocket {
    pub(super) io: TokioIo<Upgraded>,
    /// Of one message from the client.
    pub(super) max_bytes: usize,
}

impl<S: Send + Sync> FromRequestParts<S> for Upgrade {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self> {
        let upgrading = parts.extensions.get::<OnUpgrade>().cloned();
        let checked = WebSocketUpgrade::from_request_parts(parts, state).await.map_err(|it| it.to_string());
        let refusal = |fault| Error::Malformed(format!("This address is a WebSocket. {fault}."));
        checked.map(drop).map_err(refusal)?;
        let (upgrading, key) = upgrading
            .zip(parts.headers.typed_get::<headers::SecWebsocketKey>())
            .ok_or_else(|| refusal("Its key cannot be read".to_owned()))?;
        Ok(Self { upgrading, accept: key.into(), max_bytes: 0 })
    }
}

impl Upgrade {
    pub fn accepting(self, max_bytes: usize) -> Self {
        Self { max_bytes, ..self }
    }

    pub fn on_upgrade<F>(self, serve: impl FnOnce(WebSocket) -> F + Send + 'static) -> Response
    where
        F: Future<Output = ()> + Send + 'static,
    {
        let Self { upgrading, accept, max_bytes } = self;
        tokio::spawn(async move {
            if let Ok(io) = upgrading.await {
                serve(WebSocket { io: TokioIo::new(io), max_bytes }).await;
            }
        });
        let upgrade =
            (TypedHeader(headers::Connection::upgrade()), TypedHeader(headers::Upgrade::websocket()));
        (StatusCode::SWITCHING_PROTOCOLS, upgrade, TypedHeader(accept), ()).into_response()
    }
}

//! The socket on which a page hears about its project.

use axum::extract::State;
use axum::response::Response;
use utoipa_axum::routes;

use super::Routes;
use crate::accounts::Viewer;
use crate::realtime::{Close, Deaf, Hub, Purpose, Registration, Upgrade, pump, refuse};

pub fn routes() -> Routes {
    Routes::new().routes(routes!(watch_project))
}

/// A WebSocket that sends an `Event` as JSON whenever the project changes.
#[utoipa::path(get, path = "/projects/{project}/live", responses((status = 101)))]
async fn watch_project(State(hub): State<Hub>, member: Viewer, upgrade: Upgrade) -> Response {
    // Registered before the handshake ends, so that a page that fetches once the socket is open misses nothing.
    let registration = Registration::new(&hub, member, Purpose::Page).await;
    upgrade.accepting(1024).on_upgrade(async move |socket| match registration {
        Ok(registration) => pump(socket, &registration.connection.outbox, &Deaf).await,
        Err(_) => refuse(socket, Close::UNCONFIRMED).await,
    })
}

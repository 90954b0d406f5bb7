//! The WebSocket through which a script is edited.

use std::sync::Arc;

use axum::extract::State;
use axum::extract::ws::WebSocket;
use axum::response::Response;
use bytes::Bytes;
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::routes;

use super::room::Room;
use super::rooms::{Following, OpenRoom};
use crate::accounts::Login;
use crate::api::Routes;
use crate::app::App;
use crate::platform::error::{Error, Result};
use crate::platform::http::{Path, Query};
use crate::platform::ids::{ScriptId, UserId};
use crate::platform::limits::MAX_SCRIPT_BYTES;
use crate::projects::Viewer;
use crate::realtime::{Close, Connection, Receiver, Registration, Upgrade, pump, refuse};
use crate::schedule;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(sync_script))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Options {
    /// The user whose edits the client holds. The socket opens only for that user's login, and a
    /// refusal comes as a close code, since a browser cannot see a handshake's status.
    #[serde(rename = "as")]
    expected_user: Option<UserId>,
}

/// A WebSocket that speaks the y-websocket protocol.
#[utoipa::path(get, path = "/sync/{script}", params(Options), responses((status = 101)))]
async fn sync_script(
    State(app): State<App>,
    Path(script): Path<ScriptId>,
    Query(options): Query<Options>,
    login: Result<Login>,
    member: Result<Viewer>,
    upgrade: Result<Upgrade>,
) -> Result<Response> {
    let member = match options.expected_user {
        None => Ok(member?),
        Some(expected) if login.is_ok_and(|login| login.user.person.id != expected) => Err(Close::LoggedOut),
        Some(_) => member.map_err(|error| match error {
            Error::Unauthorized(_) => Close::LoggedOut,
            Error::Forbidden(_) => Close::NotAllowed,
            Error::NotFound(_) => Close::Deleted,
            _ => Close::TryAgain("Your access could not be confirmed."),
        }),
    };
    Ok(upgrade?.accepting(MAX_SCRIPT_BYTES).on_upgrade(async move |socket| {
        match join(&app, member, script).await {
            Ok(seat) => seat.serve(socket).await,
            Err(close) => refuse(socket, close).await,
        }
    }))
}

struct Seat {
    room: Arc<OpenRoom>,
    registration: Registration,
    _following: Following,
}

async fn join(app: &App, member: Result<Viewer, Close>, script: ScriptId) -> Result<Seat, Close> {
    let registration = Registration::new(app, member?, Some(script.clone())).await?;
    let project = &registration.connection.project;
    let room = app.rooms.open(project, &script).await.map_err(|error| {
        tracing::error!("cannot open script {script}: {error:#}");
        Close::TryAgain("The script could not be opened.")
    })?;
    // After a crash the last edits may not be compiled yet, and the next edit could break them.
    schedule::compile_soon(app, project);
    room.with(0, |room| room.join(&registration.connection)).await?;
    Ok(Seat { _following: app.rooms.follow(&room), room, registration })
}

impl Seat {
    fn connection(&self) -> &Arc<Connection> {
        &self.registration.connection
    }

    async fn serve(self, socket: WebSocket) {
        pump(socket, &self.connection().outbox, &self).await;
        self.room.with(0, |room| room.leave(self.connection())).await;
    }
}

impl Receiver for Seat {
    async fn receive(&self, message: Bytes) -> Result<(), Close> {
        loop {
            let receive = |room: &mut Room| {
                (!room.ledger().is_full()).then(|| room.receive(self.connection(), &message))
            };
            match self.room.with(message.len(), receive).await {
                Some(outcome) => return outcome,
                None => self
                    .room
                    .all_committed()
                    .await
                    .map_err(|_| Close::TryAgain("Edits cannot be saved just now."))?,
            }
        }
    }
}

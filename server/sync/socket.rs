//! The WebSocket through which a script is edited.

use std::sync::Arc;

use axum::extract::State;
use axum::response::Response;
use bytes::Bytes;
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::protocol::Incoming;
use super::room::Room;
use super::rooms::{Following, OpenRoom, Rooms};
use crate::accounts::{Login, Viewer};
use crate::platform::budget::Party;
use crate::platform::error::{Error, Result};
use crate::platform::http::{Path, Query};
use crate::platform::ids::{DocumentId, UserId};
use crate::platform::limits::MAX_SCRIPT_BYTES;
use crate::realtime::{
    Close, Connection, Framing, Purpose, Receiver, Registration, Upgrade, WebSocket, pump, refuse,
};

const CANNOT_SAVE: Close = Close::TryAgain("Edits cannot be saved just now.");

pub fn routes() -> OpenApiRouter<Rooms> {
    OpenApiRouter::new().routes(routes!(sync_script))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Options {
    /// The user whose edits the client holds. The socket opens only for that user's login, and a
    /// refusal comes as a close code, since a browser cannot see a handshake's status.
    #[serde(rename = "as")]
    expected_user: Option<UserId>,
    /// Whether long messages travel as compressed parts, which a stock client cannot read.
    #[serde(default)]
    parts: bool,
}

/// A WebSocket that speaks the y-websocket protocol.
#[utoipa::path(get, path = "/sync/{script}", params(Options), responses((status = 101)))]
async fn sync_script(
    State(rooms): State<Rooms>,
    Path(document): Path<DocumentId>,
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
            _ => Close::UNCONFIRMED,
        }),
    };
    let framing = if options.parts { Framing::Parts } else { Framing::Whole };
    Ok(upgrade?.accepting(MAX_SCRIPT_BYTES).on_upgrade(async move |socket| {
        match join(&rooms, member, document, framing).await {
            Ok(seat) => seat.serve(socket).await,
            Err(close) => refuse(socket, close).await,
        }
    }))
}

struct Seat {
    room: Arc<OpenRoom>,
    registration: Registration,
    framing: Framing,
    _following: Following,
}

async fn join(
    rooms: &Rooms,
    member: Result<Viewer, Close>,
    document: DocumentId,
    framing: Framing,
) -> Result<Seat, Close> {
    let registration = Registration::new(&rooms.hub, member?, Purpose::Edit(document.clone()))
        .await
        .map_err(|_| Close::UNCONFIRMED)?;
    let project = &registration.connection.project;
    let party = Party::User(registration.connection.person.id.clone());
    let room = rooms.hub.budget.run(party, rooms.open(project, &document)).await.map_err(|error| {
        Close::for_refusal(&error).unwrap_or_else(|| {
            tracing::error!("cannot open document {document}: {error:#}");
            Close::TryAgain("The script could not be opened.")
        })
    })?;
    room.with(0, |room| room.join(&registration.connection)).await?;
    Ok(Seat { _following: rooms.follow(&room), room, registration, framing })
}

impl Seat {
    fn connection(&self) -> &Arc<Connection> {
        &self.registration.connection
    }

    async fn serve(self, socket: WebSocket) {
        pump(socket, &self.connection().outbox, &self).await;
        self.room.with(0, |room| room.leave(self.connection())).await;
    }

    async fn pass_to_room(&self, message: Bytes) -> Result<(), Close> {
        loop {
            let receive = |room: &mut Room| {
                (!room.ledger().is_full()).then(|| room.receive(self.connection(), &message))
            };
            match self.room.with(message.len(), receive).await {
                Some(outcome) => return outcome,
                None => self.room.all_committed().await.map_err(|_| CANNOT_SAVE)?,
            }
        }
    }
}

impl Receiver for Seat {
    fn framing(&self) -> Framing {
        self.framing
    }

    async fn receive(&self, message: Bytes) -> Result<(), Close> {
        let added = match Incoming::parse(&message)? {
            Incoming::Update(update) => update.len(),
            Incoming::Request(_) => 0,
            _ => return self.pass_to_room(message).await,
        };
        let refusal = |error| Close::for_refusal(&error).unwrap_or(CANNOT_SAVE);
        self.room.memory.grow(added).map_err(refusal)?;
        let sender = || Party::User(self.connection().person.id.clone());
        self.room.memory.in_turn(sender, added, self.pass_to_room(message)).await.map_err(refusal)?
    }
}

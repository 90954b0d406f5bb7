//! The WebSocket through which a game is played.

use axum::extract::State;
use axum::response::Response;
use bytes::Bytes;
use prose_stage::run::{Command, Hold, PlayerId, Setup};
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::routes;

use super::Games;
use super::Routes;
use super::director::{self, Mailbox};
use super::hold::next_hold;
use super::run::Mail;
use super::seats::Seat;
use super::shared;
use crate::accounts::Viewer;
use crate::platform::budget::Party;
use crate::platform::http::Query;
use crate::platform::ids::{ProjectId, UserId};
use crate::platform::limits::{MAX_COMMAND_BYTES, MAX_GAMES_OF_A_PERSON, MAX_PLAYERS};
use crate::realtime::{Close, Purpose, Receiver, Registration, Upgrade, WebSocket, pump, refuse};

pub fn routes() -> Routes {
    Routes::new().routes(routes!(play_project))
}

#[derive(Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Options {
    /// Joins the project's shared run, or starts it. Otherwise the run is this socket's own.
    together: Option<bool>,
    /// Where a new run starts. By default, in the first scene.
    scene: Option<String>,
    seed: Option<u64>,
}

/// A WebSocket that runs the project's game. It takes each `PlayCommand` as binary JSON, and sends `PlayReport`s.
#[utoipa::path(get, path = "/projects/{project}/play", params(Options), responses((status = 101)))]
async fn play_project(
    State(games): State<Games>,
    member: Viewer,
    Query(options): Query<Options>,
    upgrade: Upgrade,
) -> Response {
    open(games, member.project.clone(), member, options, upgrade, std::future::pending())
}

/// A private run of someone else's project, without the debugger. It lasts while `member` stays one of their own,
/// and until `welcome` ends.
pub fn play_as_guest(
    games: Games,
    project: ProjectId,
    member: Viewer,
    upgrade: Upgrade,
    welcome: impl Future<Output = ()> + Send + 'static,
) -> Response {
    open(games, project, member, Options::default(), upgrade, welcome)
}

fn open(
    games: Games,
    project: ProjectId,
    member: Viewer,
    options: Options,
    upgrade: Upgrade,
    welcome: impl Future<Output = ()> + Send + 'static,
) -> Response {
    upgrade.accepting(MAX_COMMAND_BYTES).on_upgrade(async move |socket| {
        match join(&games, &project, member, options).await {
            Ok(player) => player.serve(&games, socket, welcome).await,
            Err(close) => refuse(socket, close).await,
        }
    })
}

struct Player {
    id: PlayerId,
    is_guest: bool,
    mailbox: Mailbox,
    registration: Registration,
}

async fn join(games: &Games, project: &ProjectId, member: Viewer, options: Options) -> Result<Player, Close> {
    let is_guest = member.project != *project;
    let registration =
        Registration::new(&games.hub, member, Purpose::Play).await.map_err(|_| Close::UNCONFIRMED)?;
    let connection = registration.connection.clone();
    let everyone = games.hub.connections.all();
    check_room(
        everyone.iter().filter(|it| it.purpose == Purpose::Play).map(|it| &it.person.id).collect(),
        &connection.person.id,
    )?;
    // At random, so that nodes need not agree on them.
    let (id, party) = (rand::random_range(1..PlayerId::MAX), Party::User(connection.person.id.clone()));
    let setup = Setup {
        scene: options.scene,
        seed: options.seed.unwrap_or_else(rand::random),
        keeps_seed: options.seed.is_some(),
        is_guest,
        is_remote: true,
    };
    let joining = Mail::Join { id, name: connection.person.name.clone(), seat: Seat::Here(connection) };
    let mailbox = match options.together {
        Some(true) => shared::join(games, project, setup, party, joining).await.map_err(|_| INTERRUPTED)?,
        _ => director::start(games, project, setup, party, joining),
    };
    Ok(Player { id, is_guest, mailbox, registration })
}

/// `players` has the person at each of this node's sockets that play, the newcomer's included.
fn check_room(players: Vec<&UserId>, newcomer: &UserId) -> Result<(), Close> {
    if players.len() > MAX_PLAYERS {
        return Err(Close::OverLimit("Too many people are playing right now. Try again soon."));
    }
    if players.into_iter().filter(|player| *player == newcomer).count() > MAX_GAMES_OF_A_PERSON {
        return Err(Close::OverLimit("You have too many games running. Stop one in another tab."));
    }
    Ok(())
}

const INTERRUPTED: Close = Close::TryAgain("The game was interrupted.");

impl Player {
    async fn serve(self, games: &Games, socket: WebSocket, welcome: impl Future<Output = ()>) {
        let outbox = &self.registration.connection.outbox;
        let outlast_run = async {
            outbox.close(tokio::select! {
                () = self.mailbox.closed() => INTERRUPTED,
                () = welcome => Close::NotAllowed,
            });
            std::future::pending().await
        };
        tokio::select! {
            () = pump(socket, outbox, &self) => {}
            () = outlast_run => {}
            () = self.obey_teacher(games) => {}
        }
        let _ = self.mailbox.send(Mail::Leave(self.id)).await;
    }

    async fn obey_teacher(&self, games: &Games) {
        let mut hold = Hold::default();
        loop {
            hold = next_hold(hold, &games.hub.store, &self.registration.connection.person.id).await;
            let Hold { paused, muted } = hold;
            let _ = self.mailbox.send(Mail::Command(self.id, Command::Hold { paused, muted })).await;
        }
    }
}

impl Receiver for Player {
    async fn receive(&self, message: Bytes) -> Result<(), Close> {
        match serde_json::from_slice(&message).map_err(|_| Close::Malformed("This is not a command."))? {
            Command::Inspect { .. } if self.is_guest => Err(Close::NotAllowed),
            Command::Hold { .. } => Err(Close::Malformed("Only a teacher can hold a game.")),
            Command::Rewind { .. } | Command::TakeOver => {
                Err(Close::Malformed("A run on the server cannot be rewound."))
            }
            command => self.mailbox.send(Mail::Command(self.id, command)).await.map_err(|_| INTERRUPTED),
        }
    }
}

/// Without sockets, since so many running games would take minutes. `tests/api/stage.rs` meets the other limit with them.
#[test]
fn a_node_takes_players_up_to_its_limit() {
    let people: Vec<_> = (0..=MAX_PLAYERS).map(|_| UserId::random()).collect();
    assert!(check_room(people.iter().skip(1).collect(), &people[1]).is_ok());
    let refusal = check_room(people.iter().collect(), &people[0]);
    assert!(matches!(refusal, Err(Close::OverLimit(reason)) if reason.contains("Too many people")));
}

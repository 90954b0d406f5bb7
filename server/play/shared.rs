//! "Play together": a project's one shared run. It lives on the node that holds its lease, and players on other
//! nodes reach it over the bus.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use prose_stage::run::{Command, PlayerId, Setup};
use serde::{Deserialize, Serialize};
use tokio::sync::{Mutex, mpsc};
use tokio::time::interval;
use tungstenite::{Message, Utf8Bytes};

use super::Games;
use super::director::{self, Mailbox};
use super::run::{MAILBOX_SIZE, Mail};
use super::seats::Seat;
use crate::platform::budget::Party;
use crate::platform::bus::Bus;
use crate::platform::error::Result;
use crate::platform::ids::{ProjectId, random_text};
use crate::platform::store::{Store, now};
use crate::realtime::Event;

const LEASE: Duration = Duration::from_secs(9);
const HEARTBEAT: Duration = Duration::from_secs(1);
/// A run and a player on another node give each other up after this long.
pub const SILENCE: Duration = Duration::from_secs(5);
const EVERYONE: PlayerId = 0;

/// Those on this node.
#[derive(Default)]
pub struct SharedRuns(Mutex<HashMap<ProjectId, Mailbox>>);

/// From a player to a run on another node.
#[derive(Serialize, Deserialize)]
enum Note {
    Here(PlayerId, String),
    Leave(PlayerId),
    Command(PlayerId, Command),
}

fn notes_topic(project: &ProjectId) -> String {
    format!("run:{project}:notes")
}

/// From a run to its players on other nodes.
pub struct Outlet {
    bus: Bus,
    topic: String,
}

impl Outlet {
    pub fn new(bus: &Bus, project: &ProjectId) -> Self {
        Self { bus: bus.clone(), topic: format!("run:{project}:reports") }
    }

    pub fn send(&self, to: Option<PlayerId>, text: &str) {
        self.bus.publish(&self.topic, &[&to.unwrap_or(EVERYONE).to_be_bytes(), text.as_bytes()].concat());
    }
}

/// A lease that ends much later than a new one would was taken before the clock was set back, and has not been renewed.
fn valid_expiries() -> (i64, i64) {
    (now(), now() + 2 * LEASE.as_millis() as i64)
}

pub async fn is_going_on(store: &Store, project: &ProjectId) -> Result<bool> {
    let query =
        sqlx::query("SELECT 1 FROM shared_runs WHERE project_id = $1 AND expires_at BETWEEN $2 AND $3");
    let (soonest, latest) = valid_expiries();
    Ok(query.bind(project).bind(soonest).bind(latest).fetch_optional(&store.read).await?.is_some())
}

/// Takes or renews the lease. A server on its own takes whatever it finds, which can only be its own.
async fn lease(games: &Games, project: &ProjectId, run: &str) -> Result<bool> {
    let query = sqlx::query(
        "INSERT INTO shared_runs (project_id, node, run, expires_at) VALUES ($1, $2, $3, $4)
         ON CONFLICT (project_id) DO UPDATE SET node = excluded.node, run = excluded.run, expires_at = excluded.expires_at
         WHERE shared_runs.node = excluded.node OR shared_runs.expires_at NOT BETWEEN $5 AND $6",
    );
    let query = query.bind(project).bind(games.hub.bus.node().unwrap_or(0) as i64).bind(run);
    let (soonest, latest) = valid_expiries();
    Ok(query
        .bind(now() + LEASE.as_millis() as i64)
        .bind(soonest)
        .bind(latest)
        .execute(&games.hub.store.write)
        .await?
        .rows_affected()
        > 0)
}

/// Joins the project's shared run, wherever it is, or starts it here.
pub async fn join(
    games: &Games,
    project: &ProjectId,
    setup: Setup,
    party: Party,
    joining: Mail,
) -> Result<Mailbox> {
    let mut runs = games.shared_runs.0.lock().await;
    runs.retain(|_, mailbox| !mailbox.is_closed());
    if let Some(mailbox) = runs.get(project).cloned() {
        drop(runs);
        let _ = mailbox.send(joining).await;
        return Ok(mailbox);
    }
    let run = random_text(16);
    if !lease(games, project, &run).await? {
        let (mailbox, mail) = mpsc::channel(MAILBOX_SIZE);
        tokio::spawn(visit(games.clone(), project.clone(), joining, mail));
        return Ok(mailbox);
    }
    let mailbox = director::start(games, project, setup, party, joining);
    runs.insert(project.clone(), mailbox.clone());
    tokio::spawn(host(games.clone(), project.clone(), run, mailbox.clone()));
    Ok(mailbox)
}

/// Keeps the lease for as long as the run lasts, and brings it the other nodes' notes.
async fn host(games: Games, project: ProjectId, run: String, mailbox: Mailbox) {
    games.hub.connections.publish(&project, &Event::Stage);
    let mut notes = games.hub.bus.subscribe(&notes_topic(&project));
    let listen = async {
        loop {
            let mail = match notes.next().await.and_then(|note| serde_json::from_slice(&note).ok()) {
                Some(Note::Here(id, name)) => {
                    Mail::Join { id, name, seat: Seat::Elsewhere { heard: Instant::now() } }
                }
                Some(Note::Leave(id)) => Mail::Leave(id),
                Some(Note::Command(id, command)) => Mail::Command(id, command),
                None => continue,
            };
            let _ = mailbox.send(mail).await;
        }
    };
    let renew = async {
        loop {
            tokio::time::sleep(LEASE / 3).await;
            if matches!(lease(&games, &project, &run).await, Ok(false)) {
                break;
            }
        }
    };
    tokio::select! {
        () = listen => {}
        // Its players connect again, and find the run that took its place.
        () = renew => drop(mailbox.send(Mail::End).await),
        () = mailbox.closed() => {}
    }
    let query = sqlx::query("DELETE FROM shared_runs WHERE project_id = $1 AND run = $2");
    if let Err(error) = query.bind(&project).bind(&run).execute(&games.hub.store.write).await {
        tracing::warn!("cannot give up a shared run's lease, which will run out by itself: {error}");
    }
    games.hub.connections.publish(&project, &Event::Stage);
}

/// Stands in, for one player, for a run that is on another node.
async fn visit(games: Games, project: ProjectId, joining: Mail, mut mail: mpsc::Receiver<Mail>) {
    let Mail::Join { id, name, seat: Seat::Here(connection) } = joining else { return };
    let say = |note: Note| {
        games
            .hub
            .bus
            .publish(&notes_topic(&project), &serde_json::to_vec(&note).expect("a note is plain data"));
    };
    let mut reports = games.hub.bus.subscribe(&Outlet::new(&games.hub.bus, &project).topic);
    let (mut heartbeats, mut heard) = (interval(HEARTBEAT), Instant::now());
    while heard.elapsed() < SILENCE {
        tokio::select! {
            report = reports.next() => match report.as_ref().and_then(|report| report.split_first_chunk()) {
                Some((to, text)) if [id, EVERYONE].contains(&PlayerId::from_be_bytes(*to)) => {
                    heard = Instant::now();
                    Utf8Bytes::try_from(text.to_vec()).into_iter().for_each(|text| connection.outbox.send(Message::Text(text)));
                }
                Some(_) => {}
                None => [Note::Here(id, name.clone()), Note::Command(id, Command::Refresh)].into_iter().for_each(say),
            },
            _ = heartbeats.tick() => say(Note::Here(id, name.clone())),
            mail = mail.recv() => match mail {
                Some(Mail::Command(id, command)) => say(Note::Command(id, command)),
                _ => break,
            },
        }
    }
    say(Note::Leave(id));
}

//! Does a run's I/O: it loads the project, starts the thread, and brings it each edit.

use std::iter;
use std::time::Duration;

use prose_stage::run::Setup;
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep, timeout};

use super::Games;
use super::pace;
use super::playable::Loaded;
use super::run::{Hosted, MAILBOX_SIZE, Mail};
use super::shared::Outlet;
use crate::platform::budget::{self, Party};
use crate::platform::bus::RECHECK_INTERVAL;
use crate::platform::error::{Error, Result};
use crate::platform::ids::{ProjectId, Version};

/// A run has ended when this is closed.
pub type Mailbox = mpsc::Sender<Mail>;

const SHORTEST_REST: Duration = Duration::from_millis(50);
/// How often to look for edits while this node has no socket of the project, and so hears no events of it.
const POLL_INTERVAL: Duration = Duration::from_millis(500);

/// The run comes out of the share of `party`.
pub fn start(games: &Games, project: &ProjectId, setup: Setup, party: Party, first: Mail) -> Mailbox {
    let (mailbox, mail) = mpsc::channel(MAILBOX_SIZE);
    assert!(mailbox.try_send(first).is_ok(), "a new mailbox has room");
    let (games, project, own) = (games.clone(), project.clone(), mailbox.clone());
    tokio::spawn(async move {
        tokio::select! {
            Err(error) = direct(&games, &project, setup, party, mail, &own) => {
                tracing::warn!("cannot start a game of project {project}: {error:#}");
            }
            () = own.closed() => {}
        }
    });
    mailbox
}

async fn direct(
    games: &Games,
    project: &ProjectId,
    setup: Setup,
    party: Party,
    mut mail: mpsc::Receiver<Mail>,
    mailbox: &Mailbox,
) -> Result<()> {
    let mut events = games.hub.connections.events(project);
    let load = async {
        let first = Loaded::of(&*games.builds.current(project).await?).await?;
        Ok::<_, Error>((budget::hold(first.size)?, first))
    };
    let (memory, first) = games.hub.budget.run(party.clone(), load).await.inspect_err(|error| {
        for waiting in iter::from_fn(|| mail.try_recv().ok()) {
            if let Mail::Join { seat, .. } = waiting {
                seat.turn_away(error);
            }
        }
    })?;
    let (mut version, outlet) = (first.version, Outlet::new(&games.hub.bus, project));
    // Loading deeply nested scripts takes as much stack as compiling them does.
    let thread = std::thread::Builder::new().name("game".to_owned()).stack_size(8 << 20);
    let play = move || {
        pace::give_way();
        Hosted::new(setup, first, memory, outlet).play(mail);
    };
    thread.spawn(play).map_err(anyhow::Error::from)?;
    loop {
        if matches!(timeout(RECHECK_INTERVAL, events.changed()).await, Ok(Err(_))) {
            sleep(POLL_INTERVAL).await;
            events = games.hub.connections.events(project);
        }
        let started = Instant::now();
        match games.hub.budget.run(party.clone(), newer_than(games, project, version)).await {
            Ok(Some(newer)) => {
                version = newer.version;
                let _ = mailbox.send(Mail::Reload(newer)).await;
            }
            Ok(None) => {}
            Err(error) => tracing::warn!("cannot bring edits to a game of project {project}: {error:#}"),
        }
        sleep(started.elapsed().clamp(SHORTEST_REST, RECHECK_INTERVAL)).await;
    }
}

async fn newer_than(games: &Games, project: &ProjectId, version: Version) -> Result<Option<Loaded>> {
    let build = games.builds.latest(project).await?;
    Ok(if build.snapshot.version > version { Some(Loaded::of(&build).await?) } else { None })
}

//! Does a run's I/O: it loads the project, starts the thread, and brings it each edit.

use std::time::Duration;

use tokio::sync::mpsc;
use tokio::time::{Instant, sleep, timeout};

use super::pace;
use super::run::{MAILBOX_SIZE, Mail, Run, Setup};
use super::shared::Outlet;
use super::staging::Staging;
use crate::app::App;
use crate::platform::bus::RECHECK_INTERVAL;
use crate::platform::error::Result;
use crate::platform::ids::ProjectId;

/// A run has ended when this is closed.
pub type Mailbox = mpsc::Sender<Mail>;

const SHORTEST_REST: Duration = Duration::from_millis(50);
/// How often to look for edits while this node has no socket of the project, and so hears no events of it.
const POLL_INTERVAL: Duration = Duration::from_millis(500);

pub fn start(app: &App, project: &ProjectId, setup: Setup, first: Mail) -> Mailbox {
    let (mailbox, mail) = mpsc::channel(MAILBOX_SIZE);
    assert!(mailbox.try_send(first).is_ok(), "a new mailbox has room");
    let (app, project, own) = (app.clone(), project.clone(), mailbox.clone());
    tokio::spawn(async move {
        tokio::select! {
            Err(error) = direct(&app, &project, setup, mail, &own) => {
                tracing::warn!("cannot start a game of project {project}: {error:#}");
            }
            () = own.closed() => {}
        }
    });
    mailbox
}

async fn direct(
    app: &App,
    project: &ProjectId,
    setup: Setup,
    mail: mpsc::Receiver<Mail>,
    mailbox: &Mailbox,
) -> Result<()> {
    let mut events = app.connections.events(project);
    let mut staging = Staging::read(app, project).await?;
    let (first, outlet) = (staging.clone(), Outlet::new(&app.bus, project));
    // Loading deeply nested scripts takes as much stack as compiling them does.
    let thread = std::thread::Builder::new().name("game".to_owned()).stack_size(8 << 20);
    let play = move || {
        pace::give_way();
        Run::new(setup, first, outlet).play(mail);
    };
    thread.spawn(play).map_err(anyhow::Error::from)?;
    loop {
        if matches!(timeout(RECHECK_INTERVAL, events.changed()).await, Ok(Err(_))) {
            sleep(POLL_INTERVAL).await;
            events = app.connections.events(project);
        }
        let started = Instant::now();
        match staging.renewed(app, project).await {
            Ok(Some(renewed)) => {
                staging = renewed;
                let _ = mailbox.send(Mail::Staging(staging.clone())).await;
            }
            Ok(None) => {}
            Err(error) => tracing::warn!("cannot bring edits to a game of project {project}: {error:#}"),
        }
        sleep(started.elapsed().clamp(SHORTEST_REST, RECHECK_INTERVAL)).await;
    }
}

//! Compiles on save, by working through the schedule.

use std::time::Duration;

use tokio::time::{Instant, sleep, timeout};

use super::refresh_in_turn;
use super::turn::Turn;
use crate::app::App;
use crate::ids::ProjectId;
use crate::schedule::{Schedule, Urgency};

/// A compile that takes longer goes on by itself, so that one huge project holds up no other.
const PATIENCE: Duration = Duration::from_millis(25);
const LONGEST_REST: Duration = Duration::from_secs(5);

/// Compiles one project after another. A server runs one of these for every two cores.
pub async fn keep_compiling(app: App) {
    loop {
        let (project, urgency) = app.schedule.next().await;
        let started = Instant::now();
        let _ = timeout(PATIENCE, tokio::spawn(compile(app.clone(), project))).await;
        // On a busy server, sockets come first.
        if urgency != Urgency::Now {
            sleep(started.elapsed()).await;
        }
    }
}

async fn compile(app: App, project: ProjectId) {
    let _under_way = UnderWay(&app.schedule, &project);
    let started = Instant::now();
    let pass = async {
        let _turn = Turn::take(&app, &project).await?;
        refresh_in_turn(&app, &project).await
    };
    // A failure needs no retry here: the next read or edit finds the compile out of date.
    if let Err(error) = pass.await {
        tracing::warn!("cannot compile project {project}: {error:#}");
    }
    // Resting as long as it worked keeps one huge script from taking a whole core.
    if started.elapsed() > 2 * PATIENCE {
        sleep(started.elapsed().min(LONGEST_REST)).await;
    }
}

/// Lets a project be compiled again, even after a panic.
struct UnderWay<'a>(&'a Schedule, &'a ProjectId);

impl Drop for UnderWay<'_> {
    fn drop(&mut self) {
        self.0.finish(self.1);
    }
}

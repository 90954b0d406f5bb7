//! Compiles on save, by working through the schedule.

use std::time::Duration;

use tokio::time::{Instant, sleep, timeout};

use super::Builds;
use crate::platform::budget::{self, Party};
use crate::platform::error::Error;
use crate::platform::ids::ProjectId;
use crate::realtime::{Schedule, Urgency};

/// A compile that takes longer goes on by itself, so that one huge project holds up no other.
const QUICK_COMPILE_TIMEOUT: Duration = Duration::from_millis(25);
const LONGEST_REST: Duration = Duration::from_secs(5);

/// Compiles one project after another. A server runs one of these for every two cores.
pub async fn keep_compiling(builds: Builds) {
    loop {
        let (project, urgency) = builds.hub.schedule.next().await;
        let started = Instant::now();
        let _ = timeout(QUICK_COMPILE_TIMEOUT, tokio::spawn(compile(builds.clone(), project))).await;
        // On a busy server, sockets come first.
        if urgency != Urgency::Now {
            sleep(started.elapsed()).await;
        }
    }
}

async fn compile(builds: Builds, project: ProjectId) {
    let (hub, started) = (&builds.hub, Instant::now());
    let _under_way = UnderWay(&hub.schedule, &project);
    let catch_up = budget::restarting(|| builds.catch_up(&project));
    let outcome = hub.budget.run(Party::Server, catch_up).await.map(|()| started.elapsed());
    for event in hub.schedule.take_unannounced(&project) {
        hub.connections.publish(&project, &event);
    }
    match outcome {
        // Resting as long as it worked keeps one huge script from taking a whole core.
        Ok(time) if time > 2 * QUICK_COMPILE_TIMEOUT => sleep(time.min(LONGEST_REST)).await,
        Ok(_) | Err(Error::NotFound(_)) => {}
        Err(Error::Unavailable | Error::OverShare | Error::Busy) => {
            sleep(LONGEST_REST).await;
            hub.schedule.ensure(&project);
        }
        Err(error) => tracing::warn!("cannot compile project {project}: {error:#}"),
    }
}

/// Lets a project be compiled again, even after a panic.
struct UnderWay<'a>(&'a Schedule, &'a ProjectId);

impl Drop for UnderWay<'_> {
    fn drop(&mut self) {
        self.0.finish(self.1);
    }
}

//! Which project is compiled next, and when.
//!
//! A read always compiles what it needs, so putting a compile off delays only news and hot reload, and never gives a
//! wrong answer.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::Notify;
use tokio::time::{Instant, timeout_at};

use super::{Connections, Event, LIVE, Pace};
use crate::platform::ids::ProjectId;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Urgency {
    Now,
    Soon,
    /// For a program's stream of edits.
    Later,
}

impl Urgency {
    /// How long edits must pause, and how long a stream of them can put the compile off.
    fn delays(self) -> (Duration, Duration) {
        match self {
            Self::Now => (Duration::ZERO, Duration::ZERO),
            Self::Soon => (Duration::from_millis(300), Duration::from_secs(2)),
            Self::Later => (Duration::from_secs(1), Duration::from_secs(15)),
        }
    }
}

#[derive(Clone, Copy)]
struct Work {
    urgency: Urgency,
    due: Instant,
    deadline: Instant,
}

#[derive(Default)]
pub struct Schedule {
    queue: Mutex<Queue>,
    changed: Notify,
}

#[derive(Default)]
struct Queue {
    waiting: HashMap<ProjectId, Work>,
    /// The waiting projects of each urgency, by when they are due.
    lines: [BTreeSet<(Instant, ProjectId)>; 3],
    under_way: HashSet<ProjectId>,
    /// What compiles have changed since their project's pages were last told.
    unannounced: HashMap<ProjectId, HashSet<Event>>,
}

impl Queue {
    fn put(&mut self, project: &ProjectId, work: Work) {
        self.take(project);
        self.waiting.insert(project.clone(), work);
        self.lines[work.urgency as usize].insert((work.due, project.clone()));
    }

    fn take(&mut self, project: &ProjectId) {
        if let Some(work) = self.waiting.remove(project) {
            self.lines[work.urgency as usize].remove(&(work.due, project.clone()));
        }
    }

    /// The most urgent work that is due, or else the next to be.
    fn first(&self, now: Instant) -> Option<(ProjectId, Work)> {
        let is_free = |(_, project): &&(Instant, ProjectId)| !self.under_way.contains(project);
        let heads = self.lines.iter().filter_map(|line| line.iter().find(is_free));
        let (_, project) = heads.min_by_key(|(due, _)| now.max(*due))?;
        Some((project.clone(), self.waiting[project]))
    }
}

impl Schedule {
    /// For a project that has a new version.
    pub(super) fn add(&self, project: &ProjectId, pace: Pace, connections: &Connections) {
        let urgency = match pace {
            Pace::Request => Urgency::Now,
            _ if connections.has_game(project, LIVE) => Urgency::Now,
            Pace::Person => Urgency::Soon,
            Pace::Stream => Urgency::Later,
        };
        let mut queue = self.queue.lock();
        let earlier = queue.waiting.get(project).copied();
        let urgency = earlier.map_or(urgency, |work| work.urgency.min(urgency));
        let (now, (pause, longest)) = (Instant::now(), urgency.delays());
        let deadline = earlier.map_or(now + longest, |work| work.deadline.min(now + longest));
        let due = deadline.min(now + pause);
        queue.put(project, Work { urgency, due, deadline });
        if earlier.is_none_or(|work| due < work.due) {
            self.changed.notify_one();
        }
    }

    /// Sees to it that a pass follows, without hurrying or delaying one that is waiting.
    pub fn ensure(&self, project: &ProjectId) {
        let (now, (pause, longest)) = (Instant::now(), Urgency::Soon.delays());
        let work = Work { urgency: Urgency::Soon, due: now + pause, deadline: now + longest };
        let mut queue = self.queue.lock();
        if !queue.waiting.contains_key(project) {
            queue.put(project, work);
            self.changed.notify_one();
        }
    }

    pub fn note_unannounced(&self, project: &ProjectId, events: Vec<Event>) {
        self.queue.lock().unannounced.entry(project.clone()).or_default().extend(events);
    }

    pub fn take_unannounced(&self, project: &ProjectId) -> HashSet<Event> {
        self.queue.lock().unannounced.remove(project).unwrap_or_default()
    }

    pub fn finish(&self, project: &ProjectId) {
        self.queue.lock().under_way.remove(project);
        self.changed.notify_one();
    }

    /// Waits for the most urgent work that is due. The project gets no more until `finish`.
    pub async fn next(&self) -> (ProjectId, Urgency) {
        loop {
            let wake_at = {
                let (mut queue, now) = (self.queue.lock(), Instant::now());
                match queue.first(now) {
                    Some((project, work)) if work.due <= now => {
                        queue.take(&project);
                        queue.under_way.insert(project.clone());
                        return (project, work.urgency);
                    }
                    first => first.map(|(_, work)| work.due),
                }
            };
            match wake_at {
                Some(wake_at) => _ = timeout_at(wake_at, self.changed.notified()).await,
                None => self.changed.notified().await,
            }
        }
    }
}

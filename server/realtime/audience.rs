//! A project's connections on this node, and what it knows of those on the others.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Instant;

use serde::{Deserialize, Serialize};
use tokio::sync::watch;
use tokio::time::interval;
use tokio_util::task::AbortOnDropHandle;

use super::Hub;
use super::events::Visitor;
use super::{Connection, Event};
use crate::platform::bus::{Bus, RECHECK_INTERVAL};
use crate::platform::ids::ProjectId;

#[derive(Serialize, Deserialize)]
pub enum Note {
    Event(Event),
    /// Said again at each recheck, so that a dead node's visitors fade.
    Visitors {
        node: u64,
        people: Vec<Visitor>,
    },
    /// A node has its first connection to the project, and wants to know who is there.
    Hello,
}

impl Note {
    pub fn publish(&self, bus: &Bus, project: &ProjectId) {
        if bus.is_shared() {
            bus.publish(&topic(project), &serde_json::to_vec(self).expect("a note is plain data"));
        }
    }
}

fn topic(project: &ProjectId) -> String {
    format!("project:{project}")
}

pub struct Audience {
    pub connections: Vec<Arc<Connection>>,
    /// By node, with when it last said so.
    elsewhere: HashMap<u64, (Instant, Vec<Visitor>)>,
    /// For the runs on this node, which follow every change.
    pub events: watch::Sender<()>,
    _follower: Option<AbortOnDropHandle<()>>,
}

impl Audience {
    pub fn new(hub: &Hub, project: &ProjectId) -> Self {
        let follow = || AbortOnDropHandle::new(tokio::spawn(follow(hub.clone(), project.clone())));
        Self {
            connections: Vec::new(),
            elsewhere: HashMap::new(),
            events: watch::Sender::default(),
            _follower: hub.bus.is_shared().then(follow),
        }
    }

    pub fn tell(&self, event: &Event) {
        self.events.send_replace(());
        let message = std::cell::LazyCell::new(|| event.message());
        for listener in self.connections.iter().filter(|connection| connection.hears(event)) {
            listener.outbox.send(message.clone());
        }
    }

    fn own_visitors(&self) -> impl Iterator<Item = Visitor> {
        self.connections
            .iter()
            .filter_map(|it| Some(Visitor { script: it.document()?.clone(), person: it.person.clone() }))
    }

    pub fn present(&self) -> Event {
        let elsewhere = self.elsewhere.values().flat_map(|(_, people)| people).cloned();
        let mut people: Vec<Visitor> = self.own_visitors().chain(elsewhere).collect();
        people.sort_by(|a, b| (&a.person.username, &a.script).cmp(&(&b.person.username, &b.script)));
        people.dedup();
        Event::Present { people }
    }

    pub fn tell_present(&self) {
        if self.connections.iter().any(|connection| connection.is_page()) {
            self.tell(&self.present());
        }
    }

    pub fn publish_visitors(&self, bus: &Bus, project: &ProjectId) {
        if let Some(node) = bus.node() {
            Note::Visitors { node, people: self.own_visitors().collect() }.publish(bus, project);
        }
    }

    fn hear(&mut self, note: Note, bus: &Bus, project: &ProjectId) {
        match note {
            Note::Event(event) => self.tell(&event),
            Note::Hello => self.publish_visitors(bus, project),
            Note::Visitors { node, people } => {
                let before = self.elsewhere.insert(node, (Instant::now(), people.clone()));
                if before.map(|(_, people)| people).unwrap_or_default() != people {
                    self.tell_present();
                }
            }
        }
    }

    fn forget_silent_nodes(&mut self) {
        if self.elsewhere.extract_if(|_, (heard, _)| heard.elapsed() > 3 * RECHECK_INTERVAL).count() > 0 {
            self.tell_present();
        }
    }
}

async fn follow(hub: Hub, project: ProjectId) {
    let mut notes = hub.bus.subscribe(&topic(&project));
    let mut rechecks = interval(RECHECK_INTERVAL);
    loop {
        tokio::select! {
            note = notes.next() => hub.connections.with(&project, |audience| {
                match note.and_then(|note| serde_json::from_slice(&note).ok()) {
                    Some(note) => audience.hear(note, &hub.bus, &project),
                    None => {
                        Note::Hello.publish(&hub.bus, &project);
                        audience.tell(&Event::Unsure);
                    }
                }
            }),
            _ = rechecks.tick() => hub.connections.with(&project, |audience| {
                audience.publish_visitors(&hub.bus, &project);
                audience.forget_silent_nodes();
            }),
        };
    }
}

//! Every open socket, by project, so that events and changes of permission reach them at once.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;
use tokio::sync::watch;

use super::Hub;
use super::access::{self, ACCESS_TOPIC};
use super::audience::{Audience, Note};
use super::{Close, Event, Meter, Outbox};
use crate::platform::budget::Party;
use crate::platform::bus::Bus;
use crate::platform::error::Error;
use crate::platform::ids::{DocumentId, ProjectId, TokenId, UserId};
use crate::platform::people::{Person, Role};

/// Who opens a socket.
pub struct Holder {
    /// `None` for a build token.
    pub person: Option<Person>,
    pub token: TokenId,
    pub project: ProjectId,
    pub role: Role,
}

#[derive(PartialEq)]
pub enum Purpose {
    /// Hears the project's events.
    Page,
    Edit(DocumentId),
    /// Runs the game, and hears no events.
    Play,
    /// A game's stream of events, which hears only of this channel's bundles.
    Channel(String),
}

/// Those that lose their access together.
pub enum Sockets {
    All,
    OfUser(UserId),
    /// Those of the user's that show their name to others in a document.
    DocumentsOf(UserId),
    OfToken(TokenId),
    InProject(ProjectId),
    InDocument(DocumentId),
}

pub struct Connection {
    pub person: Person,
    pub token: TokenId,
    pub project: ProjectId,
    pub purpose: Purpose,
    pub outbox: Outbox,
    /// With the number of times that this node has changed it.
    role: Mutex<(Role, u32)>,
}

impl Connection {
    pub fn document(&self) -> Option<&DocumentId> {
        if let Purpose::Edit(document) = &self.purpose { Some(document) } else { None }
    }

    fn listens_to(&self, channel: &str) -> bool {
        matches!(&self.purpose, Purpose::Channel(own) if own == channel)
    }

    pub fn may_edit(&self) -> bool {
        self.role.lock().0 >= Role::Editor
    }

    pub(super) fn role_changes(&self) -> u32 {
        self.role.lock().1
    }

    /// Takes a role that was read from the database, unless a newer one was set during the read.
    pub(super) fn confirm_role(&self, role: Role, changes_before: u32) {
        let mut current = self.role.lock();
        if current.1 == changes_before {
            current.0 = role;
        }
    }

    fn set_role(&self, role: Option<Role>) {
        let mut current = self.role.lock();
        *current = (role.unwrap_or(Role::Viewer), current.1 + 1);
        if role.is_none() {
            self.outbox.close(Close::NotAllowed);
        }
    }

    pub(super) fn is_page(&self) -> bool {
        self.purpose == Purpose::Page
    }

    pub(super) fn hears(&self, event: &Event) -> bool {
        match event {
            Event::Bundle { channel } => self.listens_to(channel),
            Event::Unsure => matches!(self.purpose, Purpose::Page | Purpose::Channel(_)),
            _ => self.is_page(),
        }
    }
}

pub struct Connections {
    projects: Mutex<HashMap<ProjectId, Audience>>,
    bus: Bus,
}

/// Keeps a connection listed until it is dropped.
pub struct Registration {
    hub: Hub,
    pub connection: Arc<Connection>,
}

impl Registration {
    pub async fn new(hub: &Hub, holder: impl Into<Holder>, purpose: Purpose) -> Result<Self, Error> {
        let Holder { person, token, project, role } = holder.into();
        let party = person.as_ref().map_or(Party::Project(project.clone()), |it| Party::User(it.id.clone()));
        let outbox = Outbox::new(Meter::new(hub.budget.clone(), party));
        let nobody = || Person { id: UserId::random(), username: String::new(), name: String::new() };
        let (person, role) = (person.unwrap_or_else(nobody), Mutex::new((role, 0)));
        let connection = Arc::new(Connection { person, token, project, purpose, outbox, role });
        let project = &connection.project;
        {
            let mut projects = hub.connections.projects.lock();
            let audience = projects.entry(project.clone()).or_insert_with(|| Audience::new(hub, project));
            audience.connections.push(connection.clone());
        }
        let registration = Self { hub: hub.clone(), connection: connection.clone() };

        // A change made between the handshake's check and the listing above would have missed this socket.
        access::recheck(&hub.store, std::slice::from_ref(&connection)).await?;
        if connection.outbox.is_closed() {
            return Err(Error::Unauthorized("This access has just ended."));
        }
        hub.connections.with(project, |audience| match connection.is_page() {
            true => connection.outbox.send(audience.present().message()),
            false => registration.announce(audience),
        });
        Ok(registration)
    }

    fn announce(&self, audience: &Audience) {
        if self.connection.document().is_some() {
            audience.tell_present();
            audience.publish_visitors(&self.hub.bus, &self.connection.project);
        }
    }
}

impl Drop for Registration {
    fn drop(&mut self) {
        let mut projects = self.hub.connections.projects.lock();
        if let Some(audience) = projects.get_mut(&self.connection.project) {
            audience.connections.retain(|other| !Arc::ptr_eq(other, &self.connection));
            self.announce(audience);
            if audience.connections.is_empty() {
                projects.remove(&self.connection.project);
            }
        }
    }
}

impl Connections {
    pub fn new(bus: Bus) -> Self {
        Self { projects: Mutex::default(), bus }
    }

    pub(super) fn with<T>(&self, project: &ProjectId, work: impl FnOnce(&mut Audience) -> T) -> Option<T> {
        self.projects.lock().get_mut(project).map(work)
    }

    /// This node's.
    pub fn all(&self) -> Vec<Arc<Connection>> {
        self.projects.lock().values().flat_map(|audience| &audience.connections).cloned().collect()
    }

    /// This node's, in one project.
    pub fn of(&self, project: &ProjectId) -> Vec<Arc<Connection>> {
        self.with(project, |audience| audience.connections.to_vec()).unwrap_or_default()
    }

    /// Reaches the project's pages, or its games, on every node.
    pub fn publish(&self, project: &ProjectId, event: &Event) {
        self.with(project, |audience| audience.tell(event));
        Note::Event(event.clone()).publish(&self.bus, project);
    }

    /// Changes with each of the project's events. It is closed once this node has no socket of the project.
    pub fn events(&self, project: &ProjectId) -> watch::Receiver<()> {
        self.with(project, |audience| audience.events.subscribe()).unwrap_or_else(|| watch::channel(()).1)
    }

    /// Whether a game listens to the channel, or one runs on the stage.
    pub(super) fn has_game(&self, project: &ProjectId, channel: &str) -> bool {
        let listens = |it: &Arc<Connection>| it.purpose == Purpose::Play || it.listens_to(channel);
        self.with(project, |audience| audience.connections.iter().any(listens)) == Some(true)
    }

    /// Follows the commit of a change of role. `None` means that the user is no longer a member.
    pub(super) fn set_role(&self, project: &ProjectId, user: &UserId, role: Option<Role>) {
        self.with(project, |audience| {
            audience.connections.iter().filter(|it| it.person.id == *user).for_each(|it| it.set_role(role));
        });
        self.bus.publish(ACCESS_TOPIC, &[]);
    }

    /// Other nodes work out from the database whom to close.
    pub fn close(&self, sockets: &Sockets, close: Close) {
        let is_among = |it: &&Arc<Connection>| match sockets {
            Sockets::All => true,
            Sockets::OfUser(user) => it.person.id == *user,
            Sockets::DocumentsOf(user) => it.person.id == *user && it.document().is_some(),
            Sockets::OfToken(token) => it.token == *token,
            Sockets::InProject(project) => it.project == *project,
            Sockets::InDocument(document) => it.document() == Some(document),
        };
        self.all().iter().filter(is_among).for_each(|it| it.outbox.close(close));
        self.bus.publish(ACCESS_TOPIC, &[]);
    }
}

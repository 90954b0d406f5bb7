//! Every open socket, by project, so that events and changes of permission reach them at once.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;
use tokio::sync::watch;

use super::access::{self, ACCESS_TOPIC};
use super::audience::{Audience, Note};
use super::versions::Versions;
use super::{Change, Close, Event, Outbox};
use crate::accounts::Person;
use crate::app::App;
use crate::platform::bus::Bus;
use crate::platform::error::Error;
use crate::platform::ids::{ProjectId, ScriptId, TokenId, UserId};
use crate::projects::{Fetcher, Role, Viewer};

pub struct Connection {
    pub person: Person,
    pub token: TokenId,
    pub project: ProjectId,
    /// `None` for a project socket or a game.
    pub script: Option<ScriptId>,
    /// Set for a game's stream of events, which hears only of this channel's bundles.
    channel: Option<String>,
    /// Set for the socket of a running game, which hears no events.
    pub plays: bool,
    pub outbox: Outbox,
    /// With the number of times that this node has changed it.
    role: Mutex<(Role, u32)>,
}

impl Connection {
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
        self.script.is_none() && self.channel.is_none() && !self.plays
    }

    pub(super) fn hears(&self, event: &Event) -> bool {
        match event {
            Event::Bundle { channel } => self.channel.as_ref() == Some(channel),
            Event::Unsure => self.script.is_none() && !self.plays,
            _ => self.is_page(),
        }
    }
}

pub struct Connections {
    projects: Mutex<HashMap<ProjectId, Audience>>,
    bus: Bus,
    pub versions: Versions,
}

/// Keeps a connection listed until it is dropped.
pub struct Registration {
    app: App,
    pub connection: Arc<Connection>,
}

impl Registration {
    pub async fn new(app: &App, member: Viewer, script: Option<ScriptId>) -> Result<Self, Close> {
        Self::for_member(app, member, script, false).await
    }

    pub async fn for_player(app: &App, member: Viewer) -> Result<Self, Close> {
        Self::for_member(app, member, None, true).await
    }

    async fn for_member(
        app: &App,
        member: Viewer,
        script: Option<ScriptId>,
        plays: bool,
    ) -> Result<Self, Close> {
        let connection = Connection {
            person: member.login.user.person,
            token: member.login.token,
            project: member.project,
            script,
            channel: None,
            plays,
            outbox: Outbox::default(),
            role: Mutex::new((member.role, 0)),
        };
        Self::list(app, connection).await.map_err(|_| Close::TryAgain("Your access could not be confirmed."))
    }

    pub async fn for_game(app: &App, fetcher: Fetcher, channel: &str) -> Result<Self, Error> {
        let nobody = || Person { id: UserId::random(), username: String::new(), name: String::new() };
        let connection = Connection {
            person: fetcher.person.unwrap_or_else(nobody),
            token: fetcher.token,
            project: fetcher.project,
            script: None,
            channel: Some(channel.to_owned()),
            plays: false,
            outbox: Outbox::default(),
            role: Mutex::new((Role::Viewer, 0)),
        };
        Self::list(app, connection).await
    }

    async fn list(app: &App, connection: Connection) -> Result<Self, Error> {
        let connection = Arc::new(connection);
        let project = &connection.project;
        {
            let mut projects = app.connections.projects.lock();
            let audience = projects.entry(project.clone()).or_insert_with(|| Audience::new(app, project));
            audience.connections.push(connection.clone());
        }
        let registration = Self { app: app.clone(), connection: connection.clone() };

        // A change made between the handshake's check and the listing above would have missed this socket.
        access::recheck(&app.store, std::slice::from_ref(&connection)).await?;
        if connection.outbox.is_closed() {
            return Err(Error::Unauthorized("This access has just ended."));
        }
        app.connections.with(project, |audience| match connection.is_page() {
            true => connection.outbox.send(audience.present().message()),
            false => registration.announce(audience),
        });
        Ok(registration)
    }

    fn announce(&self, audience: &Audience) {
        if self.connection.script.is_some() {
            audience.tell_present();
            audience.publish_visitors(&self.app.bus, &self.connection.project);
        }
    }
}

impl Drop for Registration {
    fn drop(&mut self) {
        let mut projects = self.app.connections.projects.lock();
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
        Self { projects: Mutex::default(), bus, versions: Versions::default() }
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
        self.versions.advance(project.as_ref());
        self.with(project, |audience| audience.tell(event));
        Note::Event(event.clone()).publish(&self.bus, project);
    }

    pub fn changed(&self, project: &ProjectId, what: Change) {
        self.publish(project, &Event::Changed { what });
    }

    /// Whether someone waits to hear of the project's compiles.
    pub fn is_watched(&self, project: &ProjectId) -> bool {
        let has_listener =
            |audience: &mut Audience| audience.connections.iter().any(|it| it.script.is_none());
        self.with(project, has_listener) == Some(true)
    }

    /// Changes with each of the project's events. It is closed once this node has no socket of the project.
    pub fn events(&self, project: &ProjectId) -> watch::Receiver<()> {
        self.with(project, |audience| audience.events.subscribe()).unwrap_or_else(|| watch::channel(()).1)
    }

    /// Whether a game listens to the channel, or one runs on the stage.
    pub fn has_game(&self, project: &ProjectId, channel: &str) -> bool {
        let listens = |it: &Arc<Connection>| it.plays || it.channel.as_deref() == Some(channel);
        self.with(project, |audience| audience.connections.iter().any(listens)) == Some(true)
    }

    /// Follows the commit of a change of role. `None` means that the user is no longer a member.
    pub fn set_role(&self, project: &ProjectId, user: &UserId, role: Option<Role>) {
        self.versions.advance(project.as_ref());
        self.with(project, |audience| {
            audience.connections.iter().filter(|it| it.person.id == *user).for_each(|it| it.set_role(role));
        });
        self.bus.publish(ACCESS_TOPIC, &[]);
    }

    /// For those whose login has ended.
    pub fn log_out(&self, which: impl Fn(&Connection) -> bool) {
        self.close_all(which, Close::LoggedOut);
    }

    /// Follows a commit that ends some access. Other nodes work out from the database whom to close.
    pub fn close_all(&self, which: impl Fn(&Connection) -> bool, close: Close) {
        self.versions.advance_all();
        self.all().iter().filter(|connection| which(connection)).for_each(|it| it.outbox.close(close));
        self.bus.publish(ACCESS_TOPIC, &[]);
    }
}

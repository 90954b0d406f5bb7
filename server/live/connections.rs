//! Every open socket, by project, so that news and changes of permission reach them at once.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use axum::extract::ws::Message;
use parking_lot::Mutex;
use serde::Serialize;
use utoipa::ToSchema;

use super::{Close, Outbox};
use crate::accounts::Person;
use crate::app::App;
use crate::error::Error;
use crate::ids::{ProjectId, ScriptId, TokenId, UserId};
use crate::projects::{Fetcher, Role, Viewer};

/// What the project socket says. A page answers by fetching what changed.
#[derive(Serialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Event {
    Changed {
        what: Change,
    },
    Compiled {
        script: ScriptId,
    },
    /// A channel has a new bundle. Only games are told.
    Bundle {
        channel: String,
    },
    Present {
        people: Vec<Visitor>,
    },
}

#[derive(Clone, Copy, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    /// Its name, its lists, or its list of scripts.
    Project,
    Registry,
    Members,
    /// The assignment that it belongs to, or the teacher's pause.
    Class,
    /// Its releases or its channels.
    Releases,
}

/// Someone who has a script open.
#[derive(PartialEq, Serialize, ToSchema)]
pub struct Visitor {
    #[serde(flatten)]
    person: Person,
    script: ScriptId,
}

pub struct Connection {
    pub person: Person,
    pub token: TokenId,
    pub project: ProjectId,
    /// `None` for a project socket or a game.
    pub script: Option<ScriptId>,
    /// Set for a game's stream of events, which hears only of this channel's bundles.
    channel: Option<String>,
    pub outbox: Outbox,
    may_edit: AtomicBool,
}

impl Connection {
    pub fn may_edit(&self) -> bool {
        self.may_edit.load(Ordering::SeqCst)
    }

    fn is_page(&self) -> bool {
        self.script.is_none() && self.channel.is_none()
    }

    fn hears(&self, event: &Event) -> bool {
        match event {
            Event::Bundle { channel } => self.channel.as_ref() == Some(channel),
            _ => self.is_page(),
        }
    }

    fn set_role(&self, role: Option<Role>) {
        self.may_edit.store(role >= Some(Role::Editor), Ordering::SeqCst);
        if role.is_none() {
            self.outbox.close(Close::NotAllowed);
        }
    }
}

#[derive(Default)]
pub struct Connections(Mutex<HashMap<ProjectId, Vec<Arc<Connection>>>>);

/// Keeps a connection listed until it is dropped.
pub struct Registration {
    app: App,
    pub connection: Arc<Connection>,
}

impl Registration {
    pub async fn new(app: &App, member: Viewer, script: Option<ScriptId>) -> Result<Self, Close> {
        let connection = Arc::new(Connection {
            person: member.login.user.person,
            token: member.login.token,
            project: member.project,
            script,
            channel: None,
            outbox: Outbox::default(),
            may_edit: AtomicBool::new(member.role >= Role::Editor),
        });
        let registration = Self::list(app, &connection);

        // A change made between the handshake's check and the listing above would have missed this socket.
        let unchanged = sqlx::query(
            "SELECT 1 FROM members m, tokens t, projects p
             WHERE m.project_id = $1 AND m.user_id = $2 AND m.role = $3 AND t.id = $4
               AND p.id = $1 AND p.deleted_at IS NULL
               AND NOT EXISTS (SELECT 1 FROM scripts WHERE id = $5 AND deleted_at IS NOT NULL)",
        )
        .bind(&connection.project)
        .bind(&connection.person.id)
        .bind(member.role.as_str())
        .bind(&connection.token)
        .bind(&connection.script)
        .fetch_optional(&app.store.read);
        if !matches!(unchanged.await, Ok(Some(_))) {
            return Err(Close::TryAgain("Your access could not be confirmed."));
        }
        app.connections.announce_visitors(&connection);
        Ok(registration)
    }

    pub async fn for_game(app: &App, fetcher: Fetcher, channel: &str) -> Result<Self, Error> {
        let nobody = || Person { id: UserId::random(), username: String::new(), name: String::new() };
        let connection = Arc::new(Connection {
            person: fetcher.person.unwrap_or_else(nobody),
            token: fetcher.token,
            project: fetcher.project,
            script: None,
            channel: Some(channel.to_owned()),
            outbox: Outbox::default(),
            may_edit: AtomicBool::new(false),
        });
        let registration = Self::list(app, &connection);
        let unchanged = sqlx::query(
            "SELECT 1 FROM tokens t, projects p WHERE t.id = $1 AND p.id = $2 AND p.deleted_at IS NULL
             AND (t.project_id = p.id OR t.user_id IN (SELECT user_id FROM members WHERE project_id = p.id))",
        );
        let found =
            unchanged.bind(&connection.token).bind(&connection.project).fetch_optional(&app.store.read);
        found.await?.map(|_| registration).ok_or(Error::Unauthorized("This access has just ended."))
    }

    fn list(app: &App, connection: &Arc<Connection>) -> Self {
        app.connections.0.lock().entry(connection.project.clone()).or_default().push(connection.clone());
        Self { app: app.clone(), connection: connection.clone() }
    }
}

impl Drop for Registration {
    fn drop(&mut self) {
        let Self { app, connection } = self;
        let mut projects = app.connections.0.lock();
        let others = projects.entry(connection.project.clone()).or_default();
        others.retain(|other| !Arc::ptr_eq(other, connection));
        if others.is_empty() {
            projects.remove(&connection.project);
        }
        drop(projects);
        app.connections.announce_visitors(connection);
    }
}

impl Event {
    fn message(&self) -> Message {
        Message::text(serde_json::to_string(self).expect("an event is plain data"))
    }
}

impl Connections {
    pub fn publish(&self, project: &ProjectId, event: &Event) {
        let message = event.message();
        for listener in self.0.lock().get(project).into_iter().flatten().filter(|other| other.hears(event)) {
            listener.outbox.send(message.clone());
        }
    }

    pub fn has_game(&self, project: &ProjectId, channel: &str) -> bool {
        self.0
            .lock()
            .get(project)
            .into_iter()
            .flatten()
            .any(|other| other.channel.as_deref() == Some(channel))
    }

    pub fn changed(&self, project: &ProjectId, what: Change) {
        self.publish(project, &Event::Changed { what });
    }

    /// `None` means that the user is no longer a member.
    pub fn set_role(&self, project: &ProjectId, user: &UserId, role: Option<Role>) {
        for connection in self.0.lock().get(project).into_iter().flatten() {
            if connection.person.id == *user {
                connection.set_role(role);
            }
        }
    }

    pub fn close_all(&self, which: impl Fn(&Connection) -> bool, close: Close) {
        for connection in self.0.lock().values().flatten().filter(|connection| which(connection)) {
            connection.outbox.close(close);
        }
    }

    /// Tells pages who is in which script: all of them when `cause` is in a script, else only `cause`.
    fn announce_visitors(&self, cause: &Arc<Connection>) {
        let projects = self.0.lock();
        let connections = projects.get(&cause.project).map_or(&[][..], Vec::as_slice);
        let is_told = |other: &&Arc<Connection>| {
            other.is_page() && (cause.script.is_some() || Arc::ptr_eq(other, cause))
        };
        let mut pages = connections.iter().filter(is_told).peekable();
        if pages.peek().is_none() {
            return;
        }
        let mut people: Vec<Visitor> = connections
            .iter()
            .filter_map(|other| Some(Visitor { script: other.script.clone()?, person: other.person.clone() }))
            .collect();
        people.sort_by(|a, b| (&a.person.username, &a.script).cmp(&(&b.person.username, &b.script)));
        people.dedup();
        let message = Event::Present { people }.message();
        pages.for_each(|page| page.outbox.send(message.clone()));
    }
}

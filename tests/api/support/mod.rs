//! A real server on a free port, and users who call it.

mod caller;
#[path = "../../cli/support.rs"]
mod desk;
pub mod folder;
pub mod media;
pub mod mirror;
pub mod school;
pub mod socket;
pub mod traces;

use std::time::Duration;

pub use caller::{Caller, Reply};
pub use desk::Desk;
use desk::Watchdog;
use prose_studio::{Config, Location, Server};
use serde_json::{Value, json};
use sqlx::{AnyConnection, AssertSqlSafe, Connection, Executor};
use tempfile::TempDir;

pub const PASSWORD: &str = "correct horse";
/// Only a failing test waits this long.
pub const TIMEOUT: Duration = Duration::from_secs(60);

pub struct Studio {
    pub server: Server,
    pub config: Config,
    pub database_url: String,
    _folder: TempDir,
    _watchdog: Watchdog,
}

/// A server with an admin called `owner`, and a project of theirs.
pub struct Team {
    pub studio: Studio,
    pub owner: Caller,
    /// `/projects/ID`
    pub project: String,
}

impl Studio {
    pub async fn start() -> Self {
        Self::start_after(|_| {}).await
    }

    /// `prepare` gets the URL of the database while that is still empty.
    pub async fn start_after(prepare: impl FnOnce(&str)) -> Self {
        sqlx::any::install_default_drivers();
        let (folder, watchdog) = (TempDir::new().unwrap(), Watchdog::start());
        let database_url = match std::env::var("PROSE_TEST_POSTGRES") {
            Ok(server) => {
                let name = format!("test_{}", rand::random::<u64>());
                let mut admin = AnyConnection::connect(&format!("{server}/postgres")).await.unwrap();
                admin.execute(AssertSqlSafe(format!("CREATE DATABASE {name}"))).await.unwrap();
                format!("{server}/{name}")
            }
            Err(_) => format!("sqlite://{}", folder.path().join("prose.db").display()),
        };
        prepare(&database_url);
        let mut config = Config::new(([127, 0, 0, 1], 0).into(), Location::from_url(&database_url).unwrap());
        config.room_idle_time = Duration::from_millis(200);
        let server = Server::start(config.clone()).await.unwrap();
        Self { server, config, database_url, _folder: folder, _watchdog: watchdog }
    }

    pub fn anonymous(&self) -> Caller {
        Caller::new(self.server.address)
    }

    pub fn setup_token(&self) -> &str {
        self.server.setup_link.as_ref().unwrap().split_once('#').unwrap().1
    }

    /// Makes an account, and returns its user with a personal token.
    pub async fn accept(&self, invitation: &str, username: &str) -> Caller {
        let form = json!({ "token": invitation, "username": username, "password": PASSWORD });
        let browser =
            self.anonymous().with_cookie_from(&self.anonymous().post("/users", form).await.expect(201));
        let token = browser.post("/tokens", json!({ "name": "tests" })).await.expect(201).text_at("/token");
        self.anonymous().with_token(&token)
    }

    pub async fn database(&self) -> AnyConnection {
        let mut connection = AnyConnection::connect(&self.database_url).await.unwrap();
        if self.is_sqlite() {
            connection.execute("PRAGMA busy_timeout = 30000").await.unwrap();
        }
        connection
    }

    /// Makes each write to a document's log fail, as on a full disk, or work again.
    pub async fn refuse_edits(&self, refuse: bool) {
        let statement = match (self.is_sqlite(), refuse) {
            (true, true) => {
                "CREATE TRIGGER disk_full BEFORE INSERT ON document_log BEGIN SELECT RAISE(ABORT, 'full'); END"
            }
            (true, false) => "DROP TRIGGER disk_full",
            (false, true) => "ALTER TABLE document_log ADD CONSTRAINT disk_full CHECK (false) NOT VALID",
            (false, false) => "ALTER TABLE document_log DROP CONSTRAINT disk_full",
        };
        self.database().await.execute(statement).await.unwrap();
    }

    pub fn is_sqlite(&self) -> bool {
        self.database_url.starts_with("sqlite")
    }
}

impl Team {
    pub async fn start() -> Self {
        let studio = Studio::start().await;
        let owner = studio.accept(studio.setup_token(), "owner").await;
        let id = owner.post("/projects", json!({ "name": "Game" })).await.expect(201).text_at("/id");
        Self { studio, owner, project: format!("/projects/{id}") }
    }

    /// Stops the server and starts another on the same database. Other callers must be made again.
    pub async fn restart(mut self) -> Self {
        self.studio.server.stop().await;
        self.studio.server = Server::start(self.studio.config.clone()).await.unwrap();
        self.owner.address = self.studio.server.address;
        self
    }

    /// A path inside the project.
    pub fn at(&self, path: &str) -> String {
        format!("{}{path}", self.project)
    }

    /// Saves an edit as another node would, without telling this one.
    pub async fn log_unheard(&self, script: &str, update: &[u8]) {
        let (mut database, project) =
            (self.studio.database().await, self.project.trim_start_matches("/projects/"));
        let insert = sqlx::query(
            "INSERT INTO document_log (document_id, position, at, records, project_id, version)
             SELECT $1, (SELECT MAX(position) + 1 FROM document_log WHERE document_id = $1), 0, $2, id, version + 1
             FROM projects WHERE id = $3",
        );
        let no_author = [0];
        insert
            .bind(script)
            .bind(socket::framed(&no_author, update))
            .bind(project)
            .execute(&mut database)
            .await
            .unwrap();
        let advance = sqlx::query("UPDATE projects SET version = version + 1 WHERE id = $1");
        advance.bind(project).execute(&mut database).await.unwrap();
    }

    pub async fn outsider(&self, username: &str) -> Caller {
        let link = self.owner.post("/invites", json!({})).await.expect(201).text_at("/path");
        self.studio.accept(link.split_once('#').unwrap().1, username).await
    }

    /// A new user who is named after their role.
    pub async fn member(&self, role: &str) -> Caller {
        let member = self.outsider(role).await;
        self.set_role(role, role).await;
        member
    }

    pub async fn set_role(&self, username: &str, role: &str) {
        self.owner.put(&self.at(&format!("/members/{username}")), json!({ "role": role })).await.expect(200);
    }

    /// Erases an account, as its preview shows.
    pub async fn erase(&self, username: &str) {
        let path = format!("/users/{username}/erase");
        let tag = self.owner.get(&path).await.text_at("/tag");
        self.owner.post(&path, json!({ "tag": tag })).await.expect(204);
    }

    /// Creates or replaces a script, and returns its id.
    pub async fn put_script(&self, name: &str, script: Value) -> String {
        let path = self.at(&format!("/scripts/{name}.json"));
        let reply = self.owner.put(&path, script.clone()).await;
        match reply.status {
            428 => self.owner.with_header("if-match", "*").put(&path, script).await.expect(200),
            _ => reply.expect(201),
        }
        .text_at("/id")
    }

    pub async fn prose(&self, name: &str) -> Reply {
        self.owner.get(&self.at(&format!("/scripts/{name}.prose"))).await
    }

    pub async fn bundle(&self) -> Reply {
        self.owner.get(&self.at("/bundle")).await
    }

    pub async fn version(&self) -> i64 {
        self.owner.get(&self.project).await.json()["version"].as_i64().unwrap()
    }

    pub async fn release(&self) -> Reply {
        self.owner.post(&self.at("/releases"), json!({})).await
    }

    pub async fn promote(&self, channel: &str, release: i64) -> Reply {
        self.owner.put(&self.at(&format!("/channels/{channel}")), json!({ "release": release })).await
    }

    /// A game with a new build token, and the token's path.
    pub async fn game(&self) -> (Caller, String) {
        let token = self.owner.post(&self.at("/tokens"), json!({ "name": "game" })).await.expect(201);
        let path = self.at(&format!("/tokens/{}", token.text_at("/id")));
        (self.studio.anonymous().with_token(&token.text_at("/token")), path)
    }

    pub async fn tree(&self, name: &str) -> Value {
        self.owner.get(&self.at(&format!("/scripts/{name}.json"))).await.expect(200).json()
    }
}

/// A script whose sentence `s1` has the one action `b1`.
pub fn doing(kind: &str, inputs: Value) -> Value {
    let (category, id) = kind.split_once('.').unwrap();
    let block = json!({ "uid": "b1", "category": category, "id": id, "inputs": inputs });
    json!({ "format": 1, "sentences": [{ "uid": "s1", "when": [], "then": [block] }] })
}

pub fn saying(text: &str) -> Value {
    doing("text.say", json!({ "1": text }))
}

pub fn broken() -> Value {
    doing("no.such_block", json!({}))
}

/// For what the server does in the background, with no message to wait for.
pub async fn eventually(what: &str, mut holds: impl AsyncFnMut() -> bool) {
    let poll = async {
        while !holds().await {
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
    };
    tokio::time::timeout(TIMEOUT, poll).await.unwrap_or_else(|_| panic!("never happened: {what}"));
}

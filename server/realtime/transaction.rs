//! A transaction whose commit does the rest. Whatever writes to it also says who must hear of that, and they do once it
//! is committed, even if its caller has hung up by then.

use std::collections::{BTreeSet, HashMap};
use std::ops::{Deref, DerefMut};

use futures_util::future::BoxFuture;
use sqlx::{AnyConnection, AssertSqlSafe};
use tokio::sync::OwnedSemaphorePermit;

use super::{Close, Event, Hub, Sockets, Topic};
use crate::platform::error::{Error, Result};
use crate::platform::ids::{ProjectId, UserId, Version};
use crate::platform::people::Role;
use crate::platform::quota::{Charges, Usage};
use crate::platform::store::{self, SqlTransaction};
use crate::platform::{budget, publishing};

const PROJECTS_IN_A_STATEMENT: usize = 32;

pub struct Transaction {
    hub: Hub,
    sql: SqlTransaction,
    effects: Vec<Effect>,
    _place: Option<OwnedSemaphorePermit>,
    /// The commit fails if these take an account past its quota.
    pub charges: Charges,
}

enum Effect {
    Publish(ProjectId, Event),
    SetRole(ProjectId, UserId, Option<Role>),
    Close(Sockets, Close),
    Build(ProjectId, Pace),
    Run(BoxFuture<'static, Result<()>>),
}

/// Who made a version, which decides how soon it is compiled.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Pace {
    /// A program that streams edits, and never asks whether they are saved.
    Stream,
    Person,
    Request,
}

impl Deref for Transaction {
    type Target = AnyConnection;

    fn deref(&self) -> &AnyConnection {
        &self.sql
    }
}

impl DerefMut for Transaction {
    fn deref_mut(&mut self) -> &mut AnyConnection {
        &mut self.sql
    }
}

impl Transaction {
    pub(super) fn new(hub: &Hub, sql: SqlTransaction, _place: Option<OwnedSemaphorePermit>) -> Self {
        Self { hub: hub.clone(), sql, _place, effects: Vec::new(), charges: Charges::default() }
    }

    pub fn store(&self) -> store::Store {
        self.hub.store.clone()
    }

    /// Gives each project that is still there its next version. That locks it, so versions are committed in order.
    pub async fn advance(
        &mut self,
        projects: &HashMap<&ProjectId, Pace>,
    ) -> Result<HashMap<ProjectId, Version>> {
        let mut versions = HashMap::new();
        // In one order on every node, so that two cannot deadlock.
        for chunk in Vec::from_iter(BTreeSet::from_iter(projects.keys())).chunks(PROJECTS_IN_A_STATEMENT) {
            let mut query = sqlx::query_as::<_, (ProjectId, Version)>(AssertSqlSafe(format!(
                "UPDATE projects SET version = CASE WHEN version < version_floor THEN version_floor ELSE version END + 1
                 WHERE id IN (SELECT id FROM projects WHERE id IN ({}) ORDER BY id {}) RETURNING id, version",
                store::values(chunk.len(), 1),
                self.hub.store.locking_rows(),
            )));
            for project in chunk {
                query = query.bind(**project);
            }
            versions.extend(query.fetch_all(&mut *self.sql).await?);
        }
        self.effects.extend(versions.keys().map(|project| Effect::Build(project.clone(), projects[project])));
        Ok(versions)
    }

    /// Locks a project for a change that is no part of its history, which its pages then hear of.
    pub async fn lock(&mut self, project: &ProjectId, what: Topic) -> Result<()> {
        sqlx::query("UPDATE projects SET version = version WHERE id = $1")
            .bind(project)
            .execute(&mut *self.sql)
            .await?;
        self.publish(project, Event::Changed { what });
        Ok(())
    }

    /// Charges a new project to an account.
    pub async fn open_storage(&mut self, project: &ProjectId, account: &str) -> Result<()> {
        self.charges.open(&mut self.sql, project, account).await
    }

    /// Refuses at once what the commit would, before much is written in vain.
    pub async fn require_room(&mut self, project: &ProjectId, bytes: i64) -> Result<()> {
        let (usage, bytes) = (Usage::of(&mut self.sql, project).await?, bytes + self.charges.of(project));
        match usage.fits(&mut self.sql, self.hub.quota, bytes, self.charges.check).await? {
            true => Ok(()),
            false => Err(refusal(&self.hub, &usage)),
        }
    }

    /// To the project's pages, or its games, on every node.
    pub fn publish(&mut self, project: &ProjectId, event: Event) {
        self.effects.push(Effect::Publish(project.clone(), event));
    }

    /// `None` ends the membership.
    pub async fn set_role(&mut self, project: &ProjectId, user: &UserId, role: Option<Role>) -> Result<()> {
        let query = sqlx::query_scalar("SELECT role FROM members WHERE project_id = $1 AND user_id = $2");
        let old: Option<String> = query.bind(project).bind(user).fetch_optional(&mut *self.sql).await?;
        let old = old.map(Role::try_from).transpose()?;
        if role < old {
            publishing::follow_demotion(&mut self.sql, project, user, role).await?;
        }
        let query = sqlx::query("DELETE FROM members WHERE project_id = $1 AND user_id = $2");
        query.bind(project).bind(user).execute(&mut *self.sql).await?;
        if old == Some(Role::Owner) {
            self.charges.follow_owners(project);
        }
        if let Some(role) = role {
            let query = sqlx::query("INSERT INTO members (project_id, user_id, role) VALUES ($1, $2, $3)");
            query.bind(project).bind(user).bind(role.as_str()).execute(&mut *self.sql).await?;
        }
        self.effects.push(Effect::SetRole(project.clone(), user.clone(), role));
        self.publish(project, Event::Changed { what: Topic::Members });
        Ok(())
    }

    pub fn close(&mut self, sockets: Sockets, close: Close) {
        self.effects.push(Effect::Close(sockets, close));
    }

    pub fn after_commit(&mut self, work: impl Future<Output = Result<()>> + Send + 'static) {
        self.effects.push(Effect::Run(Box::pin(work)));
    }

    pub async fn commit(self) -> Result<()> {
        let Self { hub, mut sql, effects, charges, _place } = self;
        if let Some(usage) = charges.settle(&hub.store, &mut sql, hub.quota).await? {
            return Err(refusal(&hub, &usage));
        }
        budget::note_commit();
        let task = tokio::spawn(async move {
            sql.commit().await?;
            for effect in effects {
                match effect {
                    Effect::Publish(project, event) => hub.connections.publish(&project, &event),
                    Effect::SetRole(project, user, role) => hub.connections.set_role(&project, &user, role),
                    Effect::Close(sockets, close) => hub.connections.close(&sockets, close),
                    Effect::Build(project, pace) => hub.schedule.add(&project, pace, &hub.connections),
                    Effect::Run(work) => {
                        // The change is stored, so its caller must not be told that it failed.
                        if let Err(error) = work.await {
                            tracing::warn!("cannot pass a change on: {error:#}");
                        }
                    }
                }
            }
            Ok(())
        });
        task.await.map_err(anyhow::Error::from)?
    }
}

fn refusal(hub: &Hub, usage: &Usage) -> Error {
    hub.metrics.quota_refusals.inc();
    Error::OverLimit(usage.explanation())
}

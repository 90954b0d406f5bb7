//! The one way in which a request changes a project. Its commit makes the next version, records who made it, tells
//! the project's pages, and schedules the build.

use std::collections::{HashMap, HashSet};
use std::ops::{Deref, DerefMut};

use prose_lang::script_name;
use serde::Serialize;
use sqlx::AnyConnection;
use utoipa::ToSchema;

use super::{Action, Item, Patch, Row, Versions, rules};
use crate::accounts::Member;
use crate::platform::chunks;
use crate::platform::error::{Error, Result};
use crate::platform::ids::{ProjectId, Version};
use crate::platform::locks::ProjectLock;
use crate::platform::quota::{self, Check};
use crate::platform::store::now;
use crate::platform::{blobs, budget};
use crate::realtime::{Close, Event, Pace, Sockets, Topic, Transaction};

/// A patch of the newest version. No other request changes the project until it is committed or dropped.
pub struct Change {
    patch: Patch,
    _lock: ProjectLock,
}

#[derive(Clone, Copy, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    Edit,
    Create,
    Upgrade,
    Import,
    /// Of a key or a message, everywhere.
    Rename,
    Restore,
    Undo,
    /// One that kept what someone had changed since.
    PartialUndo,
}

impl Cause {
    const ALL: [Self; 8] = [
        Self::Edit,
        Self::Create,
        Self::Upgrade,
        Self::Import,
        Self::Rename,
        Self::Restore,
        Self::Undo,
        Self::PartialUndo,
    ];

    pub fn as_str(self) -> &'static str {
        ["edit", "create", "upgrade", "import", "rename", "restore", "undo", "partial_undo"][self as usize]
    }
}

impl TryFrom<String> for Cause {
    type Error = Error;

    fn try_from(name: String) -> Result<Self> {
        let found = Self::ALL.into_iter().find(|cause| cause.as_str() == name);
        Ok(found.ok_or_else(|| anyhow::anyhow!("unknown cause {name}"))?)
    }
}

impl Versions {
    pub async fn begin<const ROLE: usize>(&self, author: &Member<ROLE>) -> Result<Change> {
        budget::need(self.of(author).await?.cost_of_change()).await?;
        let lock = self.locks.acquire(&author.project).await?;
        Ok(Change { patch: Patch::new(self.current(&author.project).await?, Some(author.id())), _lock: lock })
    }
}

impl Deref for Change {
    type Target = Patch;

    fn deref(&self) -> &Patch {
        &self.patch
    }
}

impl DerefMut for Change {
    fn deref_mut(&mut self) -> &mut Patch {
        &mut self.patch
    }
}

impl Change {
    /// Gives the new version, unless the patch changes nothing.
    pub async fn commit(self) -> Result<Option<Version>> {
        self.commit_as(Cause::Edit, None).await
    }

    /// `source` is the version that is restored or undone.
    pub async fn commit_as(self, cause: Cause, source: Option<Version>) -> Result<Option<Version>> {
        if self.is_empty() {
            return Ok(None);
        }
        let seeds = self.seeds.iter().map(|(_, seed)| &seed.shared);
        let _ahead = chunks::write_ahead(self.base.store(), self.blobs.iter().chain(seeds).collect()).await?;
        let mut transaction = self.base.documents.rooms.hub.begin().await?;
        if self.amendments.is_empty() && self.files.values().all(Option::is_none) {
            // What should not be there can be taken out even when the storage is full.
            transaction.charges.check = Check::Waived;
        } else if self.amendments.is_empty() && matches!(cause, Cause::Restore | Cause::Undo) {
            // And be brought back, since the history still has its bytes.
            transaction.charges.check = Check::Grace;
        }
        let version = self.patch.write(&mut transaction, cause, source).await?;
        transaction.commit().await?;
        Ok(version)
    }
}

impl Patch {
    fn is_empty(&self) -> bool {
        self.files.is_empty() && self.amendments.is_empty()
    }

    /// For a transaction that does more besides. It fails if a request has changed the project's files since the base.
    pub async fn write(
        self,
        transaction: &mut Transaction,
        cause: Cause,
        source: Option<Version>,
    ) -> Result<Option<Version>> {
        if self.is_empty() {
            return Ok(None);
        }
        let (project, at) = (&self.base.project, now());
        let version = transaction.advance(&HashMap::from([(project, Pace::Request)])).await?.remove(project);
        let version = version.ok_or_else(|| Error::NotFound("such project".to_owned()))?;
        rules::enforce(&self, transaction).await?;
        let (rows, author) =
            (self.rows(version, at), self.author.as_ref().filter(|_| cause != Cause::Create));
        let seeds: i64 = self.seeds.iter().map(|(_, seed)| seed.cost(author)).sum();
        let files = cost_of_files(transaction, project, &rows).await?;
        transaction.charges.add(project, quota::cost(0) + seeds + files);
        transaction.require_room(project, self.amendments.values().map(|(_, it)| it.cost()).sum()).await?;

        let query = sqlx::query(
            "INSERT INTO changes (project_id, version, at, author_id, cause, source) VALUES ($1, $2, $3, $4, $5, $6)",
        );
        let query =
            query.bind(project).bind(version).bind(at).bind(&self.author).bind(cause.as_str()).bind(source);
        query.execute(&mut **transaction).await?;

        self.announce(transaction, &rows);
        let seeded = self.seeds.iter().map(|(_, seed)| seed.shared.clone());
        blobs::write(self.base.store(), transaction, self.blobs.into_iter().chain(seeded).collect()).await?;
        Row::insert(transaction, project, &rows).await?;
        index_names(transaction, project, &rows).await?;
        for (document, seed) in &self.seeds {
            seed.write(transaction, (project, version), document, author).await?;
        }
        for (_, amendment) in self.amendments.into_values() {
            amendment.write(transaction, &self.base.documents.rooms, (project, version)).await?;
        }
        Ok(Some(version))
    }

    fn rows(&self, version: Version, at: i64) -> Vec<Row> {
        let rows = self.files.iter().filter_map(|(item, new)| {
            let old = self.base.catalog.get(item);
            let (action, file) = (Action::between(old, new.as_ref())?, new.as_ref().or(old)?.clone());
            Some(Row { item: item.clone(), version, at, action, file })
        });
        rows.collect()
    }

    fn announce(&self, transaction: &mut Transaction, rows: &[Row]) {
        let project = &self.base.project;
        let is_category = |row: &Row| matches!(row.item, Item::Category(_));
        let edits_document = self.amendments.contains_key(&project.document());
        let events = [
            (rows.iter().any(is_category), Event::Changed { what: Topic::Registry }),
            (edits_document || !rows.iter().all(is_category), Event::Changed { what: Topic::Project }),
            (edits_document, Event::Stage),
        ];
        events
            .into_iter()
            .filter(|(is_due, _)| *is_due)
            .for_each(|(_, event)| transaction.publish(project, event));
        for script in
            rows.iter().filter(|row| row.action == Action::Removed).filter_map(|row| row.item.script())
        {
            transaction.close(Sockets::InDocument(script.document()), Close::Deleted);
        }
    }
}

/// A project is charged once for each content, whichever other projects have it too.
async fn cost_of_files(connection: &mut AnyConnection, project: &ProjectId, rows: &[Row]) -> Result<i64> {
    let (mut cost, mut seen) = (rows.len() as i64 * quota::cost(0), HashSet::new());
    for Row { file, version, .. } in rows {
        let Some(hash) = file.hash.as_ref().filter(|hash| seen.insert(*hash)) else { continue };
        let known = sqlx::query("SELECT 1 FROM files WHERE hash = $1 AND project_id = $2 LIMIT 1");
        if *version == Version::FIRST
            || known.bind(hash).bind(project).fetch_optional(&mut *connection).await?.is_none()
        {
            cost += quota::cost(file.bytes as usize);
        }
    }
    Ok(cost)
}

/// Keeps the columns by which projects are listed, and scripts are found, without a snapshot.
async fn index_names(connection: &mut AnyConnection, project: &ProjectId, rows: &[Row]) -> Result<()> {
    let named = rows.iter().filter(|row| row.action != Action::Moved);
    // All are freed first, since two scripts may swap their names.
    for script in named.clone().filter(|row| row.action != Action::Added).filter_map(|row| row.item.script())
    {
        sqlx::query("UPDATE scripts SET name_key = NULL WHERE id = $1")
            .bind(script)
            .execute(&mut *connection)
            .await?;
    }
    for Row { item, file, .. } in named.filter(|row| row.action != Action::Removed) {
        let query = match item {
            Item::Name => {
                sqlx::query("UPDATE projects SET name = $2 WHERE id = $1").bind(project).bind(&file.name)
            }
            Item::Script(script) => sqlx::query(
                "INSERT INTO scripts (id, project_id, name_key) VALUES ($1, $2, $3)
                 ON CONFLICT (id) DO UPDATE SET name_key = excluded.name_key",
            )
            .bind(script)
            .bind(project)
            .bind(script_name::key(&file.name)),
            _ => continue,
        };
        query.execute(&mut *connection).await?;
    }
    Ok(())
}

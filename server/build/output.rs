//! A build as its readers have it. It never changes.

use std::collections::HashMap;
use std::sync::Arc;

use prose_lang::limits::MAX_DIAGNOSTICS;
use prose_lang::{Diagnostic, Facts};

use super::live::{Bundled, Live};
use super::parts::{MANIFEST, StoredPart};
use crate::platform::budget::cost;
use crate::platform::error::{Error, Located, Result};
use crate::platform::ids::{ProjectId, Version};
use crate::platform::store::Store;
use crate::platform::{LIGHT_BYTES, blocking_if, quota};
use crate::realtime::Transaction;
use crate::versions::{Item, Snapshot};

pub struct Build {
    pub snapshot: Arc<Snapshot>,
    /// Of each block script and hand-written file.
    pub compiles: HashMap<Item, Arc<Compile>>,
    /// How many of them have errors.
    pub broken: usize,
    staged: HashMap<String, Arc<StoredPart>>,
    live: Arc<Live>,
}

/// What compiling one script found.
pub struct Compile {
    pub diagnostics: Vec<Diagnostic>,
    pub facts: Facts,
    /// About what it takes in memory, or 0 until it has been stored and read.
    pub size: usize,
}

impl Compile {
    pub fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.diagnostics.iter().filter(|diagnostic| diagnostic.is_error())
    }

    pub fn is_broken(&self) -> bool {
        self.errors().next().is_some()
    }

    /// Gives how many bytes that took.
    pub(super) async fn write(
        &self,
        transaction: &mut Transaction,
        project: &ProjectId,
        item: &Item,
        version: Version,
    ) -> Result<usize> {
        let (diagnostics, facts) =
            (serde_json::to_string(&self.diagnostics)?, serde_json::to_string(&self.facts)?);
        Self::remove(transaction, project, item).await?;
        transaction.charges.add(project, quota::cost(diagnostics.len() + facts.len()));
        let query = sqlx::query(
            "INSERT INTO compiles (project_id, item, version, errors, diagnostics, facts) VALUES ($1, $2, $3, $4, $5, $6)",
        );
        let query =
            query.bind(project).bind(item.to_string()).bind(version).bind(self.errors().count() as i64);
        query.bind(&diagnostics).bind(&facts).execute(&mut **transaction).await?;
        Ok(diagnostics.len() + facts.len())
    }

    pub(super) async fn remove(
        transaction: &mut Transaction,
        project: &ProjectId,
        item: &Item,
    ) -> Result<()> {
        let query = sqlx::query_scalar(
            "DELETE FROM compiles WHERE project_id = $1 AND item = $2
             RETURNING CAST(OCTET_LENGTH(diagnostics) + OCTET_LENGTH(facts) AS BIGINT)",
        );
        let sizes = query.bind(project).bind(item.to_string()).fetch_all(&mut **transaction).await?;
        transaction.charges.refund(project, sizes);
        Ok(())
    }
}

/// How many errors the last compile of each broken script found, for a reader who will not wait for a build.
pub async fn stored_errors(store: &Store, project: &ProjectId) -> Result<HashMap<Item, i64>> {
    let query = sqlx::query_as("SELECT item, errors FROM compiles WHERE project_id = $1 AND errors > 0");
    let rows: Vec<(String, i64)> = query.bind(project).fetch_all(&store.read).await?;
    rows.into_iter().map(|(item, errors)| Ok((item.try_into()?, errors))).collect()
}

impl Build {
    /// The stored build is that of the snapshot. Only what differs from an `earlier` one is read.
    pub(super) async fn read(snapshot: Arc<Snapshot>, earlier: Option<&Self>) -> Result<Self> {
        let (store, project) = (snapshot.store(), &snapshot.project);
        let since = earlier.map_or(Version::NONE, |earlier| earlier.snapshot.version);
        let (mut compiles, mut live) =
            earlier.map(|it| (it.compiles.clone(), it.live.clone())).unwrap_or_default();

        let parts = StoredPart::read(store, project, since).await?;
        let query = sqlx::query_as(
            "SELECT item, diagnostics, facts FROM compiles WHERE project_id = $1 AND version > $2",
        );
        let rows: Vec<(String, String, String)> =
            query.bind(project).bind(since).fetch_all(&store.read).await?;
        let bytes: usize = rows.iter().map(|(_, diagnostics, facts)| diagnostics.len() + facts.len()).sum();
        blocking_if(bytes > LIGHT_BYTES, || {
            rows.into_iter().try_for_each(|(item, diagnostics, facts)| {
                let compile = Compile {
                    diagnostics: serde_json::from_str(&diagnostics)?,
                    facts: serde_json::from_str(&facts)?,
                    size: cost::of_copies(diagnostics.len() + facts.len()),
                };
                compiles.insert(item.try_into()?, Arc::new(compile));
                Ok::<_, Error>(())
            })
        })?;
        compiles.retain(|item, _| snapshot.catalog.get(item).is_some());

        let (newer, staged): (Vec<_>, Vec<_>) = parts.into_iter().partition(|(_, is_live, _)| *is_live);
        if !newer.is_empty() {
            live = Arc::new(live.with(newer.into_iter().map(|(item, _, part)| (item, part)))?);
        }
        let staged = staged.into_iter().map(|(item, _, part)| (item, part)).collect();
        let broken = compiles.values().filter(|compile| compile.is_broken()).count();
        Ok(Self { snapshot, compiles, broken, staged, live })
    }

    /// Once it has been fetched, a part is held on its own, in the bundle, and compressed in both. The scenes are
    /// held in the snapshot and in the bundle.
    pub(super) fn size(&self) -> usize {
        let parts = self.staged.values().chain(self.live.parts.values());
        let compiles: usize = self.compiles.values().map(|compile| compile.size).sum();
        parts.map(|part| 1024 + part.content.len() * 5 / 2).sum::<usize>()
            + compiles
            + 2 * self.snapshot.size()
    }

    /// The newest compile of a script that had no errors.
    pub fn last_good(&self, item: &Item) -> Option<&StoredPart> {
        let item = item.to_string();
        self.staged.get(&item).or_else(|| self.live.parts.get(&item)).map(Arc::as_ref)
    }

    /// The newest state in which every script compiled, if there has been one.
    pub async fn bundle(&self) -> Result<Option<&Bundled>> {
        // That a project compiled before it had any script is no state to fall back on.
        if self.broken > 0 && self.live.parts.keys().all(|item| item == MANIFEST) {
            return Ok(None);
        }
        self.live.bundle(&self.snapshot).await
    }

    /// The answer when errors stand in the way of a bundle. `detail` words it, from the first broken script's name.
    pub fn refusal(&self, detail: impl FnOnce(&str) -> String) -> Error {
        let errors = self.snapshot.catalog.sources().into_iter().flat_map(|(item, file)| {
            let locate = |error: &Diagnostic| Located {
                script: item.script().cloned(),
                name: Some(file.name.clone()),
                diagnostic: error.clone(),
            };
            self.compiles[item].errors().map(locate)
        });
        let diagnostics: Vec<_> = errors.take(MAX_DIAGNOSTICS).collect();
        let detail = detail(diagnostics.first().and_then(|error| error.name.as_deref()).unwrap_or_default());
        Error::ProjectHasErrors { detail, diagnostics }
    }
}

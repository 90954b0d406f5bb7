//! Brings a project's stored build up to date, by compiling what has changed. Its caller holds the project's lock.

use std::collections::HashMap;

use prose_lang::bundle::Part;
use prose_lang::{COMPILER_VERSION, Compiled, Facts, Source};
use sqlx::{AnyConnection, FromRow};

use super::live::Manifest;
use super::parts::NewPart;
use super::{Compile, parts};
use crate::platform::budget::{self, LIGHT_NEED};
use crate::platform::chunks;
use crate::platform::error::{Error, Result};
use crate::platform::ids::{ProjectId, Version};
use crate::platform::quota::{Check, MIB, Usage};
use crate::platform::{blocking, blocking_if};
use crate::realtime::{Event, Hub, LIVE, Topic};
use crate::versions::{Item, Snapshot, Versions};

/// Saving waits while a build is written to SQLite, so a transaction is kept short.
const BYTES_IN_A_TRANSACTION: usize = 128 * 1024;
/// How many versions that were passed over are tried, when the newest has errors.
const VERSIONS_TO_LOOK_BACK: i64 = 3;

/// A row of `builds`.
#[derive(Default, FromRow)]
struct Built {
    version: Version,
    compiler: String,
    inputs: String,
}

impl Built {
    fn is_whole(&self) -> bool {
        !self.inputs.is_empty() && self.compiler == COMPILER_VERSION.to_string()
    }

    /// It fails unless the stored build is still that of `from`. A lock ends with its connection, as when PostgreSQL
    /// restarts, and another node may have built since.
    async fn write(&self, connection: &mut AnyConnection, project: &ProjectId, from: Version) -> Result<()> {
        let query = sqlx::query(
            "INSERT INTO builds (project_id, version, compiler, inputs) VALUES ($1, $2, $3, $4) ON CONFLICT (project_id)
             DO UPDATE SET version = excluded.version, compiler = excluded.compiler, inputs = excluded.inputs
             WHERE builds.version = $5",
        );
        let query = query.bind(project).bind(self.version).bind(&self.compiler).bind(&self.inputs).bind(from);
        match query.execute(connection).await?.rows_affected() {
            0 => Err(Error::Unavailable),
            _ => Ok(()),
        }
    }
}

/// Builds the newest version, unless the stored build has `least`. Gives the version that is built, and whether it is new.
pub async fn build(versions: &Versions, project: &ProjectId, least: Version) -> Result<(Version, bool)> {
    let hub = &versions.hub;
    let query = sqlx::query_as("SELECT version, compiler, inputs FROM builds WHERE project_id = $1");
    let mut built: Built = query.bind(project).fetch_optional(&hub.store.read).await?.unwrap_or_default();
    if built.version >= least && built.is_whole() {
        return Ok((built.version, false));
    }
    let newest = versions.current(project).await?;
    let mut step = Step::compile(hub, &newest, &built).await?;
    let passed_over = if step.has_errors() { passed_over(&newest, &built).await? } else { Vec::new() };
    if !passed_over.is_empty() {
        for version in passed_over {
            built =
                Step::compile(hub, &*versions.at(project, version).await?, &built).await?.store(hub).await?;
        }
        step = Step::compile(hub, &newest, &built).await?;
    }
    Ok((step.store(hub).await?.version, true))
}

/// The last few unbuilt versions that a request made or replaced, oldest first. One may be the last without errors.
async fn passed_over(newest: &Snapshot, built: &Built) -> Result<Vec<Version>> {
    let query = sqlx::query_scalar(
        "SELECT version FROM (SELECT version FROM changes WHERE project_id = $1 AND version > $2
                              UNION SELECT version - 1 FROM changes WHERE project_id = $1 AND version > $2) AS around
         WHERE version > $2 AND version < $3 ORDER BY version DESC LIMIT $4",
    );
    let query =
        query.bind(&newest.project).bind(built.version).bind(newest.version).bind(VERSIONS_TO_LOOK_BACK);
    Ok(query.fetch_all(&newest.store().read).await?.into_iter().rev().collect())
}

/// What takes the stored build to a later version.
struct Step<'a> {
    snapshot: &'a Snapshot,
    from: Version,
    to: Built,
    has_new_inputs: bool,
    /// One with errors has no part.
    compiles: Vec<(&'a Item, Compile, Option<NewPart>)>,
}

impl<'a> Step<'a> {
    async fn compile(hub: &Hub, snapshot: &'a Snapshot, built: &Built) -> Result<Self> {
        let inputs = &snapshot.inputs().await?;
        let has_new_inputs = !built.is_whole() || built.inputs != inputs.hash;
        let sources = snapshot.catalog.sources().into_iter().map(|(item, _)| item);
        let due: Vec<_> =
            sources.filter(|item| has_new_inputs || snapshot.last_touched(item) > built.version).collect();
        budget::need(snapshot.cost_of_all(due.iter().copied())).await?;
        let (mut compiles, mut gathered) = (Vec::new(), 0);
        for item in due {
            hub.metrics.compiles.inc();
            let outcome = |(compiled, facts): (Compiled, Facts)| {
                let part = Part::new(&compiled).map(NewPart::from);
                (item, Compile { diagnostics: compiled.diagnostics, facts, size: 0 }, part)
            };
            let outcome = match item {
                Item::Script(script) => {
                    let flat = snapshot.flat(&script.document()).await?;
                    let tree = blocking_if(snapshot.cost_of(item) > LIGHT_NEED, || flat.read());
                    inputs.need_for(&tree).await?;
                    blocking(move || {
                        let (mut compiled, facts) = inputs.compile(Source::Blocks(&tree));
                        compiled.add_fixes(&flat);
                        outcome((compiled, facts))
                    })
                }
                _ => snapshot.with_source(item, |source| outcome(inputs.compile(source))).await?,
            };
            gathered += outcome.2.as_ref().map_or(0, NewPart::size);
            budget::gather(gathered).await?;
            compiles.push(outcome);
        }
        let to = Built {
            version: snapshot.version,
            compiler: COMPILER_VERSION.to_string(),
            inputs: inputs.hash.clone(),
        };
        Ok(Self { snapshot, from: built.version, to, has_new_inputs, compiles })
    }

    fn has_errors(&self) -> bool {
        self.compiles.iter().any(|(_, _, part)| part.is_none())
    }

    /// What was saved is compiled even when the storage is full. But a block's definition can make small scripts compile
    /// to any size, so a build that grows by much must fit the grace. That is settled before any of it is stored.
    async fn require_room(&self, hub: &Hub) -> Result<()> {
        let parts =
            self.compiles.iter().filter_map(|(item, _, part)| Some((item, part.as_ref()?.size() as i64)));
        let sizes: HashMap<String, i64> = parts.map(|(item, bytes)| (item.to_string(), bytes)).collect();
        let (project, mut growth) = (&self.snapshot.project, sizes.values().sum::<i64>());
        if growth <= MIB {
            return Ok(());
        }
        let mut connection = hub.store.read.acquire().await?;
        let query = sqlx::query_as(
            "SELECT item, CAST(MAX(chunked + OCTET_LENGTH(content)) AS BIGINT) FROM parts WHERE project_id = $1 GROUP BY item",
        );
        let stored: Vec<(String, i64)> = query.bind(project).fetch_all(&mut *connection).await?;
        growth -=
            stored.iter().filter(|(item, _)| sizes.contains_key(item)).map(|(_, bytes)| bytes).sum::<i64>();
        let usage = Usage::of(&mut connection, project).await?;
        match growth <= MIB || usage.fits(&mut connection, hub.quota, growth, Check::Grace).await? {
            true => Ok(()),
            false => Err(Error::OverLimit(format!(
                "The scripts are saved, but what they compile to cannot be stored. {}",
                usage.explanation()
            ))),
        }
    }

    async fn store(self, hub: &Hub) -> Result<Built> {
        let Snapshot { project, version, catalog, .. } = self.snapshot;
        let manifest = match self.has_new_inputs || self.snapshot.last_arranged() > self.from {
            true => Some(NewPart::from(Manifest::of(self.snapshot).await?.to_part()?)),
            false => None,
        };
        self.require_room(hub).await?;
        let parts = self.compiles.iter().flat_map(|(_, _, part)| part).chain(&manifest);
        let _ahead = chunks::write_ahead(&hub.store, parts.map(|part| &part.json).collect()).await?;
        let begin = async || {
            let mut transaction = hub.begin_behind_others().await?;
            transaction.charges.check = Check::Waived;
            Ok::<_, Error>(transaction)
        };
        let (mut transaction, mut bytes) = (begin().await?, 0);
        for (item, compile, part) in &self.compiles {
            if bytes > BYTES_IN_A_TRANSACTION {
                Built { version: self.from, ..Built::default() }
                    .write(&mut transaction, project, self.from)
                    .await?;
                transaction.commit().await?;
                (transaction, bytes) = (begin().await?, 0);
            }
            bytes += compile.write(&mut transaction, project, item, *version).await?;
            if let Some(part) = part {
                parts::stage(&mut transaction, project, &item.to_string(), part).await?;
                bytes += part.size();
            }
        }
        for row in catalog.removed().filter(|row| row.version > self.from) {
            Compile::remove(&mut transaction, project, &row.item).await?;
        }
        if let Some(manifest) = manifest {
            parts::stage(&mut transaction, project, parts::MANIFEST, &manifest).await?;
        }
        if parts::promote(&mut transaction, project, *version).await? {
            transaction.publish(project, Event::Bundle { channel: LIVE.to_owned() });
        }
        self.to.write(&mut transaction, project, self.from).await?;
        transaction.commit().await?;
        hub.schedule.note_unannounced(project, self.events());
        Ok(self.to)
    }

    fn events(&self) -> Vec<Event> {
        let scripts = self.compiles.iter().filter_map(|(item, ..)| item.script().cloned());
        // Lists that were edited through a socket have not been announced yet.
        let lists = (self.has_new_inputs && self.from != Version::NONE).then_some(Topic::Project);
        let topics = lists.into_iter().chain([Topic::History]).map(|what| Event::Changed { what });
        scripts.map(|script| Event::Compiled { script }).chain(topics).collect()
    }
}

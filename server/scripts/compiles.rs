//! The stored compile of each script. It is current only for its log position, its project's revision
//! and this compiler.

use prose_lang::bundle::Part;
use prose_lang::{COMPILER_VERSION, Diagnostic, Facts, Flat, Script, Source};
use sqlx::{AnyConnection, FromRow};

use super::compiler::Turn;
use crate::app::{App, heavy};
use crate::delivery::{self, Advance, Outcome};
use crate::error::Result;
use crate::ids::{ProjectId, ScriptId, hash};
use crate::live::Event;
use crate::projects::Inputs;
use crate::store::Store;

const SCRIPTS_IN_A_TRANSACTION: usize = 64;

/// A compile without its two big files.
#[derive(FromRow)]
pub struct Summary {
    pub errors: i64,
    pub tree_tag: String,
    /// `None` if the script has never compiled without errors.
    pub prose_tag: Option<String>,
    diagnostics: String,
}

impl Summary {
    pub fn diagnostics(&self) -> Result<Vec<Diagnostic>> {
        Ok(serde_json::from_str(&self.diagnostics)?)
    }
}

#[derive(FromRow)]
struct Outdated {
    id: ScriptId,
    log_position: i64,
    compiled_position: Option<i64>,
}

async fn outdated(store: &Store, project: &ProjectId, script: Option<&ScriptId>) -> Result<Vec<Outdated>> {
    macro_rules! outdated_where {
        ($which:literal) => {
            sqlx::query_as(concat!(
                "SELECT id, log_position, compiled_position FROM (
                    SELECT s.id, c.position AS compiled_position, c.revision, c.compiler, p.revision AS newest,
                           (SELECT MAX(position) FROM script_log WHERE script_id = s.id) AS log_position
                    FROM scripts s JOIN projects p ON p.id = s.project_id LEFT JOIN compiles c ON c.script_id = s.id
                    WHERE s.deleted_at IS NULL AND ", $which, "
                 ) AS state
                 WHERE compiled_position IS NULL OR compiled_position < log_position OR revision < newest OR compiler <> $2"
            ))
        };
    }
    let query = match script {
        Some(script) => outdated_where!("s.id = $1").bind(script),
        None => outdated_where!("s.project_id = $1").bind(project),
    };
    Ok(query.bind(COMPILER_VERSION.to_string()).fetch_all(&store.read).await?)
}

/// Brings the compile of one script, or the whole project with its channel `live`, up to what was committed before
/// the call.
pub async fn refresh(app: &App, project: &ProjectId, script: Option<&ScriptId>) -> Result<()> {
    if outdated(&app.store, project, script).await?.is_empty()
        && (script.is_some() || delivery::is_current(&app.store, project).await?)
    {
        return Ok(());
    }
    let _turn = Turn::take(app, project).await?;
    if script.is_none() {
        return refresh_in_turn(app, project).await;
    }
    let outdated = outdated(&app.store, project, script).await?;
    if !outdated.is_empty() {
        compile_batch(app, project, &Inputs::read(&app.store, project).await?, &outdated, None).await?;
    }
    Ok(())
}

/// Only a pass over the whole project moves `live` on: one script's edit must not go out ahead of an earlier edit to
/// another.
pub async fn refresh_in_turn(app: &App, project: &ProjectId) -> Result<()> {
    loop {
        let mut advance = Advance::start(&app.store, project).await?;
        let outdated = outdated(&app.store, project, None).await?;
        if outdated.is_empty() && !advance.is_needed() {
            return Ok(());
        }
        let inputs = Inputs::read(&app.store, project).await?;
        advance.compile_texts(&app.store, project, &inputs).await?;
        let mut batches = outdated.chunks(SCRIPTS_IN_A_TRANSACTION);
        let last = batches.next_back().unwrap_or_default();
        for batch in batches {
            compile_batch(app, project, &inputs, batch, None).await?;
        }
        if !matches!(compile_batch(app, project, &inputs, last, Some(advance)).await?, Outcome::Overtaken) {
            return Ok(());
        }
    }
}

/// `advance` finishes in the same transaction, which saves a write to disk.
async fn compile_batch(
    app: &App,
    project: &ProjectId,
    inputs: &Inputs,
    batch: &[Outdated],
    advance: Option<Advance>,
) -> Result<Outcome> {
    let mut compiles = Vec::new();
    for script in batch {
        let reading = newest_tree(app, project, script).await?;
        app.metrics.compiles.inc();
        compiles.push(heavy(|| Compile::of(reading, inputs)));
    }
    let mut transaction = app.store.begin().await?;
    let query =
        sqlx::query_scalar("UPDATE projects SET edition = edition + 1 WHERE id = $1 RETURNING edition");
    let edition = query.bind(project).fetch_one(&mut *transaction).await?;
    for (script, compile) in batch.iter().zip(compiles) {
        compile.write(&mut transaction, project, &script.id, edition).await?;
    }
    let outcome = match advance {
        Some(advance) => advance.finish(&mut transaction, project, inputs, edition).await?,
        None => Outcome::Same,
    };
    transaction.commit().await?;
    if matches!(outcome, Outcome::NewBundle) {
        app.connections.publish(project, &Event::Bundle { channel: delivery::LIVE.to_owned() });
    }
    for script in batch {
        app.connections.publish(project, &Event::Compiled { script: script.id.clone() });
    }
    Ok(outcome)
}

/// A script's tree at a position of its log.
struct Reading {
    tree: Script,
    position: i64,
    fixes: Fixes,
}

/// A fix that adds a block needs order keys, which a tree does not have.
enum Fixes {
    FromMaps(Flat),
    /// The maps have not changed since the compile that gave these.
    AsBefore(Vec<Diagnostic>),
}

/// Loads the CRDT only if the stored tree is behind the log.
async fn newest_tree(app: &App, project: &ProjectId, script: &Outdated) -> Result<Reading> {
    if script.compiled_position == Some(script.log_position)
        && let Some(tree) = stored_tree(&app.store, &script.id).await?
    {
        let fixes = Fixes::AsBefore(summary(&app.store, &script.id).await?.diagnostics()?);
        return Ok(Reading { tree, position: script.log_position, fixes });
    }
    room_tree(app, project, &script.id).await
}

async fn room_tree(app: &App, project: &ProjectId, script: &ScriptId) -> Result<Reading> {
    let (flat, position) = app.rooms.open(project, script).await?.committed_state().await?;
    Ok(Reading { tree: heavy(|| flat.read()), position, fixes: Fixes::FromMaps(flat) })
}

/// `None` for a tree that no file may hold, such as one that grew past a limit when its trash came back.
async fn stored_tree(store: &Store, script: &ScriptId) -> Result<Option<Script>> {
    let (_, file) = tree_file(store, script).await?;
    Ok(heavy(|| Script::parse(str::from_utf8(&file).ok()?).ok()))
}

/// The script's tree as it is now.
pub async fn tree(app: &App, project: &ProjectId, script: &ScriptId) -> Result<Script> {
    refresh(app, project, Some(script)).await?;
    match stored_tree(&app.store, script).await? {
        Some(tree) => Ok(tree),
        None => Ok(room_tree(app, project, script).await?.tree),
    }
}

pub async fn current(app: &App, project: &ProjectId, script: &ScriptId) -> Result<Summary> {
    refresh(app, project, Some(script)).await?;
    summary(&app.store, script).await
}

async fn summary(store: &Store, script: &ScriptId) -> Result<Summary> {
    let query =
        sqlx::query_as("SELECT errors, tree_tag, prose_tag, diagnostics FROM compiles WHERE script_id = $1");
    Ok(query.bind(script).fetch_one(&store.read).await?)
}

/// With its tag, which may be newer than that of an earlier `Summary`.
pub async fn tree_file(store: &Store, script: &ScriptId) -> Result<(String, Vec<u8>)> {
    let query = sqlx::query_as("SELECT tree_tag, tree FROM compiles WHERE script_id = $1");
    Ok(query.bind(script).fetch_one(&store.read).await?)
}

/// The last good text, with its tag and the number of errors that the script has now.
pub async fn prose_file(store: &Store, script: &ScriptId) -> Result<(String, Vec<u8>, i64)> {
    let query = sqlx::query_as("SELECT prose_tag, prose, errors FROM compiles WHERE script_id = $1");
    Ok(query.bind(script).fetch_one(&store.read).await?)
}

struct Compile {
    position: i64,
    revision: i64,
    diagnostics: Vec<Diagnostic>,
    facts: Facts,
    /// Each file with its tag.
    tree: (String, String),
    good_prose: Option<(String, String)>,
    part: Option<Part>,
}

impl Compile {
    fn of(Reading { tree, position, fixes }: Reading, inputs: &Inputs) -> Self {
        let tagged = |file: String| (hash(&file), file);
        let (mut compiled, facts) = inputs.compile(Source::Blocks(&tree));
        match fixes {
            Fixes::FromMaps(flat) => compiled.add_fixes(&flat),
            Fixes::AsBefore(earlier) => {
                for hint in
                    compiled.diagnostics.iter_mut().filter(|hint| hint.fix.is_none() && hint.slot.is_none())
                {
                    let same = earlier
                        .iter()
                        .find(|old| (&old.code, &old.uid, None) == (&hint.code, &hint.uid, old.slot));
                    hint.fix = same.and_then(|old| old.fix.clone());
                }
            }
        }
        let part = Part::new(&compiled);
        let good_prose = (!compiled.has_errors()).then(|| tagged(compiled.prose));
        Self {
            position,
            revision: inputs.revision,
            diagnostics: compiled.diagnostics,
            facts,
            tree: tagged(tree.to_json()),
            good_prose,
            part,
        }
    }

    async fn write(
        self,
        connection: &mut AnyConnection,
        project: &ProjectId,
        script: &ScriptId,
        edition: i64,
    ) -> Result<()> {
        if let Some(part) = &self.part {
            delivery::stage(connection, project, script.as_ref(), part).await?;
        }
        let (prose_tag, prose) = self.good_prose.unzip();
        sqlx::query(
            "INSERT INTO compiles
                 (script_id, position, revision, compiler, errors, diagnostics, tree_tag, tree, prose_tag, prose,
                  project_id, edition, facts)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13)
             ON CONFLICT (script_id) DO UPDATE SET
                 position = excluded.position, revision = excluded.revision, compiler = excluded.compiler,
                 errors = excluded.errors, diagnostics = excluded.diagnostics,
                 edition = excluded.edition, facts = excluded.facts,
                 tree_tag = excluded.tree_tag, tree = excluded.tree,
                 prose_tag = COALESCE(excluded.prose_tag, compiles.prose_tag),
                 prose = COALESCE(excluded.prose, compiles.prose)",
        )
        .bind(script)
        .bind(self.position)
        .bind(self.revision)
        .bind(COMPILER_VERSION.to_string())
        .bind(self.diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count() as i64)
        .bind(serde_json::to_string(&self.diagnostics)?)
        .bind(self.tree.0)
        .bind(self.tree.1.into_bytes())
        .bind(prose_tag)
        .bind(prose.map(String::into_bytes))
        .bind(project)
        .bind(edition)
        .bind(serde_json::to_string(&self.facts)?)
        .execute(connection)
        .await?;
        Ok(())
    }
}

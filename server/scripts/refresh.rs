//! Brings a project's stored compiles, and its channel `live`, up to date.

use std::sync::Arc;

use prose_lang::{COMPILER_VERSION, Script};
use sqlx::FromRow;
use tokio::task::spawn_blocking;

use super::compile::{Compile, Reading};
use super::compiles::{self, Summary};
use super::pieces::{self, Advance, Outcome};
use super::turn::CompileLock;
use crate::app::App;
use crate::platform::blocking;
use crate::platform::error::Result;
use crate::platform::ids::{ProjectId, ScriptId};
use crate::platform::store::Store;
use crate::projects::Inputs;
use crate::realtime::{Event, LIVE};

/// Of stored trees. Saving waits while compiles are written to SQLite, so a transaction is kept short.
const BYTES_IN_A_TRANSACTION: usize = 128 * 1024;

#[derive(FromRow)]
struct Outdated {
    id: ScriptId,
    log_position: i64,
    compiled_position: Option<i64>,
}

/// A compile is current only for its log position, its project's revision and this compiler.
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
        && (script.is_some() || pieces::is_current(&app.store, project).await?)
    {
        return Ok(());
    }
    let _turn = CompileLock::take(app, project).await?;
    // Pages answer news of a compile by reading. If that made news at once, a stream of edits would never let them rest.
    app.schedule.ensure(project);
    if script.is_none() {
        return pass(app, project).await;
    }
    let outdated = outdated(&app.store, project, script).await?;
    if !outdated.is_empty() {
        let inputs = Arc::new(Inputs::read(&app.store, project).await?);
        compile_all(app, project, &inputs, outdated, None).await?;
    }
    Ok(())
}

/// Likewise for the whole project, and then tells its pages of every compile that they have not heard of.
pub async fn refresh_in_turn(app: &App, project: &ProjectId) -> Result<()> {
    let outcome = pass(app, project).await;
    for script in app.schedule.take_unannounced(project) {
        app.connections.publish(project, &Event::Compiled { script });
    }
    outcome
}

/// Only a pass over the whole project moves `live` on: one script's edit must not go out ahead of an earlier edit to
/// another.
async fn pass(app: &App, project: &ProjectId) -> Result<()> {
    loop {
        let mut advance = Advance::start(&app.store, project).await?;
        let outdated = outdated(&app.store, project, None).await?;
        if outdated.is_empty() && !advance.is_needed() {
            return Ok(());
        }
        let inputs = Arc::new(Inputs::read(&app.store, project).await?);
        advance.compile_texts(&app.store, project, &inputs).await?;
        if !matches!(compile_all(app, project, &inputs, outdated, Some(advance)).await?, Outcome::Overtaken) {
            return Ok(());
        }
    }
}

async fn compile_all(
    app: &App,
    project: &ProjectId,
    inputs: &Arc<Inputs>,
    outdated: Vec<Outdated>,
    advance: Option<Advance>,
) -> Result<Outcome> {
    let (mut batch, mut bytes) = (Vec::new(), 0);
    for script in outdated {
        if bytes > BYTES_IN_A_TRANSACTION {
            store_batch(app, project, inputs, std::mem::take(&mut batch), None).await?;
            bytes = 0;
        }
        let (reading, inputs) = (read(app, project, &script).await?, inputs.clone());
        app.metrics.compiles.inc();
        let compile =
            spawn_blocking(move || Compile::of(reading, &inputs)).await.map_err(anyhow::Error::from)?;
        bytes += compile.tree.size();
        batch.push((script.id, compile));
    }
    store_batch(app, project, inputs, batch, advance).await
}

/// `advance` finishes in the same transaction, which saves a write to disk.
async fn store_batch(
    app: &App,
    project: &ProjectId,
    inputs: &Inputs,
    batch: Vec<(ScriptId, Compile)>,
    advance: Option<Advance>,
) -> Result<Outcome> {
    let mut transaction = app.store.begin_behind_others().await?;
    let query =
        sqlx::query_scalar("UPDATE projects SET edition = edition + 1 WHERE id = $1 RETURNING edition");
    let edition = query.bind(project).fetch_one(&mut *transaction).await?;
    for (script, compile) in batch {
        if let Some(part) = &compile.part {
            pieces::stage(&mut transaction, project, script.as_ref(), part).await?;
        }
        compiles::write(&mut transaction, project, &script, edition, compile).await?;
        app.schedule.note_unannounced(project, script);
    }
    let outcome = match advance {
        Some(advance) => advance.finish(&mut transaction, project, inputs, edition).await?,
        None => Outcome::Same,
    };
    transaction.commit().await?;
    if matches!(outcome, Outcome::NewBundle) {
        app.connections.publish(project, &Event::Bundle { channel: LIVE.to_owned() });
    }
    Ok(outcome)
}

/// Loads the CRDT only if the stored tree is behind the log.
async fn read(app: &App, project: &ProjectId, script: &Outdated) -> Result<Reading> {
    if script.compiled_position == Some(script.log_position)
        && let Some(tree) = stored_tree(&app.store, &script.id).await?
    {
        let earlier = compiles::summary(&app.store, &script.id).await?.diagnostics()?;
        return Ok(Reading::Unchanged { tree, earlier, position: script.log_position });
    }
    let room = app.rooms.open(project, &script.id).await?;
    let (flat, position) = room.state_from(&app.store, script.log_position).await?;
    Ok(Reading::Maps { flat, position })
}

/// `None` for a tree that no file may hold, such as one that grew past a limit when its trash came back.
async fn stored_tree(store: &Store, script: &ScriptId) -> Result<Option<Script>> {
    Ok(compiles::tree_file(store, script).await?.1.parse("the stored tree").ok())
}

/// The script's tree as it is now.
pub async fn tree(app: &App, project: &ProjectId, script: &ScriptId) -> Result<Script> {
    refresh(app, project, Some(script)).await?;
    if let Some(tree) = stored_tree(&app.store, script).await? {
        return Ok(tree);
    }
    let (flat, _) = app.rooms.open(project, script).await?.committed_state().await?;
    Ok(blocking(move || flat.read()))
}

/// The script's compile as it is now.
pub async fn summary(app: &App, project: &ProjectId, script: &ScriptId) -> Result<Summary> {
    refresh(app, project, Some(script)).await?;
    compiles::summary(&app.store, script).await
}

//! A change to several scripts and files that can be taken back. It is one transaction, so not even a crash leaves half.

use std::collections::HashSet;

use axum::Json;
use axum::extract::State;
use prose_lang::limits::MAX_TEXT_BYTES;
use prose_lang::{Edit, Flat, Value};
use serde::{Deserialize, Serialize};
use sqlx::AnyConnection;
use utoipa::ToSchema;
use utoipa_axum::routes;

use crate::api::Routes;
use crate::app::App;
use crate::platform::error::{Error, Result};
use crate::platform::http::Input;
use crate::platform::ids::{ProjectId, ScriptId, UserId};
use crate::platform::limits::MAX_SCRIPT_BYTES;
use crate::projects::{self, Editor};
use crate::realtime::Event;
use crate::scripts::{self, TextFile};
use crate::sync::{Amendment, Draft, is_value_key};

pub fn routes() -> Routes {
    Routes::new().routes(routes!(take_step))
}

/// Changes that each apply only where the old value is still there.
#[derive(Default, Serialize, Deserialize, ToSchema)]
pub struct Step {
    scripts: Vec<ScriptStep>,
    files: Vec<FileSwap>,
}

#[derive(Serialize, Deserialize, ToSchema)]
struct ScriptStep {
    /// Or the project's id, for its scenes.
    script: ScriptId,
    swaps: Vec<Swap>,
}

#[derive(Serialize, Deserialize, ToSchema)]
struct Swap {
    key: String,
    old: Option<Value>,
    new: Option<Value>,
}

#[derive(Serialize, Deserialize, ToSchema)]
struct FileSwap {
    file: String,
    old_tag: String,
    text: String,
}

#[derive(Serialize, ToSchema)]
pub struct Taken {
    /// Send this to `/steps` to take the step back. The answer to that has the step that redoes it.
    undo: Step,
    /// How many values and files were left alone, because someone had changed them meanwhile.
    skipped: usize,
}

/// Undoes or redoes a rename, skipping whatever someone else has changed since.
#[utoipa::path(post, path = "/projects/{project}/steps", request_body = Step, responses((status = 200, body = Taken)))]
async fn take_step(
    State(app): State<App>,
    editor: Editor,
    Input(step): Input<Step, MAX_SCRIPT_BYTES>,
) -> Result<Json<Taken>> {
    step.take(app, editor).await
}

impl Swap {
    fn of(edit: Edit, flat: &Flat) -> Option<Self> {
        let (key, new) = match edit {
            Edit::SetValue { key, value } => (key, Some(value)),
            Edit::RemoveValue { key } => (key, None),
            _ => return None,
        };
        Some(Self { old: flat.values.get(&key).cloned(), new, key })
    }

    fn fits(&self) -> bool {
        is_value_key(&self.key)
            && self.new.as_ref().and_then(Value::as_text).is_none_or(|text| text.len() <= MAX_TEXT_BYTES)
    }

    fn edit(&self) -> Edit {
        match self.new.clone() {
            Some(value) => Edit::SetValue { key: self.key.clone(), value },
            None => Edit::RemoveValue { key: self.key.clone() },
        }
    }
}

impl Step {
    pub fn edit(&mut self, script: ScriptId, flat: &Flat, edits: Vec<Edit>) {
        let swaps: Vec<_> = edits.into_iter().filter_map(|edit| Swap::of(edit, flat)).collect();
        self.scripts.extend((!swaps.is_empty()).then_some(ScriptStep { script, swaps }));
    }

    pub fn rewrite(&mut self, file: TextFile, text: String) {
        self.files.push(FileSwap { file: file.name, old_tag: file.tag, text });
    }

    fn len(&self) -> usize {
        self.files.len() + self.scripts.iter().map(|script| script.swaps.len()).sum::<usize>()
    }

    pub async fn take(self, app: App, editor: Editor) -> Result<Json<Taken>> {
        let (project, author) = (editor.project, editor.login.user.person.id);
        if let Some(swap) = self.scripts.iter().flat_map(|script| &script.swaps).find(|swap| !swap.fits()) {
            return Err(Error::Invalid(format!("The value for “{}” does not fit a script.", swap.key)));
        }
        let asked = self.len();
        let storing = self.store(app.clone(), project.clone(), author);
        let undo = scripts::change_together(app, project, storing).await?;
        Ok(Json(Taken { skipped: asked - undo.len(), undo }))
    }

    /// Returns the step that takes it back.
    async fn store(self, app: App, project: ProjectId, author: UserId) -> Result<Self> {
        let (scripts, amendments) = swap_values(&app, &project, &author, self.scripts).await?;
        let mut transaction = app.store.begin().await?;
        let files = swap_files(&mut transaction, &project, self.files).await?;
        Amendment::commit(&app, transaction, amendments).await?;
        if !files.is_empty() {
            scripts::list_changed(&app, &project);
        }
        if scripts.iter().any(|step| step.script == project.stage()) {
            app.connections.publish(&project, &Event::Stage);
        }
        Ok(Self { scripts, files })
    }
}

async fn swap_files(
    connection: &mut AnyConnection,
    project: &ProjectId,
    swaps: Vec<FileSwap>,
) -> Result<Vec<FileSwap>> {
    let mut undo = Vec::new();
    if !swaps.is_empty() {
        projects::lock(connection, project).await?;
    }
    for swap in swaps {
        let old = TextFile::find(&mut *connection, project, &swap.file).await?;
        if let Some(old) = old.filter(|old| old.tag == swap.old_tag) {
            let new = TextFile::new(&old.name, &swap.text)?;
            new.write(connection, project).await?;
            undo.push(FileSwap { file: old.name, old_tag: new.tag, text: old.text });
        }
    }
    Ok(undo)
}

async fn swap_values(
    app: &App,
    project: &ProjectId,
    author: &UserId,
    steps: Vec<ScriptStep>,
) -> Result<(Vec<ScriptStep>, Vec<Amendment>)> {
    let mut own: HashSet<_> = scripts::list(&app.store, project).await?.into_iter().map(|it| it.id).collect();
    own.insert(project.stage());
    let (mut undo, mut amendments) = (Vec::new(), Vec::new());
    for ScriptStep { script, mut swaps } in steps {
        if own.remove(&script) {
            amendments.extend(Draft::of(app, project, &script).await?.amend(author, |flat| {
                swaps.retain(|swap| flat.values.get(&swap.key) == swap.old.as_ref());
                swaps.iter().map(Swap::edit).collect()
            })?);
            let swaps =
                swaps.into_iter().map(|Swap { key, old, new }| Swap { key, old: new, new: old }).collect();
            undo.push(ScriptStep { script, swaps });
        }
    }
    Ok((undo, amendments))
}

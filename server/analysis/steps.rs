//! A change to several scripts and files that can be taken back. It is one transaction, so not even a crash leaves half.

use std::collections::HashSet;

use axum::Json;
use axum::extract::State;
use prose_lang::limits::MAX_TEXT_BYTES;
use prose_lang::{Edit, Flat, Value};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::Routes;
use crate::accounts::Editor;
use crate::build::Builds;
use crate::platform::error::{Error, Result};
use crate::platform::http::Input;
use crate::platform::ids::DocumentId;
use crate::platform::limits::MAX_SCRIPT_BYTES;
use crate::projects::texts::TextFile;
use crate::sync::is_value_key;
use crate::versions::{Cause, File, Patch, Versions};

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
    script: DocumentId,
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
    State(builds): State<Builds>,
    editor: Editor,
    Input(step): Input<Step, MAX_SCRIPT_BYTES>,
) -> Result<Json<Taken>> {
    step.take(&builds.versions, &editor).await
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
    pub fn edit(&mut self, script: DocumentId, flat: &Flat, edits: Vec<Edit>) {
        let swaps: Vec<_> = edits.into_iter().filter_map(|edit| Swap::of(edit, flat)).collect();
        self.scripts.extend((!swaps.is_empty()).then_some(ScriptStep { script, swaps }));
    }

    pub fn rewrite(&mut self, file: &File, text: String) {
        self.files.push(FileSwap { file: file.name.clone(), old_tag: file.tag().to_owned(), text });
    }

    fn len(&self) -> usize {
        self.files.len() + self.scripts.iter().map(|script| script.swaps.len()).sum::<usize>()
    }

    pub async fn take(self, versions: &Versions, editor: &Editor) -> Result<Json<Taken>> {
        if let Some(swap) = self.scripts.iter().flat_map(|script| &script.swaps).find(|swap| !swap.fits()) {
            return Err(Error::Invalid(format!("The value for “{}” does not fit a script.", swap.key)));
        }
        let (asked, mut change) = (self.len(), versions.begin(editor).await?);
        let scripts = swap_values(&mut change, self.scripts).await?;
        let undo = Self { scripts, files: swap_files(&mut change, self.files).await? };
        change.commit_as(Cause::Rename, None).await?;
        Ok(Json(Taken { skipped: asked - undo.len(), undo }))
    }
}

/// Gives the swaps that take it back.
async fn swap_files(patch: &mut Patch, swaps: Vec<FileSwap>) -> Result<Vec<FileSwap>> {
    let (base, mut undo) = (patch.base.clone(), Vec::new());
    for swap in swaps {
        if let Some((_, old)) =
            base.catalog.find_text(&swap.file).filter(|(_, old)| old.tag() == swap.old_tag)
        {
            let new = TextFile::new(&old.name, &swap.text)?;
            let new_tag = patch.put_text(&new.name, new.text);
            undo.push(FileSwap { file: new.name, old_tag: new_tag, text: base.text(old).await? });
        }
    }
    Ok(undo)
}

/// Gives the steps that take it back.
async fn swap_values(patch: &mut Patch, steps: Vec<ScriptStep>) -> Result<Vec<ScriptStep>> {
    let scripts = patch.base.catalog.scripts().into_iter().map(|(script, _)| script.document());
    let mut own: HashSet<_> = scripts.chain([patch.base.project.document()]).collect();
    let mut undo = Vec::new();
    for ScriptStep { script, mut swaps } in
        steps.into_iter().filter(|step| own.remove(&step.script)).collect::<Vec<_>>()
    {
        let plan = |flat: &Flat| {
            swaps.retain(|swap| flat.values.get(&swap.key) == swap.old.as_ref());
            Ok(swaps.iter().map(Swap::edit).collect())
        };
        patch.edit(&script, plan).await?;
        let swaps =
            swaps.into_iter().map(|Swap { key, old, new }| Swap { key, old: new, new: old }).collect();
        undo.push(ScriptStep { script, swaps });
    }
    Ok(undo)
}

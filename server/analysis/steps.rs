//! A change to several scripts and files that can be taken back. It is one transaction, so not even a crash leaves half.

use std::collections::{BTreeSet, HashMap, HashSet};

use axum::Json;
use axum::extract::State;
use prose_lang::limits::MAX_TEXT_BYTES;
use prose_lang::{Edit, Flat, Replayed, Value, replay_rename};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::Routes;
use crate::accounts::Editor;
use crate::build::{Build, Builds};
use crate::platform::blocking;
use crate::platform::error::{Error, Result};
use crate::platform::http::Input;
use crate::platform::ids::DocumentId;
use crate::platform::limits::MAX_SCRIPT_BYTES;
use crate::projects::texts::TextFile;
use crate::sync::is_value_key;
use crate::versions::{Cause, File, Item, Patch, Versions};

pub fn routes() -> Routes {
    Routes::new().routes(routes!(take_step))
}

/// Changes that each apply only where the old value is still there.
#[derive(Default, Serialize, Deserialize, ToSchema)]
pub struct Step {
    scripts: Vec<ScriptStep>,
    files: Vec<FileSwap>,
    /// What the changes amount to. With it, the name is also found in code and whiteboards that were edited since.
    name: Option<NameChange>,
}

#[derive(Clone, Serialize, Deserialize, ToSchema)]
pub struct NameChange {
    /// Such as `key`, `message` or `page`.
    pub kind: String,
    pub from: String,
    pub to: String,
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
    old_text: Option<String>,
    text: String,
}

#[derive(Default, Serialize, ToSchema)]
pub struct Taken {
    /// Send this to `/steps` to take the step back. The answer to that has the step that redoes it.
    undo: Step,
    /// How many values and files were left alone, because someone had changed them meanwhile.
    skipped: usize,
    /// Where something was renamed. If nowhere, the project is as it was.
    changed: Places,
    /// Where a use had been changed or deleted meanwhile.
    left: Places,
    /// Where the name is still used, by what the step did not cover.
    pub(super) remaining: Places,
    /// Where the name that the step gives was in use before.
    joined: Places,
}

#[derive(Default, Serialize, ToSchema)]
pub struct Places {
    /// The names of scripts and hand-written files.
    pub scripts: BTreeSet<String>,
    /// Whether the whiteboards that objects start with are among them.
    whiteboards: bool,
}

/// Undoes or redoes a rename, in the uses that it changed and that still have the name. The answer says where.
#[utoipa::path(post, path = "/projects/{project}/steps", request_body = Step, responses((status = 200, body = Taken)))]
async fn take_step(
    State(builds): State<Builds>,
    editor: Editor,
    Input(step): Input<Step, MAX_SCRIPT_BYTES>,
) -> Result<Json<Taken>> {
    let Some(NameChange { kind, from, to }) = step.name.clone() else {
        return Ok(Json(step.take(&builds.versions, &editor).await?));
    };
    let mut joined = Places::using(&*builds.of(&editor).await?, &kind, &to).await?;
    let taken = step.take(&builds.versions, &editor).await?;
    // Other objects may have pages of their own with the same name.
    joined.scripts.retain(|script| kind != "page" || taken.changed.scripts.contains(script));
    let remaining = Places::using(&*builds.current(&editor.project).await?, &kind, &from).await?;
    Ok(Json(Taken { joined, remaining, ..taken }))
}

impl Places {
    pub async fn using(build: &Build, kind: &str, name: &str) -> Result<Self> {
        let sources = build.snapshot.catalog.sources().into_iter();
        let users = sources.filter(|(item, _)| build.compiles[*item].facts.mentions(kind, name));
        let scripts = users.map(|(_, file)| file.name.clone()).collect();
        let whiteboards = kind == "key" && build.snapshot.document().await?.layout.keys().contains(name);
        Ok(Self { scripts, whiteboards })
    }

    pub fn is_empty(&self) -> bool {
        self.scripts.is_empty() && !self.whiteboards
    }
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

    fn reversed(self) -> Self {
        Self { key: self.key, old: self.new, new: self.old }
    }

    /// What is left to do of this swap, and whether that is all of it.
    fn in_script(self, flat: &Flat, name: Option<&NameChange>) -> Option<(Self, bool)> {
        let now = flat.values.get(&self.key);
        if now == self.old.as_ref() {
            return Some((self, true));
        }
        let (old, new, now) = (self.old.as_ref()?.as_text()?, self.new.as_ref()?.as_text()?, now?.as_text()?);
        // A value that is more than the name is code.
        name.filter(|name| name.from != old)?;
        let Replayed { text, is_complete } = replay_rename(old, new, now);
        let swap = Self { key: self.key, old: Some(now.into()), new: Some(text.into()) };
        (swap.old != swap.new && swap.fits()).then_some((swap, is_complete))
    }
}

impl Step {
    pub fn renaming(name: NameChange) -> Self {
        Self { name: Some(name), ..Self::default() }
    }

    pub fn edit(&mut self, script: DocumentId, flat: &Flat, edits: Vec<Edit>) {
        let swaps: Vec<_> = edits.into_iter().filter_map(|edit| Swap::of(edit, flat)).collect();
        self.scripts.extend((!swaps.is_empty()).then_some(ScriptStep { script, swaps }));
    }

    pub fn rewrite(&mut self, file: &File, old_text: String, text: String) {
        let (file, old_tag) = (file.name.clone(), file.tag().to_owned());
        self.files.push(FileSwap { file, old_tag, old_text: Some(old_text), text });
    }

    fn len(&self) -> usize {
        self.files.len() + self.scripts.iter().map(|script| script.swaps.len()).sum::<usize>()
    }

    pub async fn take(self, versions: &Versions, editor: &Editor) -> Result<Taken> {
        if let Some(swap) = self.scripts.iter().flat_map(|script| &script.swaps).find(|swap| !swap.fits()) {
            return Err(Error::Invalid(format!("The value for “{}” does not fit a script.", swap.key)));
        }
        let (asked, mut change) = (self.len(), versions.begin(editor).await?);
        let (mut taken, mut seen) = (Taken::default(), HashSet::new());
        for step in self.scripts {
            if !seen.insert(step.script.clone()) {
                continue;
            }
            match step.script == change.base.project.document() {
                true => taken.swap_whiteboards(&mut change, step, self.name.as_ref()).await?,
                false => taken.swap_values(&mut change, step, self.name.as_ref()).await?,
            }
        }
        for swap in self.files {
            taken.swap_file(&mut change, swap).await?;
        }
        match taken.changed.is_empty() {
            true => taken.undo = Self::default(),
            false => drop(change.commit_as(Cause::Rename, None).await?),
        }
        taken.undo.name =
            self.name.map(|NameChange { kind, from, to }| NameChange { kind, from: to, to: from });
        Ok(Taken { skipped: asked - taken.undo.len(), ..taken })
    }
}

impl Taken {
    fn note(&mut self, name: &str, is_changed: bool, is_complete: bool) {
        self.changed.scripts.extend(is_changed.then(|| name.to_owned()));
        self.left.scripts.extend((!is_complete).then(|| name.to_owned()));
    }

    fn record(&mut self, script: DocumentId, done: Vec<Swap>) {
        self.undo.scripts.push(ScriptStep { script, swaps: done.into_iter().map(Swap::reversed).collect() });
    }

    async fn swap_file(&mut self, patch: &mut Patch, swap: FileSwap) -> Result<()> {
        let base = patch.base.clone();
        let Some(file) = base.text_once_called(&swap.file).await? else {
            self.note(&swap.file, false, false);
            return Ok(());
        };
        let now = base.text(file).await?;
        let Replayed { text, is_complete } = match swap.old_text {
            _ if file.tag() == swap.old_tag => Replayed { text: swap.text, is_complete: true },
            Some(old) => blocking(|| replay_rename(&old, &swap.text, &now)),
            None => Replayed { text: now.clone(), is_complete: false },
        };
        self.note(&file.name, text != now, is_complete);
        if text != now {
            let TextFile { name, text } = TextFile::new(&file.name, &text)?;
            let old_tag = patch.put_text(&name, text.clone());
            self.undo.files.push(FileSwap { file: name, old_tag, old_text: Some(text), text: now });
        }
        Ok(())
    }

    async fn swap_values(
        &mut self,
        patch: &mut Patch,
        step: ScriptStep,
        name: Option<&NameChange>,
    ) -> Result<()> {
        let (base, item) = (patch.base.clone(), Item::Script(step.script.as_ref().into()));
        let (Some(script), Some(row)) = (item.script(), base.catalog.row(&item)) else { return Ok(()) };
        if base.catalog.is_removed(&item) {
            self.note(&row.file.name, false, false);
            return Ok(());
        }
        let (tree, mut done) = (base.tree(script).await?, Vec::new());
        let plan = |flat: &Flat| {
            let mut standing = HashSet::new();
            tree.walk(|node| standing.extend(node.uid()));
            let (mut is_changed, mut is_complete) = (false, true);
            for swap in step.swaps {
                // What was deleted follows too, so that it fits if it comes back, but nobody can see that.
                let stands = swap.key.split('|').next().is_some_and(|uid| standing.contains(uid));
                let possible = swap.in_script(flat, name);
                is_changed |= stands && possible.is_some();
                is_complete &= stands && matches!(possible, Some((_, true)));
                done.extend(possible.map(|(swap, _)| swap));
            }
            self.note(&row.file.name, is_changed, is_complete);
            Ok(done.iter().map(Swap::edit).collect())
        };
        patch.edit(&step.script, plan).await?;
        self.record(step.script, done);
        Ok(())
    }

    /// A key is renamed by removing one value and adding another. Both happen or neither, with the value as it is now.
    async fn swap_whiteboards(
        &mut self,
        patch: &mut Patch,
        step: ScriptStep,
        name: Option<&NameChange>,
    ) -> Result<()> {
        let keys: HashSet<_> = step.swaps.iter().map(|swap| swap.key.as_str()).collect();
        let moved_to = |key: &str| {
            let NameChange { from, to, .. } = name?;
            let owner = key.strip_suffix(&format!("|wb:{from}"))?;
            keys.get(format!("{owner}|wb:{to}").as_str()).copied()
        };
        let moves: HashMap<_, _> = keys.iter().filter_map(|key| Some((moved_to(key)?, *key))).collect();
        let mut done = Vec::new();
        let plan = |flat: &Flat| {
            for Swap { key, old, new } in &step.swaps {
                let (now, swap) =
                    (flat.values.get(key), |key: &str, old, new| Swap { key: key.into(), old, new });
                match moves.get(key.as_str()) {
                    Some(source) => {
                        if let (Some(value), None) = (flat.values.get(*source), now) {
                            done.extend([
                                swap(source, Some(value.clone()), None),
                                swap(key, None, Some(value.clone())),
                            ]);
                        }
                    }
                    None if moved_to(key).is_none() && now == old.as_ref() => {
                        done.push(swap(key, old.clone(), new.clone()));
                    }
                    None => {}
                }
            }
            Ok(done.iter().map(Swap::edit).collect())
        };
        patch.edit(&step.script, plan).await?;
        (self.changed.whiteboards, self.left.whiteboards) = (!done.is_empty(), done.len() < step.swaps.len());
        self.record(step.script, done);
        Ok(())
    }
}

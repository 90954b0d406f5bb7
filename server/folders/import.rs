//! Carries a folder's changes into a stored project. They are one transaction, so not even a crash leaves half.

use std::collections::HashSet;

use prose_lang::{Files, Project, script_name};

use super::plan::{Plan, too_large};
use super::read::{LeftOut, Stored, basis};
use super::{Action, Base, Difference, Direction, Overwrite, merge};
use crate::app::App;
use crate::platform::blocking;
use crate::platform::error::{Error, Result};
use crate::projects::{self, Editor, Role, earlier};
use crate::realtime::{Change, Close, Event};
use crate::scripts;
use crate::settings::{self, earlier_layout, layout};
use crate::sync::{Amendment, Draft};

/// An import starts again when someone changes the project under it.
const ATTEMPTS: usize = 5;

pub struct Import {
    pub app: App,
    pub editor: Editor,
    pub folder: Project,
    /// What the folder was read without, and so leaves as it is. Never the uploads.
    pub left_out: LeftOut,
    pub base: Option<Base>,
    pub overwrite: Overwrite,
    pub is_preview: bool,
}

impl Import {
    /// The caller holds the project's turn.
    pub async fn run(self) -> Result<Vec<Difference>> {
        for _ in 0..ATTEMPTS {
            let stored = Stored::read_in_turn(&self.app, &self.editor.project, self.left_out).await?;
            let mut merged = blocking(|| {
                merge(Direction::Push, &self.folder, &stored.project, self.base.clone(), self.overwrite)
            })?;
            if merged.differences.is_empty() {
                return Ok(merged.differences);
            }
            if merged.project.name != stored.project.name && self.editor.role < Role::Owner {
                return Err(Error::Forbidden(
                    "Only an owner can change the name in project.json.".to_owned(),
                ));
            }
            // A scene's file can win a conflict in which its entry has no part.
            layout::enlist(&mut merged.project, &self.folder.data);
            let author = &self.editor.login.user.person.id;
            let plan = blocking(|| Plan::new(stored, merged.project, &merged.differences, Some(author)))?;
            if self.is_preview || self.write(&plan, &merged.differences).await? {
                return Ok(merged.differences);
            }
        }
        Err(Error::Conflict("People are changing these scripts right now. Try again in a moment.".to_owned()))
    }

    /// The edits to existing scripts, unless one that the plan edits or removes is no longer as it found it.
    async fn amend_scripts(&self, plan: &Plan) -> Result<Option<Vec<Amendment>>> {
        let edited = plan.edited().map(|(script, old, new)| (script, old, Some(new)));
        let touched: Vec<_> = edited.chain(plan.removed().map(|(script, old)| (script, old, None))).collect();
        let mut amendments = Vec::new();
        for (script, old, new) in touched {
            let draft = Draft::of(&self.app, &self.editor.project, script).await?;
            if blocking(|| draft.flat.read() != *old) {
                return Ok(None);
            }
            if let Some(new) = new {
                let author = &self.editor.login.user.person.id;
                let amendment = draft.amend(author, |flat| flat.edits_to(&new.script, rand::random()));
                amendments.extend(amendment.map_err(too_large(&new.name))?);
            }
        }
        Ok(Some(amendments))
    }

    /// Writes nothing, and says so, if the project is no longer as the plan found it.
    async fn write(&self, plan: &Plan, differences: &[Difference]) -> Result<bool> {
        let (app, project) = (&self.app, &self.editor.project);
        let Some(mut amendments) = self.amend_scripts(plan).await? else { return Ok(false) };
        let stage = Draft::of(app, project, &project.stage()).await?;
        // What a deleted scene or prefab has left in the document must not show in a new one with its id.
        let buried = blocking(|| {
            layout::unlisted(stage.flat.layout().listed_in(&plan.new.data), &plan.old.project.data)
        });
        let replaced = blocking(|| replaced_files(&plan.old.project, &plan.new, differences))?;

        let mut transaction = app.store.begin().await?;
        projects::lock(&mut transaction, project).await?;
        let (revision, layout) = plan.old.basis;
        if basis(&mut *transaction, project).await? != (revision, layout + 1) {
            return Ok(false);
        }
        let scenes = plan.write(&mut transaction, project).await?;
        if let Some(name) = plan.new.name.as_deref().filter(|_| plan.new.name != plan.old.project.name) {
            settings::rename(&mut *transaction, project, name).await?;
        }
        // Only what differs is written, so whatever else people have done to the scenes meanwhile stays.
        let mut old_scenes = layout::by_id(&plan.old.project.layout, &plan.old.ids);
        old_scenes.scenes.extend(buried.scenes);
        old_scenes.prefabs.extend(buried.prefabs);
        let changes_scenes = old_scenes != scenes;
        if changes_scenes {
            let author = &self.editor.login.user.person.id;
            amendments.extend(stage.amend(author, |flat| flat.layout_edits(&old_scenes, &scenes))?);
        }
        earlier::keep(&mut transaction, project, replaced).await?;
        Amendment::commit(app, transaction, amendments).await?;

        for (script, _) in plan.removed() {
            app.connections
                .close_all(|connection| connection.script.as_ref() == Some(script), Close::Deleted);
        }
        if plan.changes_blocks() {
            app.connections.changed(project, Change::Registry);
        }
        if changes_scenes {
            app.connections.publish(project, &Event::Stage);
        }
        scripts::list_changed(app, project);
        Ok(true)
    }
}

/// The files whose content the differences take away. Block scripts are left out, since they have a history.
fn replaced_files(old: &Project, new: &Project, differences: &[Difference]) -> Result<Files> {
    let replaced = differences.iter().filter(|it| matches!(it.action, Action::Changed | Action::Removed));
    let keys: HashSet<_> = replaced.map(|difference| script_name::key(&difference.item)).collect();
    let mut files = super::files(&Project { layout: Default::default(), ..old.with_empty_scripts() })?;
    files.retain(|path, _| !path.starts_with("scripts/") && keys.contains(&script_name::key(path)));
    files.extend(earlier_layout::replaced(&old.layout, &old.data, &new.layout)?);
    Ok(files)
}

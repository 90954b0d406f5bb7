//! The facts of all a project's scripts, kept in memory and brought up to date one script at a time.

use std::collections::HashMap;
use std::sync::Arc;

use prose_lang::{Diagnostic, Facts, Index};
use quick_cache::sync::Cache;
use serde::Serialize;
use tokio::sync::{Mutex, OwnedMappedMutexGuard, OwnedMutexGuard};
use utoipa::ToSchema;

use crate::app::App;
use crate::platform::error::Result;
use crate::platform::ids::{ProjectId, ScriptId};
use crate::platform::store::Store;
use crate::platform::{blocking, blocking_if};
use crate::projects::Inputs;
use crate::scripts::{self, TextFile};
use crate::settings::layout;

/// Going through the facts of this many is light work.
pub const FEW_SCRIPTS: usize = 8;
const PROJECTS_KEPT: usize = 512;

pub struct ProjectIndexes(Cache<ProjectId, Arc<Mutex<Option<ProjectIndex>>>>);

impl Default for ProjectIndexes {
    fn default() -> Self {
        Self(Cache::new(PROJECTS_KEPT))
    }
}

pub struct ProjectIndex {
    /// The project's revision and layout. When either changes, the survey starts afresh.
    basis: (i64, i64),
    /// The newest compile that it has taken in.
    edition: i64,
    /// The keys that the scenes give their objects, and the position of the scenes' log.
    given: (Facts, i64),
    pub inputs: Inputs,
    pub index: Index,
    /// The block scripts in their order, then the hand-written files.
    pub subjects: Vec<Subject>,
    positions: HashMap<ScriptId, usize>,
}

/// A block script or a hand-written file.
#[derive(Clone, Serialize, ToSchema)]
#[schema(as = ScriptOrFile)]
pub struct Origin {
    /// `null` for a hand-written file.
    #[schema(required)]
    pub script: Option<ScriptId>,
    /// A hand-written file's has its extension.
    pub name: String,
}

pub struct Subject {
    pub origin: Origin,
    pub facts: Facts,
    pub diagnostics: Vec<Diagnostic>,
}

impl ProjectIndex {
    /// Up to date for `script`, or with `None` for all scripts. The others follow with their compile on save.
    pub async fn of(
        app: &App,
        project: &ProjectId,
        script: Option<&ScriptId>,
    ) -> Result<OwnedMappedMutexGuard<Option<Self>, Self>> {
        let Ok(slot) =
            app.surveys.0.get_or_insert_with(project, || Ok::<_, std::convert::Infallible>(Arc::default()));
        let mut slot = slot.lock_owned().await;
        let query = sqlx::query_as("SELECT revision, layout FROM projects WHERE id = $1");
        let basis = query.bind(project).fetch_one(&app.store.read).await?;
        let kept = slot.take().filter(|survey| survey.basis == basis);
        let script =
            script.filter(|script| kept.as_ref().is_some_and(|kept| kept.positions.contains_key(*script)));
        scripts::refresh(app, project, script).await?;
        let mut survey = match kept {
            Some(survey) => survey,
            None => Self::start(&app.store, project, basis).await?,
        };
        survey.catch_up(&app.store, project).await?;
        survey.follow_scenes(app, project).await?;
        Ok(OwnedMutexGuard::map(slot, |slot| slot.insert(survey)))
    }

    async fn start(store: &Store, project: &ProjectId, basis: (i64, i64)) -> Result<Self> {
        let inputs = Inputs::read(store, project).await?;
        let (mut subjects, mut positions, mut index) = (Vec::new(), HashMap::new(), Index::default());
        for script in scripts::list(store, project).await? {
            positions.insert(script.id.clone(), subjects.len());
            let origin = Origin { script: Some(script.id), name: script.name };
            subjects.push(Subject { origin, facts: Facts::default(), diagnostics: Vec::new() });
        }
        for file in TextFile::all(&store.read, project).await? {
            let (compiled, facts) = blocking(|| inputs.compile(file.source()));
            index.add(&facts);
            let origin = Origin { script: None, name: file.name };
            subjects.push(Subject { origin, facts, diagnostics: compiled.diagnostics });
        }
        Ok(Self { basis, edition: 0, given: Default::default(), inputs, index, subjects, positions })
    }

    async fn catch_up(&mut self, store: &Store, project: &ProjectId) -> Result<()> {
        let query = sqlx::query_as(
            "SELECT script_id, edition, facts, diagnostics FROM compiles WHERE project_id = $1 AND edition > $2",
        );
        let rows = query.bind(project).bind(self.edition).fetch_all(&store.read).await?;
        blocking_if(rows.len() > FEW_SCRIPTS, || self.take_in(rows))
    }

    fn take_in(&mut self, rows: Vec<(ScriptId, i64, String, String)>) -> Result<()> {
        for (script, edition, facts, diagnostics) in rows {
            self.edition = self.edition.max(edition);
            if let Some(&position) = self.positions.get(&script) {
                let subject = &mut self.subjects[position];
                self.index.remove(&subject.facts);
                (subject.facts, subject.diagnostics) =
                    (serde_json::from_str(&facts)?, serde_json::from_str(&diagnostics)?);
                self.index.add(&subject.facts);
            }
        }
        Ok(())
    }

    async fn follow_scenes(&mut self, app: &App, project: &ProjectId) -> Result<()> {
        let position = layout::position(&app.store, project).await?;
        if position != self.given.1 {
            let given = Facts::given("key", layout::read(app, project, &self.inputs.data).await?.keys());
            self.index.remove(&self.given.0);
            self.index.add(&given);
            self.given = (given, position);
        }
        Ok(())
    }

    pub fn subject(&self, script: &ScriptId) -> Option<&Subject> {
        self.positions.get(script).map(|&position| &self.subjects[position])
    }

    /// Errors first.
    pub fn problems(&self, subject: &Subject) -> Vec<Diagnostic> {
        let across = self.index.problems(&subject.facts, &self.inputs.registry, self.inputs.host.as_ref());
        subject
            .diagnostics
            .iter()
            .cloned()
            .chain(across.into_iter().filter(|problem| !problem.is_error()))
            .collect()
    }
}

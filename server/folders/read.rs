//! Reads a stored project as one value.

use std::collections::HashMap;

use anyhow::Context;
use prose_lang::{BlockScript, Project, Script, Written, script_name};
use sqlx::AnyExecutor;

use crate::app::App;
use crate::platform::blocking;
use crate::platform::error::Result;
use crate::platform::ids::{ProjectId, ScriptId};
use crate::platform::store::Store;
use crate::play::uploads;
use crate::projects::{parse_host, registry};
use crate::scripts::{self, TextFile};
use crate::settings::layout;

#[derive(Default)]
pub struct Stored {
    pub project: Project,
    /// By the keys of the scripts' names.
    pub ids: HashMap<String, ScriptId>,
    /// The project's revision and layout.
    pub basis: (i64, i64),
}

/// Either of these can be most of a project.
#[derive(Clone, Copy, PartialEq)]
pub enum LeftOut {
    Nothing,
    Uploads,
    /// The block scripts then have only their names.
    Trees,
}

/// The whole project, with every edit that was saved before the call.
pub async fn read(app: &App, project: &ProjectId) -> Result<Project> {
    read_without(app, project, LeftOut::Nothing).await
}

pub async fn read_without(app: &App, project: &ProjectId, left_out: LeftOut) -> Result<Project> {
    let _turn = scripts::CompileLock::take(app, project).await?;
    Ok(Stored::read_in_turn(app, project, left_out).await?.project)
}

pub async fn basis(database: impl AnyExecutor<'_>, project: &ProjectId) -> Result<(i64, i64)> {
    let query = sqlx::query_as("SELECT revision, layout FROM projects WHERE id = $1");
    Ok(query.bind(project).fetch_one(database).await?)
}

impl Stored {
    pub async fn read_in_turn(app: &App, id: &ProjectId, left_out: LeftOut) -> Result<Self> {
        loop {
            let before = basis(&app.store.read, id).await?;
            scripts::refresh_in_turn(app, id).await?;
            let mut project = read_settings(&app.store, id).await?;
            if left_out != LeftOut::Uploads {
                project.uploads = uploads::all(&app.store, id).await?;
            }
            project.layout = layout::read_by_name(app, id, &project.data).await?;
            let (ids, scripts): (Vec<_>, Vec<_>) = if left_out == LeftOut::Trees {
                let empty = |name| BlockScript { name, script: Script::default(), prose: None };
                scripts::list(&app.store, id).await?.into_iter().map(|it| (it.id, empty(it.name))).unzip()
            } else {
                read_scripts(&app.store, id).await?.into_iter().unzip()
            };
            if basis(&app.store.read, id).await? == before {
                let ids = scripts.iter().map(|script| script_name::key(&script.name)).zip(ids).collect();
                project.scripts = scripts;
                return Ok(Self { project, ids, basis: before });
            }
        }
    }
}

async fn read_settings(store: &Store, project: &ProjectId) -> Result<Project> {
    let query = sqlx::query_as("SELECT name, data, host FROM projects WHERE id = $1");
    let (name, data, host): (String, String, Option<String>) =
        query.bind(project).fetch_one(&store.read).await?;
    let mut categories = Vec::new();
    for file in registry::files(&store.read, project).await? {
        let text = registry::source(&store.read, &file.hash).await?;
        categories.push(Written { text, value: registry::parsed(store, &file).await? });
    }
    let texts = TextFile::all(&store.read, project).await?;
    Ok(Project {
        name: Some(name),
        data: serde_json::from_str(&data)?,
        categories,
        texts: texts.into_iter().map(|file| (file.name, file.text)).collect(),
        host: host.map(|text| parse_host(&text).map(|value| Written { text, value })).transpose()?,
        ..Project::default()
    })
}

async fn read_scripts(store: &Store, project: &ProjectId) -> Result<Vec<(ScriptId, BlockScript)>> {
    let query = sqlx::query_as(
        "SELECT s.id, s.name, c.tree, c.prose FROM scripts s JOIN compiles c ON c.script_id = s.id
         WHERE s.project_id = $1 AND s.deleted_at IS NULL ORDER BY s.position, s.id",
    );
    let rows = query.bind(project).fetch_all(&store.read).await?;
    let text = |bytes| String::from_utf8(bytes).context("a stored compile is not text");
    let parse = |(id, name, tree, prose): (ScriptId, String, scripts::StoredTree, Option<Vec<u8>>)| {
        let script = tree.parse(&format!("scripts/{name}.json"))?;
        Ok((id, BlockScript { name, script, prose: prose.map(text).transpose()? }))
    };
    blocking(|| rows.into_iter().map(parse).collect())
}

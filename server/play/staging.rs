//! Reads what a game is made from out of the store.

use std::sync::Arc;

use prose_lang::ProjectData;
use prose_stage::{Plan, Program};
use serde::Serialize;
use utoipa::ToSchema;

use super::uploads;
use super::uploads::UploadEntry;
use crate::app::App;
use crate::platform::blocking;
use crate::platform::error::Result;
use crate::platform::ids::ProjectId;
use crate::platform::store::Store;
use crate::scripts::{self, pieces};
use crate::settings::layout;

#[derive(Clone)]
pub struct Staging {
    /// A block script's key is its id, and a hand-written one's its file name.
    pub plan: Arc<Plan>,
    pub broken: Vec<BrokenScript>,
    pub uploads: Vec<UploadEntry>,
    basis: Basis,
}

/// A script that has errors now.
#[derive(Clone, PartialEq, Serialize, ToSchema)]
pub struct BrokenScript {
    key: String,
    name: String,
    /// Whether it runs its last good version. One that has never compiled does nothing.
    runs: bool,
}

/// The project's revision, layout and edition, and the position of its scenes.
type Basis = ((i64, i64, i64), i64);

async fn basis(store: &Store, project: &ProjectId) -> Result<Basis> {
    let query = sqlx::query_as("SELECT revision, layout, edition FROM projects WHERE id = $1");
    Ok((query.bind(project).fetch_one(&store.read).await?, layout::position(store, project).await?))
}

pub async fn data(store: &Store, project: &ProjectId) -> Result<ProjectData> {
    let query = sqlx::query_scalar("SELECT data FROM projects WHERE id = $1");
    let data: String = query.bind(project).fetch_one(&store.read).await?;
    Ok(serde_json::from_str(&data)?)
}

impl Staging {
    /// With every edit that was saved before the call.
    pub async fn read(app: &App, project: &ProjectId) -> Result<Self> {
        scripts::refresh(app, project, None).await?;
        Self::compiled_so_far(app, project, basis(&app.store, project).await?).await
    }

    /// `None` if nothing has changed. It leaves compiling to the compiler, which keeps its own pace.
    pub async fn renewed(&self, app: &App, project: &ProjectId) -> Result<Option<Self>> {
        let basis = basis(&app.store, project).await?;
        Ok(if basis == self.basis { None } else { Some(Self::compiled_so_far(app, project, basis).await?) })
    }

    async fn compiled_so_far(app: &App, project: &ProjectId, basis: Basis) -> Result<Self> {
        let store = &app.store;
        let mut pieces = pieces::last_good(store, project).await?;
        let blocks = scripts::list(store, project).await?.into_iter();
        let blocks =
            blocks.map(|it| (pieces.remove(&it.id.to_string()), it.id.to_string(), it.name, it.errors > 0));
        let mut sources: Vec<_> = blocks.collect();
        let query = sqlx::query_as("SELECT name, is_broken FROM text_files WHERE project_id = $1");
        let mut texts: Vec<(String, i64)> = query.bind(project).fetch_all(&store.read).await?;
        texts.sort();
        let texts = texts.into_iter();
        sources.extend(texts.map(|(name, broken)| {
            (pieces.remove(&pieces::text_key(&name)), name.clone(), name, broken == 1)
        }));

        let (mut programs, mut broken) = (Vec::new(), Vec::new());
        for (piece, key, name, is_broken) in sources {
            broken.extend(is_broken.then(|| BrokenScript {
                key: key.clone(),
                name: name.clone(),
                runs: piece.is_some(),
            }));
            let piece = piece.map(|json| blocking(|| serde_json::from_slice(&json))).transpose()?;
            programs.extend(piece.and_then(|piece| Program::bundled(key, name, piece)));
        }
        let data = data(store, project).await?;
        let plan = Plan { layout: layout::read(app, project, &data).await?, data, programs };
        Ok(Self { plan: Arc::new(plan), broken, uploads: uploads::list(store, project).await?, basis })
    }
}

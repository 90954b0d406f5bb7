//! Compares two releases. A bundle holds only text, so each release also knows where its block trees stand.

use std::collections::BTreeMap;

use anyhow::Context;
use axum::Json;
use axum::extract::State;
use prose_lang::flat::{Diff, Fate};
use prose_lang::{Bundle, Flat, ProjectData, Script, decompile};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::versions;
use crate::accounts::Viewer;
use crate::delivery;
use crate::platform::blocking;
use crate::platform::error::{Error, Result};
use crate::platform::http::Query;
use crate::platform::ids::{DocumentId, ProjectId};
use crate::platform::store::Store;
use crate::projects::Routes;
use crate::sync::log::Stored;
use crate::versions::{Snapshot, Versions};

pub fn routes() -> Routes {
    Routes::new().routes(routes!(compare_releases)).routes(routes!(compare_released_script))
}

struct Contents {
    data: ProjectData,
    /// The keys of `scripts`, in the order in which they run.
    order: Vec<String>,
    /// By id, or for a hand-written file by `text/NAME`.
    scripts: BTreeMap<String, Released>,
}

struct Released {
    name: String,
    prose: String,
    /// The document and the position that have its tree. A hand-written file has none.
    source: Option<(DocumentId, i64)>,
}

impl Contents {
    async fn read(store: &Store, project: &ProjectId, release: i64) -> Result<Self> {
        let packed = delivery::load_release(store, project, release).await?.packed;
        let mut bundle = blocking(|| Bundle::parse(&packed.plain)).context("a stored release is damaged")?;
        let query = sqlx::query_as(
            "SELECT name, script_id, document_id, position FROM release_scripts WHERE project_id = $1 AND release = $2",
        );
        let rows: Vec<(String, String, DocumentId, i64)> =
            query.bind(project).bind(release).fetch_all(&store.read).await?;
        let mut trees: BTreeMap<_, _> = rows
            .into_iter()
            .map(|(name, id, document, position)| (name, (id, (document, position))))
            .collect();
        let (mut order, mut scripts) = (Vec::new(), BTreeMap::new());
        for name in bundle.order {
            let (id, source) = trees.remove(&name).unzip();
            let key = id.unwrap_or_else(|| format!("text/{name}"));
            let prose = bundle.scripts.remove(&name).unwrap_or_default().prose;
            order.push(key.clone());
            scripts.insert(key, Released { name, prose, source });
        }
        Ok(Self { data: bundle.data, order, scripts })
    }

    fn order_shared_with<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a String> {
        self.order.iter().filter(|key| other.scripts.contains_key(*key))
    }
}

impl Released {
    async fn tree(&self, snapshot: &Snapshot) -> Result<Script> {
        let Some((document, position)) = &self.source else {
            let inputs = snapshot.inputs().await?;
            let too_big = |_| Error::OverLimit(format!("“{}” is too big to show as blocks.", self.name));
            return blocking(|| decompile(&self.prose, &inputs.registry)).map_err(too_big);
        };
        let stored = Stored::read(snapshot.store(), document, *position).await?;
        blocking(|| Ok(stored.flat()?.read()))
    }

    async fn is_like(&self, other: &Self, snapshot: &Snapshot) -> Result<bool> {
        Ok((&self.name, &self.prose) == (&other.name, &other.prose)
            && (self.source == other.source || self.tree(snapshot).await? == other.tree(snapshot).await?))
    }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Pair {
    from: i64,
    to: i64,
}

#[derive(Serialize, ToSchema)]
struct ReleaseChanges {
    /// Only those that differ.
    scripts: Vec<ScriptChange>,
    /// Whether the scripts that both have run in another order.
    reordered: bool,
    /// Whether the project's variables, prefabs or other lists differ.
    lists_changed: bool,
}

#[derive(Serialize, ToSchema)]
struct ScriptChange {
    /// A script's id, or `text/NAME` for a hand-written file.
    key: String,
    name: String,
    /// Null for one that both releases have.
    #[schema(required)]
    fate: Option<Fate>,
    #[schema(required)]
    renamed_from: Option<String>,
}

/// Which scripts differ between two releases.
#[utoipa::path(
    get, path = "/projects/{project}/changes", params(Pair), responses((status = 200, body = ReleaseChanges)),
)]
async fn compare_releases(
    State(versions): State<Versions>,
    member: Viewer,
    Query(pair): Query<Pair>,
) -> Result<Json<ReleaseChanges>> {
    let snapshot = versions.of(&member).await?;
    let old = Contents::read(snapshot.store(), &member.project, pair.from).await?;
    let new = Contents::read(snapshot.store(), &member.project, pair.to).await?;
    let removed = old.order.iter().filter(|key| !new.scripts.contains_key(*key));
    let mut scripts = Vec::new();
    for key in new.order.iter().chain(removed) {
        let (name, fate, renamed_from) = match (old.scripts.get(key), new.scripts.get(key)) {
            (Some(was), Some(now)) if !was.is_like(now, &snapshot).await? => {
                (&now.name, None, (was.name != now.name).then_some(&was.name))
            }
            (None, Some(now)) => (&now.name, Some(Fate::Added), None),
            (Some(was), None) => (&was.name, Some(Fate::Removed), None),
            _ => continue,
        };
        scripts.push(ScriptChange {
            key: key.clone(),
            name: name.clone(),
            fate,
            renamed_from: renamed_from.cloned(),
        });
    }
    Ok(Json(ReleaseChanges {
        scripts,
        reordered: old.order_shared_with(&new).ne(new.order_shared_with(&old)),
        lists_changed: old.data != new.data,
    }))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Which {
    /// From the list of changes.
    key: String,
    /// Keep the unchanged lines of a long script.
    whole: Option<bool>,
}

/// What changed in one script between two releases. A hand-written file is shown as blocks too.
#[utoipa::path(get, path = "/projects/{project}/diff", params(Pair, Which), responses((status = 200, body = Diff)))]
async fn compare_released_script(
    State(versions): State<Versions>,
    member: Viewer,
    Query(pair): Query<Pair>,
    Query(which): Query<Which>,
) -> Result<Json<Diff>> {
    let (snapshot, mut trees) = (versions.of(&member).await?, Vec::new());
    for release in [pair.from, pair.to] {
        trees.push(
            match Contents::read(snapshot.store(), &member.project, release).await?.scripts.get(&which.key) {
                Some(released) => Some(released.tree(&snapshot).await?),
                None => None,
            },
        );
    }
    if trees.iter().all(Option::is_none) {
        return Err(Error::NotFound("such script in either release".to_owned()));
    }
    blocking(|| {
        // Blocks made from text have no uids. Storing one tree over the other gives like nodes the same.
        let mut flat = Flat::default();
        let stored = trees.into_iter().map(|tree| {
            flat.apply(flat.edits_to(&tree.unwrap_or_default(), 0));
            flat.read()
        });
        let stored: Vec<_> = stored.collect();
        Ok(Json(versions::diff(&stored[0], &stored[1], which.whole)))
    })
}

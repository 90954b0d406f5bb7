//! A project as the compiler in a page takes it in: first what has changed, and then the content of that.

use axum::Json;
use axum::extract::State;
use axum::response::{IntoResponse, Response};
use prose_lang::bundle::BundledScript;
use prose_lang::workspace::{Body, Content, DOCUMENT_KEY, Definitions, Listing, Outline};
use prose_lang::{Compiled, Entry, Source};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::Routes;
use super::references::missing_uploads;
use crate::accounts::Viewer;
use crate::build::{Build, Builds};
use crate::platform::budget::{self, LIGHT_NEED, cost};
use crate::platform::error::Result;
use crate::platform::http::Query;
use crate::platform::ids::Version;
use crate::platform::{LIGHT_BYTES, blocking_if};
use crate::projects::uploads::uploads_of;
use crate::versions::{Item, Row, Snapshot, Stamp};

/// An answer ends once it has cost this much, which is about 4,000 blocks. A page compiles that between two edits.
const COST_OF_AN_ANSWER: usize = 8 * 1024 * 1024;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(get_outline)).routes(routes!(get_contents))
}

/// The stamp of an earlier answer. Without one that the project's history has, everything has changed.
#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Since {
    version: Option<Version>,
    at: Option<i64>,
}

#[derive(Serialize, ToSchema)]
#[schema(as = OutlineChanges)]
struct Changes {
    stamp: Option<Stamp>,
    outline: Outline,
    /// The keys of the documents and hand-written files that have changed. The project's own document comes first.
    changed: Vec<String>,
    /// Those of them that have errors.
    broken: Vec<String>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Wanted {
    /// With `/` between them.
    keys: String,
}

/// What has changed in a project. It is for the pages, and may change with any version.
#[utoipa::path(get, path = "/projects/{project}/outline", params(Since), responses((status = 200, body = Changes)))]
async fn get_outline(
    State(builds): State<Builds>,
    member: Viewer,
    Query(since): Query<Since>,
) -> Result<Response> {
    let build = builds.of(&member).await?;
    let snapshot = &*build.snapshot;
    let (store, project) = (snapshot.store(), &snapshot.project);
    let since = match since.version.zip(since.at).map(|(version, at)| Stamp { version, at }) {
        Some(stamp) if stamp.is_known(store, project).await? => Some(stamp.version),
        _ => None,
    };
    let is_new = |version| since.is_none_or(|since| version > since);
    let rows: Vec<_> = snapshot.catalog.rows().filter(|row| is_new(row.version)).collect();
    let is_definition = |row: &&Row| matches!(row.item, Item::Category(_) | Item::Host);
    let definitions = match since.is_none() || rows.iter().any(is_definition) {
        true => Some(definitions_of(snapshot).await?),
        false => None,
    };
    let is_big = rows.len() * size_of::<Row>() > LIGHT_BYTES || definitions.is_some();
    let outline = Outline {
        listing: (!rows.is_empty()).then(|| listing_of(snapshot)),
        definitions,
        missing_uploads: missing_uploads(snapshot).await?,
    };
    let sources = snapshot.catalog.sources().into_iter().map(|(item, _)| item);
    let sources: Vec<_> = sources.filter(|item| is_new(snapshot.last_touched(item))).collect();
    let document = is_new(snapshot.last_edited(&project.document())).then(|| DOCUMENT_KEY.to_owned());
    let broken = sources.iter().filter(|item| build.compiles[**item].is_broken());
    let changes = Changes {
        stamp: Stamp::of(store, project, snapshot.version).await?,
        outline,
        changed: document.into_iter().chain(sources.iter().filter_map(|item| item.key())).collect(),
        broken: broken.filter_map(|item| item.key()).collect(),
    };
    Ok(blocking_if(is_big, || Json(changes).into_response()))
}

fn listing_of(snapshot: &Snapshot) -> Listing {
    let entry = |item: &Item, name: &str| Some(Entry { id: item.key()?, name: name.to_owned() });
    let sources = snapshot.catalog.sources().into_iter();
    let deleted = snapshot.catalog.removed().filter(|row| row.item.script().is_some());
    Listing {
        sources: sources.filter_map(|(item, file)| entry(item, &file.name)).collect(),
        deleted_scripts: deleted.filter_map(|row| entry(&row.item, &row.file.name)).collect(),
        uploads: uploads_of(snapshot),
    }
}

async fn definitions_of(snapshot: &Snapshot) -> Result<Definitions> {
    let (files, mut categories) = (snapshot.catalog.categories(), Vec::new());
    budget::need(cost::of_copies(files.iter().map(|(_, file)| file.bytes as usize).sum())).await?;
    for (_, file) in files {
        categories.push(snapshot.text(file).await?);
    }
    let host = match snapshot.host_file() {
        Some(file) => Some(snapshot.text(file).await?),
        None => None,
    };
    Ok(Definitions { categories, host })
}

/// The content of the first of these keys, and of as many more as make a modest answer. A key that the project lacks
/// has no body. It is for the pages, and may change with any version.
#[utoipa::path(get, path = "/projects/{project}/contents", params(Wanted), responses((status = 200, body = Vec<Content>)))]
async fn get_contents(
    State(builds): State<Builds>,
    member: Viewer,
    Query(Wanted { keys }): Query<Wanted>,
) -> Result<Response> {
    let build = builds.of(&member).await?;
    let (mut wanted, mut total) = (Vec::new(), 0);
    for key in keys.split('/') {
        let cost = cost_of(&build, key);
        if total > 0 && total + cost > COST_OF_AN_ANSWER {
            break;
        }
        wanted.push(key);
        total += cost;
    }
    budget::need(total).await?;
    let mut contents = Vec::new();
    for key in wanted {
        contents.push(content_of(&build, key).await?);
    }
    Ok(blocking_if(total > LIGHT_NEED, move || Json(contents).into_response()))
}

/// The script or hand-written file that has this key, if the project has one.
fn source_at(snapshot: &Snapshot, key: &str) -> Option<Item> {
    let item = Source::of_file(key, "").map_or_else(|| Item::Script(key.into()), |_| Item::Text(key.into()));
    snapshot.catalog.get(&item).map(|_| item)
}

fn cost_of(build: &Build, key: &str) -> usize {
    match source_at(&build.snapshot, key) {
        Some(item) => {
            let last_good = build.last_good(&item).filter(|_| build.compiles[&item].is_broken());
            build.snapshot.cost_of(&item) + last_good.map_or(0, |part| cost::of_copies(part.content.len()))
        }
        None if key == DOCUMENT_KEY => build.snapshot.cost_of_inputs(),
        None => 0,
    }
}

async fn content_of(build: &Build, key: &str) -> Result<Content> {
    let (snapshot, item) = (&build.snapshot, source_at(&build.snapshot, key));
    let body = match item.as_ref().and_then(|item| Some((item, snapshot.catalog.get(item)?))) {
        Some((Item::Script(script), _)) => Some(Body::Maps(snapshot.flat(&script.document()).await?)),
        Some((_, file)) => Some(Body::Text(snapshot.text(file).await?)),
        None if key == DOCUMENT_KEY => Some(Body::Maps(snapshot.flat(&snapshot.project.document()).await?)),
        None => None,
    };
    let part = item.filter(|item| build.compiles[item].is_broken()).and_then(|item| build.last_good(&item));
    let last_good = part.map(|part| part.script()).transpose()?;
    let last_good = last_good.map(|BundledScript { prose, source_map, .. }| Compiled {
        prose,
        source_map,
        ..Compiled::default()
    });
    Ok(Content { key: key.to_owned(), body, last_good })
}

//! Fetching a bundle, by channel or by release.

use std::convert::Infallible;
use std::sync::Arc;

use axum::extract::State;
use axum::http::{HeaderMap, HeaderValue, header};
use axum::response::Response;
use prose_lang::Bundle;
use quick_cache::sync::Cache;
use quick_cache::{OptionsBuilder, Weighter};
use serde::Deserialize;
use tokio::sync::Mutex;
use utoipa::IntoParams;
use utoipa_axum::routes;

use super::assembly::{Assembly, Packed};
use super::{channels, releases};
use crate::api::Routes;
use crate::app::App;
use crate::platform::error::{Error, Result};
use crate::platform::http::{Conditions, JSON, Query, RELEASE, STALE};
use crate::platform::ids::ProjectId;
use crate::platform::store::Store;
use crate::projects::Fetcher;
use crate::realtime::LIVE;
use crate::scripts::pieces::Status;
use crate::{analysis, scripts};

/// For live bundles, and as much again for releases.
const CACHE_BYTES: u64 = 256 * 1024 * 1024;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(get_bundle))
}

/// Bundles that were asked for lately. The database says which is the newest, so none here is ever out of date.
pub struct Bundles {
    live: Cache<ProjectId, (Arc<Mutex<Assembly>>, usize), BySize>,
    releases: Cache<(ProjectId, i64), (Packed, usize), BySize>,
}

#[derive(Clone)]
pub struct BySize;

impl<K, V> Weighter<K, (V, usize)> for BySize {
    fn weight(&self, _: &K, (_, bytes): &(V, usize)) -> u64 {
        1024 + *bytes as u64
    }
}

/// Each value comes with its size.
pub fn sized_cache<K: Eq + std::hash::Hash, V: Clone>(bytes: u64) -> Cache<K, (V, usize), BySize> {
    // With more shards, a big bundle would not fit in any.
    let options =
        OptionsBuilder::new().shards(1).estimated_items_capacity(1024).weight_capacity(bytes).build();
    Cache::with_options(
        options.expect("the options are complete"),
        BySize,
        Default::default(),
        Default::default(),
    )
}

impl Default for Bundles {
    fn default() -> Self {
        Self { live: sized_cache(CACHE_BYTES), releases: sized_cache(CACHE_BYTES) }
    }
}

impl Bundles {
    async fn live(&self, store: &Store, project: &ProjectId, version: i64) -> Result<Packed> {
        let Ok((slot, _)) = self.live.get_or_insert_with(project, || Ok::<_, Infallible>(Default::default()));
        let mut assembly = slot.lock().await;
        if let Some(packed) = assembly.get(version) {
            return Ok(packed);
        }
        let packed = assembly.catch_up(store, project).await?;
        self.live.insert(project.clone(), (slot.clone(), assembly.size()));
        Ok(packed)
    }

    async fn release(&self, store: &Store, project: &ProjectId, number: i64) -> Result<Packed> {
        let load = async {
            let packed = releases::load(store, project, number).await?;
            let size = packed.plain.len() + packed.gzip.len();
            Ok::<_, Error>((packed, size))
        };
        Ok(self.releases.get_or_insert_async(&(project.clone(), number), load).await?.0)
    }
}

pub struct Found {
    pub packed: Packed,
    pub release: Option<i64>,
    pub is_stale: bool,
}

impl Found {
    /// What a channel gives now, after every edit that was saved before the call.
    pub async fn on(app: &App, project: &ProjectId, channel: &str) -> Result<Option<Self>> {
        if channel == LIVE {
            scripts::refresh(app, project, None).await?;
        }
        Self::stored(app, project, channel).await
    }

    /// Likewise, but without looking for edits that are still to be compiled.
    pub async fn stored(app: &App, project: &ProjectId, channel: &str) -> Result<Option<Self>> {
        if channel != LIVE {
            let Some(number) = channels::release_on(&app.store, project, channel).await? else {
                return Ok(None);
            };
            return Self::release(app, project, number).await.map(Some);
        }
        let status = Status::read(&app.store.read, project).await?;
        let Some(version) = status.version else { return Ok(None) };
        let packed = app.bundles.live(&app.store, project, version).await?;
        Ok(Some(Self { packed, release: None, is_stale: status.is_stale() }))
    }

    async fn release(app: &App, project: &ProjectId, number: i64) -> Result<Self> {
        let packed = app.bundles.release(&app.store, project, number).await?;
        Ok(Self { packed, release: Some(number), is_stale: false })
    }
}

/// The answer when errors stand in the way of a bundle.
pub async fn broken(app: &App, project: &ProjectId, consequence: &str) -> Error {
    match analysis::errors(app, project).await {
        Ok(diagnostics) => {
            let first = diagnostics.first().and_then(|error| error.name.as_deref()).unwrap_or("A script");
            Error::ProjectHasErrors {
                detail: format!("“{first}” has errors, {consequence}."), diagnostics
            }
        }
        Err(error) => error,
    }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
// A misspelt `channel` must not give a shipped game `live`.
#[serde(deny_unknown_fields)]
struct Which {
    /// By default `live`.
    channel: Option<String>,
    release: Option<i64>,
}

impl Which {
    async fn find(&self, app: &App, project: &ProjectId) -> Result<Found> {
        let channel = match (self.channel.as_deref(), self.release) {
            (Some(_), Some(_)) => {
                return Err(Error::Malformed("Ask for a channel or a release, not both.".to_owned()));
            }
            (None, Some(number)) => return Found::release(app, project, number).await,
            (channel, None) => channel.unwrap_or(LIVE),
        };
        match Found::on(app, project, channel).await? {
            Some(found) => Ok(found),
            None if channel == LIVE => {
                Err(broken(app, project, "and the project has never compiled without any").await)
            }
            None => Err(channels::missing(channel)),
        }
    }
}

/// One consistent set of compiled scripts. The channel `live` is the newest state in which every script compiled: it
/// carries `Prose-Stale: true` while that is behind the editors, and is 409 if there has been no such state.
#[utoipa::path(
    get, path = "/projects/{project}/bundle", params(Which), responses((status = 200, body = Bundle), (status = 304)),
)]
async fn get_bundle(
    State(app): State<App>,
    Fetcher { project, .. }: Fetcher,
    Query(which): Query<Which>,
    conditions: Conditions,
    request: HeaderMap,
) -> Result<Response> {
    let Found { packed, release, is_stale } = which.find(&app, &project).await?;
    let is_gzip = takes_gzip(&request);
    let mut response =
        conditions.respond(&packed.tag, JSON, if is_gzip { packed.gzip } else { packed.plain });
    let headers = [
        (header::VARY, Some(HeaderValue::from_static("accept-encoding"))),
        (
            header::CONTENT_ENCODING,
            (is_gzip && response.status() == 200).then_some(HeaderValue::from_static("gzip")),
        ),
        (STALE, is_stale.then_some(HeaderValue::from_static("true"))),
        (RELEASE, release.map(HeaderValue::from)),
    ];
    response.headers_mut().extend(headers.into_iter().filter_map(|(name, value)| Some((name, value?))));
    Ok(response)
}

fn takes_gzip(request: &HeaderMap) -> bool {
    let lists = request.get_all(header::ACCEPT_ENCODING).into_iter().filter_map(|list| list.to_str().ok());
    lists.flat_map(|list| list.split(',')).any(|offer| {
        let (coding, weight) = offer.split_once(';').unwrap_or((offer, ""));
        let is_refused = weight.split_once('=').is_some_and(|(_, weight)| weight.trim().parse() == Ok(0.0));
        coding.trim().eq_ignore_ascii_case("gzip") && !is_refused
    })
}

//! Fetching a bundle, by channel or by release.

use axum::extract::State;
use axum::http::{HeaderMap, HeaderValue};
use axum::response::Response;
use prose_lang::Bundle;
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::routes;

use super::{Delivery, Routes, channels, releases};
use crate::accounts::Fetcher;
use crate::build::{Build, Bundled, Packed};
use crate::platform::budget::{Budget, Cache};
use crate::platform::cache::{SizedCache, sized_cache};
use crate::platform::coalescing::Coalescer;
use crate::platform::error::{Error, Result};
use crate::platform::http::{JSON, Query, RELEASE};
use crate::platform::ids::{ProjectId, Version};
use crate::realtime::LIVE;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(get_bundle))
}

/// Those that were asked for lately. A release never changes, and the database says which one a channel has.
pub struct Releases {
    bundles: SizedCache<(ProjectId, i64), Bundled>,
    on_channels: Coalescer<(ProjectId, String), Option<i64>>,
}

impl Releases {
    pub fn new(budget: &Budget) -> Self {
        Self { bundles: sized_cache(budget.cache(Cache::Releases)), on_channels: Coalescer::default() }
    }
}

pub struct Found {
    pub packed: Packed,
    /// As in [`Bundled`].
    pub version: Option<Version>,
    pub release: Option<i64>,
    is_stale: bool,
}

impl Found {
    pub async fn live(build: &Build) -> Result<Option<Self>> {
        Ok(build.bundle().await?.map(|Bundled { packed, version }| Self {
            packed: packed.clone(),
            version: *version,
            release: None,
            is_stale: build.broken > 0,
        }))
    }

    /// For any channel but `live`.
    pub async fn on(delivery: &Delivery, project: &ProjectId, channel: &str) -> Result<Option<Self>> {
        let query = channels::release_on(&delivery.hub.store, project, channel);
        match delivery.releases.on_channels.ask(&(project.clone(), channel.to_owned()), query).await? {
            Some(number) => Self::release(delivery, project, number).await.map(Some),
            None => Ok(None),
        }
    }

    async fn release(delivery: &Delivery, project: &ProjectId, number: i64) -> Result<Self> {
        let load = async {
            let bundled = releases::load(&delivery.hub.store, project, number).await?;
            let size = bundled.packed.plain.len() + bundled.packed.gzip.len();
            Ok::<_, Error>((bundled, size))
        };
        let (Bundled { packed, version }, _) =
            delivery.releases.bundles.get_or_insert_async(&(project.clone(), number), load).await?;
        Ok(Self { packed, version, release: Some(number), is_stale: false })
    }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
// A misspelt `channel` must not give a shipped game `live`.
#[serde(deny_unknown_fields)]
pub struct Which {
    /// By default `live`.
    pub channel: Option<String>,
    pub release: Option<i64>,
}

impl Which {
    pub(super) fn channel(name: String) -> Self {
        Self { channel: Some(name), release: None }
    }

    /// `version` is the one that the project had when the request came.
    pub(super) async fn find(
        &self,
        delivery: &Delivery,
        project: &ProjectId,
        version: Version,
    ) -> Result<Found> {
        match (self.channel.as_deref(), self.release) {
            (Some(_), Some(_)) => {
                Err(Error::Malformed("Ask for a channel or a release, not both.".to_owned()))
            }
            (None, Some(number)) => Found::release(delivery, project, number).await,
            (None | Some(LIVE), None) => {
                let build = delivery.builds.fetch(project, version).await?;
                let detail = |name: &str| {
                    format!("“{name}” has errors, and the project has never compiled without any.")
                };
                Found::live(&build).await?.ok_or_else(|| build.refusal(detail))
            }
            (Some(channel), None) => {
                Found::on(delivery, project, channel).await?.ok_or_else(|| channels::missing(channel))
            }
        }
    }
}

/// One consistent set of compiled scripts, prefabs and scenes. The channel `live` is the newest state in which every
/// script compiled: it carries `Prose-Stale: true` while that is behind the editors, and is 409 if there has been none.
#[utoipa::path(
    get, path = "/projects/{project}/bundle", params(Which), responses((status = 200, body = Bundle), (status = 304)),
)]
async fn get_bundle(
    State(delivery): State<Delivery>,
    fetcher: Fetcher,
    Query(which): Query<Which>,
    request: HeaderMap,
) -> Result<Response> {
    let Found { packed, release, is_stale, .. } =
        which.find(&delivery, &fetcher.project, fetcher.version).await?;
    let mut response = packed.respond(&request, JSON, is_stale);
    response.headers_mut().extend(release.map(|number| (RELEASE, HeaderValue::from(number))));
    Ok(response)
}

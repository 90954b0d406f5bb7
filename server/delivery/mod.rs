//! Getting compiled scripts to games, and games to players. See `docs/delivery.md` and `docs/play-links.md`.

mod bundles;
mod channels;
mod events;
mod games;
mod play_links;
mod releases;
pub mod tokens;
mod visits;

use std::sync::Arc;
use std::time::Duration;

use axum::extract::FromRef;
use axum::http::request::Parts;
use axum::http::{Method, header};
use tower_http::cors::{AllowHeaders, AllowOrigin, CorsLayer};
use utoipa_axum::router::OpenApiRouter;

pub use bundles::Which;
pub use events::HEARTBEAT;
pub use games::{Game, GameUpload};
pub use releases::load as load_release;

use crate::accounts::Gate;
use crate::build::Builds;
use crate::platform::budget::Cache;
use crate::platform::cache::sized_cache;
use crate::platform::http::{RELEASE, STALE};
use crate::realtime::Hub;

#[derive(Clone, FromRef)]
pub struct Delivery {
    hub: Hub,
    gate: Gate,
    builds: Builds,
    releases: Arc<bundles::Releases>,
    games: Arc<games::Games>,
    visits: Arc<visits::Checks>,
}

impl Delivery {
    pub fn new(builds: Builds, gate: Gate) -> Self {
        let releases = Arc::new(bundles::Releases::new(&builds.hub.budget));
        let games = Arc::new(sized_cache(builds.hub.budget.cache(Cache::Games)));
        Self { hub: builds.hub.clone(), gate, builds, releases, games, visits: Arc::default() }
    }
}

type Routes = OpenApiRouter<Delivery>;

pub fn routes() -> Routes {
    tokens::routes()
        .merge(bundles::routes())
        .merge(events::routes())
        .merge(games::routes())
        .merge(releases::routes())
        .merge(channels::routes())
        .merge(play_links::routes())
        .merge(visits::routes())
}

/// Lets a page on any site read, if it brings a token. Such a request is never authorised by a cookie.
pub fn web_games() -> CorsLayer {
    let brings_token = |request: &Parts| {
        request.method == Method::OPTIONS || request.headers.contains_key(header::AUTHORIZATION)
    };
    CorsLayer::new()
        .allow_origin(AllowOrigin::predicate(move |_, request| brings_token(request)))
        .allow_methods([Method::GET, Method::HEAD])
        .allow_headers(AllowHeaders::mirror_request())
        .expose_headers([header::ETAG, header::RETRY_AFTER, STALE, RELEASE])
        .vary([header::ORIGIN])
        .max_age(Duration::from_secs(2 * 60 * 60))
}

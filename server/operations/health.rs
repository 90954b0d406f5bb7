//! What the server says about itself without a login.

use std::time::Duration;

use axum::extract::State;
use axum::http::StatusCode;
use axum::routing::get;
use axum::{Json, Router};
use serde::Serialize;
use tokio::time::timeout;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::{Operations, Routes};
use crate::realtime::Hub;

pub(super) const DATABASE_TIMEOUT: Duration = Duration::from_secs(2);

pub fn routes() -> Routes {
    Routes::new().routes(routes!(get_server))
}

/// `/healthz` says that the process is alive, and `/readyz` that it can save work.
pub fn probes(hub: Hub) -> Router {
    Router::new().route("/healthz", get("ok\n")).route("/readyz", get(readiness)).with_state(hub)
}

async fn readiness(State(hub): State<Hub>) -> (StatusCode, &'static str) {
    let answer = timeout(DATABASE_TIMEOUT, sqlx::query("SELECT 1").execute(&hub.store.read)).await;
    if !matches!(answer, Ok(Ok(_))) {
        (StatusCode::SERVICE_UNAVAILABLE, "the database does not answer\n")
    } else if hub.metrics.commits_failing.get() > 0 {
        (StatusCode::SERVICE_UNAVAILABLE, "edits cannot be saved; the log says why\n")
    } else {
        (StatusCode::OK, "ok\n")
    }
}

#[derive(Serialize, ToSchema)]
struct About {
    /// The address at which other people reach this server, if it may differ from the caller's.
    #[schema(required)]
    url: Option<String>,
    /// The name of the provider that people can sign in with.
    #[schema(required)]
    sign_in: Option<String>,
}

/// What a page needs to know before anyone logs in.
#[utoipa::path(get, path = "/server", security(), responses((status = 200, body = About)))]
async fn get_server(State(Operations { accounts, provider_name, .. }): State<Operations>) -> Json<About> {
    Json(About { url: accounts.site.shared_url(), sign_in: provider_name })
}

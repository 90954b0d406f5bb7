//! Figures for Prometheus, and a log line for each request.

use std::time::Instant;

use axum::extract::{MatchedPath, Request, State};
use axum::http::header;
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use prometheus_client::encoding::text::encode;
use prometheus_client::metrics::gauge::{ConstGauge, Gauge};
use prometheus_client::registry::Registry;
use tokio::time::timeout;
use utoipa_axum::routes;

use super::backup::Outcomes;
use super::health::DATABASE_TIMEOUT;
use super::{Operations, Routes};
use crate::accounts::Admin;
use crate::platform::error::Result;
use crate::realtime::Hub;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(get_metrics))
}

/// Logs the route's pattern and not its address, so that no name, code or query reaches the log.
pub async fn measure(State(hub): State<Hub>, request: Request, next: Next) -> Response {
    let (started, method) = (Instant::now(), request.method().clone());
    let route = request.extensions().get::<MatchedPath>().cloned();
    let response = next.run(request).await;
    let (status, seconds) = (response.status().as_u16(), started.elapsed().as_secs_f64());
    hub.metrics.request_seconds.observe(seconds);
    hub.metrics.responses.get_or_create(&[("status", status)]).inc();
    tracing::debug!(%method, route = route.as_ref().map(MatchedPath::as_str), status, seconds, "request");
    response
}

/// This node's figures, in the OpenMetrics text format. For admins only.
#[utoipa::path(get, path = "/metrics", responses((status = 200, body = String)))]
async fn get_metrics(
    State(Operations { hub, rooms, .. }): State<Operations>,
    _: Admin,
) -> Result<impl IntoResponse> {
    let count = |count: usize| {
        let gauge: Gauge = Gauge::default();
        gauge.set(count as i64);
        gauge
    };
    let metrics = &hub.metrics;
    let mut registry = Registry::with_prefix("prose");
    registry.register("connections", "Open sockets and event streams", count(hub.connections.all().len()));
    registry.register("budget_bytes", "Memory that work has reserved or holds", count(hub.budget.in_use()));
    registry.register("jobs_waiting", "Heavy work that waits for its turn", count(hub.budget.waiting()));
    registry.register("rooms", "Documents in memory", count(rooms.all().len()));
    registry.register(
        "commit_seconds",
        "Time to put a batch of edits on disk",
        metrics.commit_seconds.clone(),
    );
    registry.register("commits_failing", "1 while edits cannot be saved", metrics.commits_failing.clone());
    registry.register("compiles", "Scripts compiled", metrics.compiles.clone());
    registry.register("request_seconds", "Time to answer an API request", metrics.request_seconds.clone());
    registry.register("responses", "API responses", metrics.responses.clone());
    registry.register("repeated_fetches", "Fetches answered from memory", metrics.repeated_fetches.clone());
    // The other figures matter most when the database is away.
    if let Ok(Ok(Outcomes { made, failed })) = timeout(DATABASE_TIMEOUT, Outcomes::read(&hub.store)).await {
        registry.register(
            "backup_failing",
            "1 if the last try at a backup failed",
            count(failed.iter().len()),
        );
        if let Some(made) = made {
            let age = ConstGauge::new(made.age_seconds);
            registry.register("backup_age_seconds", "Time since the last backup, by any node", age);
        }
    }
    super::quotas::register_metrics(&hub, &mut registry).await;
    let mut text = String::new();
    encode(&mut text, &registry).map_err(anyhow::Error::from)?;
    Ok(([(header::CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")], text))
}

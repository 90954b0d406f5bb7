//! Giving someone another quota, and the figures about storage.

use axum::extract::State;
use axum::http::StatusCode;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::registry::Registry;
use serde::Deserialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::Routes;
use super::health::DATABASE_TIMEOUT;
use crate::accounts::{Admin, Login, users};
use crate::platform::error::{Error, Result};
use crate::platform::http::{Input, Path};
use crate::platform::limits::MAX_QUOTA_BYTES;
use crate::realtime::Hub;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(set_quota))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct QuotaChoice {
    /// `null` for the default.
    #[schema(required)]
    #[serde(deserialize_with = "Option::deserialize")]
    bytes: Option<i64>,
}

/// Gives someone a quota of their own, or the default again. A quota below what they have deletes nothing.
#[utoipa::path(put, path = "/users/{username}/quota", request_body = QuotaChoice, responses((status = 204)))]
async fn set_quota(
    State(hub): State<Hub>,
    _: Admin,
    login: Login,
    Path(username): Path<String>,
    Input(QuotaChoice { bytes }): Input<QuotaChoice>,
) -> Result<StatusCode> {
    if bytes.is_some_and(|bytes| !(0..=MAX_QUOTA_BYTES).contains(&bytes)) {
        return Err(Error::Invalid(format!("A quota is from 0 to {} TiB.", MAX_QUOTA_BYTES >> 40)));
    }
    let person = users::named(&hub.store, &username).await?;
    let query = sqlx::query("UPDATE users SET quota = $1 WHERE id = $2");
    query.bind(bytes).bind(&person.id).execute(&hub.store.write).await?;
    tracing::info!(by = %login.user.person.id, user = %person.id, bytes, "quota changed");
    Ok(StatusCode::NO_CONTENT)
}

/// Leaves out what only the database knows while that is away, which is when the other figures are needed most.
pub async fn register_metrics(hub: &Hub, registry: &mut Registry) {
    let (refusals, waiting) = (hub.metrics.quota_refusals.clone(), hub.metrics.rooms_over_quota.clone());
    registry.register("quota_refusals", "Requests refused for want of storage", refusals);
    registry.register("rooms_over_quota", "Documents whose edits wait for storage", waiting);
    let query = sqlx::query_as(
        "SELECT CAST(COALESCE(SUM(a.bytes), 0) AS BIGINT),
                COUNT(CASE WHEN u.id IS NOT NULL AND a.bytes * 10 >= COALESCE(u.quota, $1) * 9 THEN 1 END)
         FROM storage_accounts a LEFT JOIN users u ON u.id = a.id",
    );
    let reading = tokio::time::timeout(DATABASE_TIMEOUT, query.bind(hub.quota.0).fetch_one(&hub.store.read));
    let Ok(Ok((bytes, people))) = reading.await else { return };
    for (name, help, value) in [
        ("stored_bytes", "All that is charged to quotas, on all nodes", bytes),
        ("people_near_quota", "People who use nine tenths of their quota or more", people),
    ] {
        let gauge: Gauge = Gauge::default();
        gauge.set(value);
        registry.register(name, help, gauge);
    }
}

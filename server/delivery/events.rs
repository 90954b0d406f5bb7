//! Server-sent events, which tell a game when its channel has a new bundle.

use std::time::Duration;

use axum::extract::State;
use axum::http::HeaderMap;
use axum::response::IntoResponse;
use axum::response::sse::{self, Sse};
use futures_util::{StreamExt, stream};
use serde::{Deserialize, Serialize};
use tokio::time::timeout;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::bundles::Found;
use super::{Delivery, Routes, channels};
use crate::accounts::Fetcher;
use crate::platform::error::Result;
use crate::platform::http::Query;
use crate::realtime::{LIVE, Purpose, Registration};

/// Keeps proxies from hanging up, and bounds the delay of news that got lost.
pub const HEARTBEAT: Duration = Duration::from_secs(15);

pub fn routes() -> Routes {
    Routes::new().routes(routes!(listen_for_bundles))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
// A misspelt `channel` must not give a shipped game `live`.
#[serde(deny_unknown_fields)]
struct Which {
    /// By default `live`. It need not exist yet.
    channel: Option<String>,
}

#[derive(Serialize, ToSchema)]
struct NewBundle {
    /// As in the bundle's `ETag` header.
    etag: String,
    /// `null` on `live`.
    #[schema(required)]
    release: Option<i64>,
}

struct Listener {
    delivery: Delivery,
    registration: Registration,
    channel: String,
    /// The id of the event for the bundle that the game knows of.
    known: Option<String>,
}

impl Listener {
    /// The event for the channel's bundle, if that is not the known one. The bundle is packed by then.
    async fn next_bundle(&mut self, was_told: bool) -> Result<Option<sse::Event>> {
        let (delivery, project) = (&self.delivery, &self.registration.connection.project);
        let found = match self.channel.as_str() {
            LIVE if was_told => Found::live(&*delivery.builds.latest(project).await?).await?,
            LIVE => Found::live(&*delivery.builds.current(project).await?).await?,
            channel => Found::on(delivery, project, channel).await?,
        };
        let Some(Found { packed, release, .. }) = found else { return Ok(None) };
        // A number alone would not do: a database that was put back from a copy gives it to another bundle.
        let id = release.map_or(packed.tag.clone(), |number| format!("{number}-{}", packed.tag));
        let data = serde_json::to_string(&NewBundle { etag: format!("\"{}\"", packed.tag), release })?;
        let event = sse::Event::default().event("bundle").id(&id).data(data);
        Ok((self.known.replace(id.clone()) != Some(id)).then_some(event))
    }

    /// `None` ends the stream.
    async fn next(&mut self) -> Option<sse::Event> {
        let connection = self.registration.connection.clone();
        let was_told = timeout(HEARTBEAT, connection.outbox.take()).await.is_ok();
        let event = self
            .next_bundle(was_told)
            .await
            .inspect_err(|error| tracing::warn!("cannot follow a channel: {error:#}"));
        Some(event.ok()?.unwrap_or_else(heartbeat)).filter(|_| !connection.outbox.is_closed())
    }
}

fn heartbeat() -> sse::Event {
    sse::Event::default().comment("listening")
}

/// An event `bundle` for each new bundle on a channel, never before it can be fetched. With `Last-Event-ID`, the stream
/// starts with one if the channel has moved on since.
#[utoipa::path(
    get, path = "/projects/{project}/events", params(Which),
    responses((status = 200, body = NewBundle, content_type = "text/event-stream")),
)]
async fn listen_for_bundles(
    State(delivery): State<Delivery>,
    fetcher: Fetcher,
    Query(which): Query<Which>,
    request: HeaderMap,
) -> Result<impl IntoResponse> {
    let channel = which.channel.unwrap_or(LIVE.to_owned());
    channels::check_name(&channel)?;
    let known = request.get("last-event-id").and_then(|id| id.to_str().ok()).map(str::to_owned);
    let is_resuming = known.is_some();
    let registration = Registration::new(&delivery.hub, fetcher, Purpose::Channel(channel.clone())).await?;
    let mut listener = Listener { delivery, registration, channel, known };
    let first = listener.next_bundle(false).await?.filter(|_| is_resuming).unwrap_or_else(heartbeat);
    let rest = stream::unfold(listener, async |mut listener| Some((listener.next().await?, listener)));
    let events = stream::iter([first]).chain(rest).map(Ok::<_, std::convert::Infallible>);
    // Or nginx would hold the events back until it had a buffer's worth.
    Ok(([("x-accel-buffering", "no")], Sse::new(events)))
}

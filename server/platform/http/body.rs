//! Receives a request's body, at the client's pace and without filling the memory.

use std::time::Duration;

use axum::body::{Body, HttpBody};
use axum::extract::{FromRequest, Request};
use bytes::Bytes;
use http_body_util::BodyExt;
use tokio::time::{Instant, timeout, timeout_at};

use super::Edge;
use crate::platform::budget::{self, Party};
use crate::platform::error::{Error, Result};
use crate::platform::limits::{MAX_ANONYMOUS_BYTES, MIN_BYTES_A_SECOND};
use crate::platform::spool::{Spool, Spools};

const DRAIN_TIME: Duration = Duration::from_secs(30);

/// A body of at most `LIMIT` bytes, which may be in a temporary file. A caller who has not logged in can send far less.
pub struct Spooled<const LIMIT: usize>(pub Spool);

impl<S: Sync, const LIMIT: usize> FromRequest<S> for Spooled<LIMIT> {
    type Rejection = Error;

    async fn from_request(request: Request, _: &S) -> Result<Self> {
        let limit = if let Party::Address(_) = budget::party() { MAX_ANONYMOUS_BYTES } else { LIMIT };
        let (head, body) = request.into_parts();
        let Edge { spools, timeout: pause, .. } = &**Edge::of(&head.extensions);
        let mut body =
            Arriving { body, pause: *pause, deadline: Instant::now() + *pause, left: limit, limit };
        let received = body.spool(spools).await;
        // Hanging up on a caller who is still sending would give them a broken pipe in place of the reason.
        match received {
            Ok(_) | Err(Error::TimedOut | Error::Malformed(_)) => {}
            Err(Error::OverLimit(_)) => {
                let mut rest = body.body;
                tokio::spawn(timeout(
                    DRAIN_TIME,
                    async move { while let Some(Ok(_)) = rest.frame().await {} },
                ));
            }
            Err(_) => drop(tokio::spawn(async move { while let Ok(Some(_)) = body.next().await {} })),
        }
        received.map(Self)
    }
}

/// A body may take as long as it likes, while it neither pauses for long nor falls that far behind the slowest rate.
struct Arriving {
    body: Body,
    pause: Duration,
    deadline: Instant,
    left: usize,
    limit: usize,
}

impl Arriving {
    async fn spool(&mut self, spools: &Spools) -> Result<Spool> {
        let declared =
            usize::try_from(self.body.size_hint().lower()).ok().filter(|bytes| *bytes <= self.limit);
        let mut writer = spools.writer(declared.ok_or_else(|| self.too_large())?).await?;
        while let Some(bytes) = self.next().await? {
            writer.write(&bytes).await?;
        }
        writer.finish().await
    }

    async fn next(&mut self) -> Result<Option<Bytes>> {
        let Some(frame) = timeout_at(self.deadline, self.body.frame()).await.or(Err(Error::TimedOut))? else {
            return Ok(None);
        };
        let frame =
            frame.map_err(|_| Error::Malformed("The request broke off before its end.".to_owned()))?;
        let bytes = frame.into_data().unwrap_or_default();
        self.left = self.left.checked_sub(bytes.len()).ok_or_else(|| self.too_large())?;
        let earned = Duration::from_secs(bytes.len() as u64) / MIN_BYTES_A_SECOND;
        self.deadline = (self.deadline + earned).min(Instant::now() + self.pause);
        Ok(Some(bytes))
    }

    fn too_large(&self) -> Error {
        Error::OverLimit(match self.limit >> 20 {
            0 => format!("The request is over its limit of {} KiB.", self.limit >> 10),
            mebibytes => format!("The request is over its limit of {mebibytes} MiB."),
        })
    }
}

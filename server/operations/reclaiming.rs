//! Keeps a running server's claim on its database.

use crate::platform::store::{Claim, Lost};
use crate::realtime;
use crate::sync::{self, Rooms};

/// Ends when the server must not go on.
pub async fn keep_claim(mut claim: Claim, rooms: Rooms) -> Lost {
    loop {
        if let Err(lost) = claim.retaken().await {
            return lost;
        }
        rooms.hub.bus.set_scope(claim.scope());
        // Another server may have come and gone meanwhile, and a commit may have gone through unconfirmed.
        if let Err(error) = tokio::try_join!(realtime::catch_up(&rooms.hub), sync::catch_up(&rooms)) {
            tracing::warn!("cannot catch up with the database: {error:#}");
        }
    }
}

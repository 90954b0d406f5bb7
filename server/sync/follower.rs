//! Keeps a room in step with the other nodes for as long as someone here is in it.

use std::sync::Arc;

use tokio::sync::Notify;
use tokio::time::{MissedTickBehavior, interval};

use super::relay::{Note, Relay};
use super::rooms::{OpenRoom, Rooms};
use crate::platform::budget::Party;
use crate::platform::bus::RECHECK_INTERVAL;
use crate::platform::error::Result;
use crate::platform::store::Store;

/// Listening never waits for the database, so edits still cross while that is away.
pub async fn follow(room: Arc<OpenRoom>, relay: Relay, store: Store) {
    let log_has_grown = Notify::new();
    tokio::join!(listen(&room, &relay, &log_has_grown), read_log(&room, &store, &log_has_grown));
}

async fn listen(room: &Arc<OpenRoom>, relay: &Relay, log_has_grown: &Notify) {
    let mut notes = relay.subscribe();
    loop {
        match notes.next().await.and_then(Note::parse) {
            Some(Note::Record(record)) => {
                let bytes = record.len();
                let take = async { Ok(room.with(bytes, |room| room.take_relayed(record)).await?) };
                if let Err(error) = room.memory.in_turn(|| Party::Server, bytes, take).await.flatten() {
                    tracing::debug!("cannot take an edit of script {}: {error:#}", room.document);
                }
            }
            Some(Note::Committed) => log_has_grown.notify_one(),
            Some(Note::Presence(message)) => room.with(0, |room| room.broadcast(&message, None)).await,
            Some(Note::Hello) => room.with(0, |room| room.tell_presence()).await,
            None => {
                relay.hello();
                room.with(0, |room| room.tell_presence()).await;
                log_has_grown.notify_one();
            }
        }
    }
}

async fn read_log(room: &Arc<OpenRoom>, store: &Store, log_has_grown: &Notify) {
    let mut rechecks = interval(RECHECK_INTERVAL);
    rechecks.set_missed_tick_behavior(MissedTickBehavior::Delay);
    rechecks.reset();
    loop {
        let is_recheck = tokio::select! {
            () = log_has_grown.notified() => false,
            _ = rechecks.tick() => true,
        };
        match room.memory.in_turn(|| Party::Server, 0, room.catch_up(store)).await.flatten() {
            // What is still not in the log may have been relayed by a node that died before it could commit.
            Ok(_) if is_recheck => _ = room.with(0, |room| room.want_all()).await,
            Ok(_) => {}
            Err(error) => tracing::debug!("cannot follow script {}: {error:#}", room.document),
        }
    }
}

/// Brings every room in memory up to its log.
pub async fn catch_up(rooms: &Rooms) -> Result<()> {
    for room in rooms.all() {
        room.catch_up(&rooms.hub.store).await?;
    }
    Ok(())
}

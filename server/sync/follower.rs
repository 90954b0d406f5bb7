//! Keeps a room in step with the other nodes for as long as someone here is in it.

use std::sync::Arc;

use tokio::time::{MissedTickBehavior, interval};

use super::relay::{Note, Relay};
use super::rooms::OpenRoom;
use crate::platform::bus::RECHECK_INTERVAL;
use crate::platform::error::Result;
use crate::platform::store::Store;

pub async fn follow(room: Arc<OpenRoom>, relay: Relay, store: Store) {
    let mut notes = relay.subscribe();
    let mut rechecks = interval(RECHECK_INTERVAL);
    rechecks.set_missed_tick_behavior(MissedTickBehavior::Delay);
    rechecks.reset();
    loop {
        let outcome = tokio::select! {
            note = notes.next() => match note.and_then(Note::parse) {
                Some(note) => hear(&room, &store, note).await,
                None => {
                    relay.hello();
                    room.with(0, |room| room.tell_presence()).await;
                    recheck(&room, &store).await
                }
            },
            _ = rechecks.tick() => recheck(&room, &store).await,
        };
        if let Err(error) = outcome {
            tracing::debug!("cannot follow script {}: {error:#}", room.document);
        }
    }
}

async fn hear(room: &Arc<OpenRoom>, store: &Store, note: Note) -> Result<()> {
    match note {
        Note::Record(record) => room.with(record.len(), |room| room.take_relayed(record)).await?,
        Note::Presence(message) => room.with(0, |room| room.broadcast(&message, None)).await,
        Note::Hello => room.with(0, |room| room.tell_presence()).await,
        Note::Committed(row) => {
            let is_taken =
                !row.records.is_empty() && room.with(row.records.len(), |room| room.take_row(&row)).await?;
            if !is_taken {
                room.catch_up(store).await?;
            }
        }
    }
    Ok(())
}

/// Also commits whatever was relayed by a node that died before it could.
async fn recheck(room: &Arc<OpenRoom>, store: &Store) -> Result<()> {
    room.catch_up(store).await?;
    room.with(0, |room| room.want_all()).await;
    Ok(())
}

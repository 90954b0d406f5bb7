//! The messages on their way to one socket.

use axum::extract::ws::{CloseFrame, Message};
use parking_lot::Mutex;
use tokio::sync::Notify;

use crate::limits::MAX_UNSENT_BYTES;

/// Why the server hangs up. Stock clients do not reconnect after 4400 to 4499.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Close {
    Malformed(&'static str),
    LoggedOut,
    NotAllowed,
    Deleted,
    OverLimit(&'static str),
    TryAgain(&'static str),
}

impl From<Close> for Message {
    fn from(close: Close) -> Self {
        let (code, reason) = match close {
            Close::Malformed(reason) => (4400, reason),
            Close::LoggedOut => (4401, "Log in again."),
            Close::NotAllowed => (4403, "You are no longer allowed to do this."),
            Close::Deleted => (4404, "This was deleted, or is not shared with you."),
            Close::OverLimit(reason) => (4413, reason),
            Close::TryAgain(reason) => (4503, reason),
        };
        Self::Close(Some(CloseFrame { code, reason: reason.into() }))
    }
}

#[derive(Default)]
pub struct Outbox {
    queue: Mutex<Queue>,
    filled: Notify,
}

#[derive(Default)]
struct Queue {
    messages: Vec<Message>,
    bytes: usize,
    largest: usize,
    closed: bool,
}

impl Outbox {
    /// Never waits, and never drops a message from a socket that stays open: a slow reader is closed.
    pub fn send(&self, message: Message) {
        let mut queue = self.queue.lock();
        if queue.closed {
            return;
        }
        let size = size_of::<Message>() + message.clone().into_data().len();
        queue.bytes += size;
        queue.largest = queue.largest.max(size);
        // One message may be a whole script, which says nothing about its reader.
        if queue.bytes - queue.largest > MAX_UNSENT_BYTES {
            queue.messages = vec![Close::TryAgain("This connection fell too far behind.").into()];
            queue.closed = true;
        } else {
            queue.closed = matches!(message, Message::Close(_));
            queue.messages.push(message);
        }
        self.filled.notify_one();
    }

    pub fn close(&self, close: Close) {
        self.send(close.into());
    }

    pub fn is_closed(&self) -> bool {
        self.queue.lock().closed
    }

    /// Waits for messages. A close, if there is one, is the last of them.
    pub async fn take(&self) -> Vec<Message> {
        self.filled.notified().await;
        let mut queue = self.queue.lock();
        (queue.bytes, queue.largest) = (0, 0);
        std::mem::take(&mut queue.messages)
    }
}

//! Moves messages between a WebSocket and the rest of the server.

use std::error::Error;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use axum::extract::ws::rejection::WebSocketUpgradeRejection;
use axum::extract::ws::{Message, WebSocket};
use axum::extract::{FromRequestParts, WebSocketUpgrade};
use bytes::Bytes;
use futures_util::stream::SplitStream;
use futures_util::{SinkExt, StreamExt};
use tokio::time::{sleep, timeout};

use super::parts::Joiner;
use super::{Close, Framing, Outbox};

const PING_INTERVAL: Duration = Duration::from_secs(25);
/// How long one message may take. For a client that takes no parts, that can be a whole script.
const STALL_TIME: Duration = Duration::from_secs(120);
const GOODBYE_TIME: Duration = Duration::from_secs(5);

pub trait Receiver {
    fn receive(&self, message: Bytes) -> impl Future<Output = Result<(), Close>> + Send;

    fn framing(&self) -> Framing {
        Framing::Whole
    }
}

#[derive(FromRequestParts)]
#[from_request(rejection(crate::platform::error::Error))]
pub struct Upgrade(WebSocketUpgrade);

impl From<WebSocketUpgradeRejection> for crate::platform::error::Error {
    fn from(rejection: WebSocketUpgradeRejection) -> Self {
        Self::Malformed(format!("This address is a WebSocket. {rejection}."))
    }
}

impl Upgrade {
    pub fn accepting(self, max_bytes: usize) -> WebSocketUpgrade {
        // The whole read buffer is zeroed for each read, and nearly all messages are tiny.
        self.0.read_buffer_size(2048).max_message_size(max_bytes).max_frame_size(max_bytes)
    }
}

/// For sockets that take no messages.
pub struct Deaf;

impl Receiver for Deaf {
    async fn receive(&self, _: Bytes) -> Result<(), Close> {
        Err(Close::Malformed("This socket only sends."))
    }
}

pub async fn refuse(socket: WebSocket, close: Close) {
    let outbox = Outbox::default();
    outbox.close(close);
    pump(socket, &outbox, &Deaf).await;
}

/// Runs until either side closes, or the other side goes silent or stops reading.
pub async fn pump(socket: WebSocket, outbox: &Outbox, receiver: &impl Receiver) {
    let (sink, mut stream) = socket.split();
    outbox.lend(sink);
    let was_heard = AtomicBool::new(true);
    let mut reading = std::pin::pin!(read(&mut stream, outbox, receiver, &was_heard));
    let mut writing = std::pin::pin!(write(outbox, receiver.framing()));
    tokio::select! {
        () = &mut reading => if outbox.is_closed() {
            let _ = timeout(GOODBYE_TIME, writing).await;
        },
        // Hanging up on unread data resets the connection, and the client would never see why.
        _ = &mut writing => drop(timeout(GOODBYE_TIME, reading).await),
        () = until_silent(outbox, &was_heard) => {}
    }
    drop(outbox.take_with_sink());
}

async fn until_silent(outbox: &Outbox, was_heard: &AtomicBool) {
    while was_heard.swap(false, Relaxed) {
        for _ in 0..STALL_TIME.as_secs() / PING_INTERVAL.as_secs() {
            sleep(PING_INTERVAL).await;
            outbox.send(Message::Ping(Bytes::new()));
        }
    }
}

async fn read(
    stream: &mut SplitStream<WebSocket>,
    outbox: &Outbox,
    receiver: &impl Receiver,
    was_heard: &AtomicBool,
) {
    let mut joiner = Joiner::new(receiver.framing());
    while let Some(message) = stream.next().await {
        was_heard.store(true, Relaxed);
        let outcome = match message {
            Ok(_) if outbox.is_closed() => Ok(()),
            Ok(Message::Binary(message)) => match joiner.take(message, outbox) {
                Ok(Some(whole)) => receiver.receive(whole).await,
                unfinished => unfinished.map(drop),
            },
            Ok(Message::Text(_)) => Err(Close::Malformed("This socket takes binary messages.")),
            Ok(_) => Ok(()),
            Err(error) => {
                if let Some(tungstenite::Error::Capacity(_)) =
                    error.source().and_then(|cause| cause.downcast_ref())
                {
                    outbox.close(Close::TOO_BIG);
                    // The rest of it cannot be read, and the client needs a moment to hear why.
                    sleep(GOODBYE_TIME).await;
                }
                return;
            }
        };
        if let Err(close) = outcome {
            outbox.close(close);
        }
    }
}

async fn write(outbox: &Outbox, framing: Framing) -> Option<()> {
    loop {
        outbox.until_due().await;
        let (messages, sink) = outbox.take_with_sink();
        let is_last = matches!(messages.last(), Some(Message::Close(_)));
        let mut sink = sink?;
        for message in framing.split(messages) {
            timeout(STALL_TIME, sink.feed(message)).await.ok()?.ok()?;
        }
        timeout(STALL_TIME, sink.flush()).await.ok()?.ok()?;
        if is_last {
            return Some(());
        }
        outbox.lend(sink);
    }
}

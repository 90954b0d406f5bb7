//! Moves messages between a WebSocket and the rest of the server.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use bytes::Bytes;
use futures_util::stream::SplitStream;
use futures_util::{SinkExt, StreamExt};
use hyper::upgrade::Upgraded;
use hyper_util::rt::TokioIo;
use tokio::time::{sleep, timeout};
use tokio_tungstenite::WebSocketStream;
use tungstenite::protocol::frame::Frame;
use tungstenite::protocol::frame::coding::{Data, OpCode};
use tungstenite::protocol::{Role, WebSocketConfig};
use tungstenite::{Error, Message};

use super::meter::Metered;
use super::parts::Joiner;
use super::{Close, Framing, Outbox, WebSocket};

const PING_INTERVAL: Duration = Duration::from_secs(25);
/// How long one message may take to come. From a client that sends no parts, that can be a whole script.
const STALL_TIME: Duration = Duration::from_secs(120);
const GOODBYE_TIME: Duration = Duration::from_secs(5);
/// tungstenite copies each frame into a buffer that never shrinks, so long messages go in fragments.
const FRAGMENT_BYTES: usize = 32 * 1024;
/// Enough for a client's goodbye.
const REFUSED_BYTES: usize = 1024;

pub(super) type Socket = WebSocketStream<Metered<TokioIo<Upgraded>>>;

pub trait Receiver {
    fn receive(&self, message: Bytes) -> impl Future<Output = Result<(), Close>> + Send;

    fn framing(&self) -> Framing {
        Framing::Whole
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
    pump(WebSocket { max_bytes: REFUSED_BYTES, ..socket }, &outbox, &Deaf).await;
}

/// Runs until either side closes, or the other side goes silent or stops reading.
pub async fn pump(socket: WebSocket, outbox: &Outbox, receiver: &impl Receiver) {
    let (sink, mut stream) = open(socket, outbox).await.split();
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

async fn open(WebSocket { io, max_bytes }: WebSocket, outbox: &Outbox) -> Socket {
    let config = WebSocketConfig::default()
        // The whole read buffer is zeroed for each read, and nearly all messages are tiny.
        .read_buffer_size(2048)
        .write_buffer_size(FRAGMENT_BYTES)
        // Answers to the pings of a client that does not read would pile up without end.
        .max_write_buffer_size(4 * FRAGMENT_BYTES)
        .max_message_size(Some(max_bytes))
        .max_frame_size(Some(max_bytes));
    Socket::from_raw_socket(Metered::new(io, outbox.new_meter(), max_bytes), Role::Server, Some(config)).await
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
    stream: &mut SplitStream<Socket>,
    outbox: &Outbox,
    receiver: &impl Receiver,
    was_heard: &AtomicBool,
) {
    let mut joiner = Joiner::new(receiver.framing(), outbox.new_meter());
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
                let Some(close) = reason_for(&error) else { return };
                outbox.close(close);
                // The rest of it cannot be read, and the client needs a moment to hear why.
                return sleep(GOODBYE_TIME).await;
            }
        };
        joiner.release();
        if let Err(close) = outcome {
            outbox.close(close);
        }
    }
}

/// `None` if the socket is simply broken.
fn reason_for(error: &Error) -> Option<Close> {
    match error {
        Error::Capacity(_) => Some(Close::TOO_BIG),
        Error::Io(error) => Close::for_refusal(error.get_ref()?.downcast_ref()?),
        _ => None,
    }
}

async fn write(outbox: &Outbox, framing: Framing) -> Option<()> {
    loop {
        outbox.until_due().await;
        let (messages, sink) = outbox.take_with_sink();
        let is_last = matches!(messages.last(), Some(Message::Close(_)));
        let mut sink = sink?;
        let messages = framing.split(messages);
        outbox.note_writing(&messages);
        for message in messages.into_iter().flat_map(fragments) {
            sink.feed(message).await.ok()?;
        }
        sink.flush().await.ok()?;
        if is_last {
            return Some(());
        }
        outbox.lend(sink);
    }
}

fn fragments(message: Message) -> impl Iterator<Item = Message> {
    let kind = if message.is_text() { Data::Text } else { Data::Binary };
    let (short, long) = match message.len() <= FRAGMENT_BYTES {
        true => (Some(message), Bytes::new()),
        false => (None, message.into_data()),
    };
    short.into_iter().chain((0..long.len()).step_by(FRAGMENT_BYTES).map(move |start| {
        let (end, kind) =
            (long.len().min(start + FRAGMENT_BYTES), if start == 0 { kind } else { Data::Continue });
        Message::Frame(Frame::message(long.slice(start..end), OpCode::Data(kind), end == long.len()))
    }))
}

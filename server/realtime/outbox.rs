//! The messages on their way to one socket.

use std::task::{Context, Poll, Waker};
use std::time::Duration;

use futures_util::SinkExt;
use futures_util::stream::SplitSink;
use parking_lot::Mutex;
use tokio::sync::Notify;
use tokio::time::{Instant, timeout_at};
use tungstenite::Message;
use tungstenite::protocol::CloseFrame;

use super::Meter;
use super::pump::Socket;
use crate::platform::limits::MAX_UNSENT_BYTES;

pub type Sink = SplitSink<Socket, Message>;

/// A bigger message is left to the socket's own task.
const DIRECT_BYTES: usize = 4096;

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

impl Close {
    pub const UNCONFIRMED: Self = Self::TryAgain("Your access could not be confirmed.");
    pub const RENAMED: Self = Self::TryAgain("Your name has changed.");
    pub const NO_ROOM: Self = Self::TryAgain("The server has no room for this much right now.");
    pub const TOO_BIG: Self = Self::OverLimit("The message is too big.");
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
        Self::Close(Some(CloseFrame { code: code.into(), reason: reason.into() }))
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
    /// The bytes that the socket's task has taken, and is still writing.
    writing: usize,
    meter: Meter,
    closed: bool,
    /// When the socket's task must write, if it has anything to.
    due: Option<Instant>,
    /// When the last write was made, and the one before it.
    last_writes: [Option<Instant>; 2],
    /// Lent by the socket's task while it has nothing to do. Waking that task costs as much as the write itself.
    idle_sink: Option<Sink>,
}

fn size(message: &Message) -> usize {
    size_of::<Message>() + message.len()
}

impl Queue {
    /// Gives the message back if it has to wait.
    fn write_directly(&mut self, message: Message, now: Instant) -> Option<Message> {
        let context = &mut Context::from_waker(Waker::noop());
        let may_go = self.due.is_none() && !self.closed && size(&message) <= DIRECT_BYTES;
        let Some(sink) = self.idle_sink.as_mut().filter(|_| may_go) else { return Some(message) };
        if !matches!(sink.poll_ready_unpin(context), Poll::Ready(Ok(()))) {
            return Some(message);
        }
        let is_written = sink.start_send_unpin(message).is_ok()
            && matches!(sink.poll_flush_unpin(context), Poll::Ready(Ok(())));
        // The task's next flush finishes a write that was cut short, or finds the socket broken.
        self.note_write(now);
        self.due = (!is_written).then_some(now);
        None
    }

    fn note_write(&mut self, now: Instant) {
        self.last_writes = [Some(now), self.last_writes[0]];
    }

    fn push(&mut self, message: Message, due: Instant) {
        self.bytes += size(&message);
        self.largest = self.largest.max(size(&message));
        self.messages.push(message);
        // One message may be a whole script, which says nothing about its reader.
        if self.bytes - self.largest > MAX_UNSENT_BYTES {
            self.give_up(Close::TryAgain("This connection fell too far behind."));
        } else if self.meter.set(self.bytes + self.writing).is_err() {
            self.give_up(Close::NO_ROOM);
        }
        self.due = Some(self.due.map_or(due, |earlier| earlier.min(due)));
    }

    /// The client fetches what it has missed when it connects again.
    fn give_up(&mut self, close: Close) {
        (self.messages, self.bytes, self.closed) = (vec![close.into()], 0, true);
        self.note_writing(self.writing);
    }

    /// Never more than was taken, so there is room for it.
    fn note_writing(&mut self, bytes: usize) {
        self.writing = bytes;
        let _ = self.meter.set(self.bytes + bytes);
    }
}

impl Outbox {
    pub fn new(meter: Meter) -> Self {
        Self { queue: Mutex::new(Queue { meter, ..Queue::default() }), filled: Notify::new() }
    }

    /// For whatever else the socket keeps in memory.
    pub fn new_meter(&self) -> Meter {
        self.queue.lock().meter.sibling()
    }

    /// Never waits, and never drops a message from a socket that stays open: a slow reader is closed.
    pub fn send(&self, message: Message) {
        self.send_paced(message, Duration::ZERO);
    }

    /// Like `send`, but in a stream of messages no sooner than `pace` after the last write, so that they share system calls.
    pub fn send_paced(&self, message: Message, pace: Duration) {
        let mut queue = self.queue.lock();
        if queue.closed {
            return;
        }
        queue.closed = matches!(message, Message::Close(_));
        let (now, was_due) = (Instant::now(), queue.due);
        let due = match queue.last_writes {
            [Some(last), Some(before)] if last < before + 2 * pace => now.max(last + pace),
            _ => now,
        };
        if let Some(message) = if due == now { queue.write_directly(message, now) } else { Some(message) } {
            queue.push(message, due);
        }
        if queue.due != was_due {
            self.filled.notify_one();
        }
    }

    pub fn close(&self, close: Close) {
        self.send(close.into());
    }

    pub fn is_closed(&self) -> bool {
        self.queue.lock().closed
    }

    /// Waits until messages are due. A close, if there is one, is the last of them.
    pub async fn take(&self) -> Vec<Message> {
        self.until_due().await;
        self.take_with_sink().0
    }

    pub(super) async fn until_due(&self) {
        loop {
            let due = self.queue.lock().due;
            match due {
                Some(due) if due <= Instant::now() => return,
                Some(due) => _ = timeout_at(due, self.filled.notified()).await,
                None => self.filled.notified().await,
            }
        }
    }

    pub(super) fn lend(&self, sink: Sink) {
        let mut queue = self.queue.lock();
        queue.idle_sink = Some(sink);
        queue.note_writing(0);
    }

    /// For when what was taken has been compressed.
    pub(super) fn note_writing(&self, messages: &[Message]) {
        let mut queue = self.queue.lock();
        let bytes = queue.writing.min(messages.iter().map(size).sum());
        queue.note_writing(bytes);
    }

    /// In one step, so that no later message can be written ahead of these.
    pub(super) fn take_with_sink(&self) -> (Vec<Message>, Option<Sink>) {
        let mut queue = self.queue.lock();
        (queue.writing, queue.bytes, queue.largest, queue.due) = (queue.bytes, 0, 0, None);
        queue.note_write(Instant::now());
        (std::mem::take(&mut queue.messages), queue.idle_sink.take())
    }
}

//! Counts what a socket keeps in memory against its person's share.

use std::io::{self, Cursor};
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tungstenite::protocol::frame::FrameHeader;
use tungstenite::protocol::frame::coding::{Data, OpCode};

use super::Close;
use crate::platform::budget::{Budget, Hold, Party};
use crate::platform::error::Result;

/// Less is not counted, so everyday edits go on however much their author holds elsewhere.
const STEP_BYTES: usize = 64 * 1024;

/// The default counts nothing.
#[derive(Default)]
pub struct Meter {
    account: Option<(Budget, Party)>,
    hold: Hold,
}

impl Meter {
    pub fn new(budget: Budget, party: Party) -> Self {
        Self { hold: budget.lasting(party.clone()), account: Some((budget, party)) }
    }

    /// Another of the same person's.
    pub fn sibling(&self) -> Self {
        self.account.clone().map_or_else(Self::default, |(budget, party)| Self::new(budget, party))
    }

    /// Going down never fails.
    pub fn set(&mut self, bytes: usize) -> Result<(), Close> {
        self.try_set(bytes).map_err(|error| Close::for_refusal(&error).unwrap_or(Close::NO_ROOM))
    }

    fn try_set(&mut self, bytes: usize) -> Result<()> {
        self.hold.resize(bytes / STEP_BYTES * STEP_BYTES)
    }
}

/// Reads the frames' headers as they pass, because tungstenite makes room for all that one announces. A frame for which
/// there is no room fails the read with the budget's refusal.
pub struct Metered<S> {
    socket: S,
    meter: Meter,
    max_bytes: usize,
    header: Vec<u8>,
    /// Of the frame that is passing.
    payload_left: u64,
    /// tungstenite's buffer never shrinks.
    largest_frame: usize,
    /// The fragments that it has collected of the latest message.
    collected: usize,
    is_unfinished: bool,
}

impl<S> Metered<S> {
    pub fn new(socket: S, meter: Meter, max_bytes: usize) -> Self {
        let header = Vec::new();
        Self {
            socket,
            meter,
            max_bytes,
            header,
            payload_left: 0,
            largest_frame: 0,
            collected: 0,
            is_unfinished: false,
        }
    }

    fn watch(&mut self, mut bytes: &[u8]) -> Result<()> {
        loop {
            let passing = self.payload_left.min(bytes.len() as u64);
            self.payload_left -= passing;
            let Some((byte, rest)) = bytes[passing as usize..].split_first() else { return Ok(()) };
            bytes = rest;
            self.header.push(*byte);
            // tungstenite will refuse a bad header itself.
            if let Some(parsed) = FrameHeader::parse(&mut Cursor::new(&self.header)).transpose() {
                self.header.clear();
                parsed.map_or(Ok(()), |(header, length)| self.begin_frame(&header, length))?;
            }
        }
    }

    fn begin_frame(&mut self, header: &FrameHeader, length: u64) -> Result<()> {
        self.payload_left = length;
        // One that is too big is refused as such, which unlike a lack of room is final.
        let Some(length) = usize::try_from(length).ok().filter(|it| *it <= self.max_bytes) else {
            return Ok(());
        };
        self.largest_frame = self.largest_frame.max(length);
        if !self.is_unfinished {
            self.collected = 0;
        }
        if let OpCode::Data(kind) = header.opcode {
            self.is_unfinished = !header.is_final;
            self.collected += if self.is_unfinished || kind == Data::Continue { length } else { 0 };
        }
        self.meter.try_set(self.largest_frame + self.collected)
    }
}

impl<S: AsyncRead + Unpin> AsyncRead for Metered<S> {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        buffer: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        let before = buffer.filled().len();
        ready!(Pin::new(&mut self.socket).poll_read(context, buffer))?;
        Poll::Ready(self.watch(&buffer.filled()[before..]).map_err(io::Error::other))
    }
}

impl<S: AsyncWrite + Unpin> AsyncWrite for Metered<S> {
    fn poll_write(mut self: Pin<&mut Self>, context: &mut Context, bytes: &[u8]) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.socket).poll_write(context, bytes)
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.socket).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.socket).poll_shutdown(context)
    }
}

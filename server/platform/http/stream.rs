//! A client's socket, which fails once the client stops reading or its connection is evicted. It outlives HTTP when it
//! becomes a WebSocket.

use std::io::{self, ErrorKind, IoSlice};
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;

use socket2::{SockRef, TcpKeepalive};
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::TcpStream;
use tokio::time::{Sleep, sleep};
use tokio_util::sync::WaitForCancellationFutureOwned;

use super::Client;

pub struct ClientStream {
    socket: TcpStream,
    client: Arc<Client>,
    evicted: Pin<Box<WaitForCancellationFutureOwned>>,
    /// Runs while a write is waiting for the client.
    stalled: Option<Pin<Box<Sleep>>>,
}

impl ClientStream {
    pub fn new(socket: TcpStream, client: Arc<Client>) -> Self {
        let _ = tune(&socket);
        let evicted = Box::pin(client.connection.evicted().clone().cancelled_owned());
        Self { socket, client, evicted, stalled: None }
    }

    fn unless_stalled(
        &mut self,
        context: &mut Context,
        write: Poll<io::Result<usize>>,
    ) -> Poll<io::Result<usize>> {
        if write.is_ready() {
            self.stalled = None;
            return write;
        }
        let stalled = self.stalled.get_or_insert_with(|| Box::pin(sleep(self.client.edge.timeout)));
        stalled.as_mut().poll(context).map(|()| Err(ErrorKind::TimedOut.into()))
    }
}

fn tune(socket: &TcpStream) -> io::Result<()> {
    // Edits are tiny and must not wait for more to fill a packet.
    socket.set_nodelay(true)?;
    // A laptop that is shut never says goodbye, and its idle connections would stay for ever.
    SockRef::from(socket).set_tcp_keepalive(&TcpKeepalive::new().with_time(Duration::from_secs(120)))?;
    // The kernel would take megabytes for each reader, and say nothing of a slow one's progress until a third had gone.
    #[cfg(target_os = "linux")]
    SockRef::from(socket).set_tcp_notsent_lowat(128 * 1024)?;
    Ok(())
}

impl AsyncRead for ClientStream {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        buffer: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        if self.evicted.as_mut().poll(context).is_ready() {
            return Poll::Ready(Err(ErrorKind::ConnectionAborted.into()));
        }
        Pin::new(&mut self.socket).poll_read(context, buffer)
    }
}

impl AsyncWrite for ClientStream {
    fn poll_write(mut self: Pin<&mut Self>, context: &mut Context, bytes: &[u8]) -> Poll<io::Result<usize>> {
        let write = Pin::new(&mut self.socket).poll_write(context, bytes);
        self.unless_stalled(context, write)
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        slices: &[IoSlice],
    ) -> Poll<io::Result<usize>> {
        let write = Pin::new(&mut self.socket).poll_write_vectored(context, slices);
        self.unless_stalled(context, write)
    }

    fn is_write_vectored(&self) -> bool {
        self.socket.is_write_vectored()
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.socket).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.socket).poll_shutdown(context)
    }
}

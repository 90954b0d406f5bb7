//! Clients that are slow, stalled or many, against a server whose bounds are turned down.

mod connections;
mod downloads;
mod requests;
mod sockets;

use std::time::Duration;

use prose_studio::Config;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpSocket, TcpStream};
use tokio::time::timeout;

use crate::support::{Caller, TIMEOUT, Team};

const MIB: usize = 1024 * 1024;
const SHORT_TIMEOUT: Duration = Duration::from_secs(4);

async fn reconfigured(mut team: Team, change: impl FnOnce(&mut Config)) -> Team {
    change(&mut team.studio.config);
    team.restart().await
}

/// A connection whose every byte the test sends and reads itself.
struct Wire(TcpStream);

impl Wire {
    async fn open(caller: &Caller) -> Self {
        let socket = TcpSocket::new_v4().unwrap();
        // Or the kernel would read a whole answer on behalf of a test that reads nothing.
        socket.set_recv_buffer_size(64 * 1024).unwrap();
        Self(socket.connect(caller.address).await.unwrap())
    }

    /// Sends the head of a request such as `GET /projects`. Each of `headers` ends in a line break.
    async fn begin(caller: &Caller, request: &str, headers: &str) -> Self {
        let own =
            caller.headers.iter().map(|(name, value)| format!("{name}: {}\r\n", value.to_str().unwrap()));
        let (request, own) = (request.replacen(' ', " /api/v1", 1), own.collect::<String>());
        let mut wire = Self::open(caller).await;
        wire.send(format!("{request} HTTP/1.1\r\nhost: studio\r\n{own}{headers}\r\n")).await;
        wire
    }

    /// Begins a request with a body. The server's first answer is 100 if it has room for it.
    async fn announce(caller: &Caller, request: &str, bytes: usize) -> (Self, String) {
        let headers = format!("content-length: {bytes}\r\nexpect: 100-continue\r\n");
        let mut wire = Self::begin(caller, request, &headers).await;
        let head = wire.head().await;
        (wire, head)
    }

    async fn send(&mut self, bytes: impl AsRef<[u8]>) {
        self.0.write_all(bytes.as_ref()).await.unwrap();
    }

    /// Of the next answer, from its status on.
    async fn head(&mut self) -> String {
        let mut head = Vec::new();
        while !head.ends_with(b"\r\n\r\n") {
            head.push(timeout(TIMEOUT, self.0.read_u8()).await.expect("an answer").unwrap());
        }
        String::from_utf8(head.split_off("HTTP/1.1 ".len())).unwrap()
    }

    /// All that comes until the server hangs up.
    async fn rest(&mut self) -> Vec<u8> {
        let mut rest = Vec::new();
        let _ = timeout(TIMEOUT, self.0.read_to_end(&mut rest)).await.expect("the server hangs up");
        rest
    }
}

#[track_caller]
fn assert_status(head: &str, status: u16) {
    assert!(head.starts_with(&status.to_string()), "{head}");
}

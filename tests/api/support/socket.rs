//! Clients for the two sockets.

use futures_util::{SinkExt, StreamExt};
use serde_json::Value;
use tokio::net::TcpStream;
use tokio::time::{Instant, timeout_at};
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::{Error, Message};
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, connect_async_with_config};
use yrs::encoding::read::{Cursor, Read};
use yrs::encoding::write::Write;
use yrs::updates::decoder::Decode;
use yrs::updates::encoder::Encode;
use yrs::{Any, Doc, Map, ReadTxn, StateVector, Transact, Update};

use super::{Caller, TIMEOUT};

pub struct Socket(WebSocketStream<MaybeTlsStream<TcpStream>>);

impl Socket {
    /// The error is the status of the refused handshake.
    pub async fn open(caller: &Caller, path: &str) -> Result<Self, u16> {
        let mut request = format!("ws://{}/api/v1{path}", caller.address).into_client_request().unwrap();
        request.headers_mut().extend(caller.headers.clone());
        match connect_async_with_config(request, None, true).await {
            Ok((socket, _)) => Ok(Self(socket)),
            Err(Error::Http(response)) => Err(response.status().as_u16()),
            Err(error) => panic!("{error}"),
        }
    }

    pub async fn send(&mut self, message: Vec<u8>) {
        self.0.send(Message::binary(message)).await.unwrap();
    }

    /// The error is the close code.
    pub async fn next(&mut self) -> Result<Vec<u8>, u16> {
        // One deadline for the whole wait, because the server's pings never end.
        let deadline = Instant::now() + TIMEOUT;
        loop {
            match timeout_at(deadline, self.0.next()).await.expect("a message").unwrap().unwrap() {
                Message::Close(frame) => return Err(frame.unwrap().code.into()),
                Message::Ping(_) => {}
                message => return Ok(message.into_data().into()),
            }
        }
    }

    /// Reads to the end, and fails if anything is called saved on the way.
    pub async fn close_code(&mut self) -> u16 {
        loop {
            match self.next().await {
                Ok(message) => assert_ne!(message[0], 102),
                Err(code) => return code,
            }
        }
    }

    pub async fn wait_for_event(&mut self, expected: Value) {
        while serde_json::from_slice::<Value>(&self.next().await.unwrap()).unwrap() != expected {}
    }
}

pub fn framed(header: &[u8], payload: &[u8]) -> Vec<u8> {
    let mut message = header.to_vec();
    message.write_buf(payload);
    message
}

/// Behaves as a stock y-websocket client does.
pub struct Editor {
    pub socket: Socket,
    pub doc: Doc,
    pub presences: Vec<(u64, Value)>,
    pub echoes: Vec<Vec<u8>>,
    /// Whether to answer the server's SyncStep1.
    pub answers: bool,
    pub requests_seen: usize,
}

impl Editor {
    pub async fn join(caller: &Caller, script: &str) -> Self {
        Self::rejoin(caller, script, Doc::new()).await
    }

    pub async fn rejoin(caller: &Caller, script: &str, doc: Doc) -> Self {
        let socket = Socket::open(caller, &format!("/sync/{script}")).await.unwrap();
        let mut editor =
            Self { socket, doc, presences: vec![], echoes: vec![], answers: true, requests_seen: 0 };
        editor.catch_up().await;
        editor
    }

    /// A round trip, after which all that the server sent before has been handled.
    pub async fn catch_up(&mut self) {
        let known = self.doc.transact().state_vector().encode_v1();
        self.socket.send(framed(&[0, 0], &known)).await;
        while !self.step().await.starts_with(&[0, 1]) {}
    }

    /// Handles one message, and returns it.
    pub async fn step(&mut self) -> Vec<u8> {
        let message = self.socket.next().await.expect("an open socket");
        let payload = |from: usize| Cursor::new(&message[from..]).read_buf().unwrap().to_vec();
        match message[..] {
            [0, 0, ..] => {
                self.requests_seen += 1;
                let missing =
                    self.doc.transact().encode_diff_v1(&StateVector::decode_v1(&payload(2)).unwrap());
                if self.answers {
                    self.socket.send(framed(&[0, 1], &missing)).await;
                }
            }
            [0, ..] => self.doc.transact_mut().apply_update(Update::decode_v1(&payload(2)).unwrap()).unwrap(),
            [1, ..] => {
                let states = payload(1);
                let mut cursor = Cursor::new(&states);
                for _ in 0..cursor.read_var::<u32>().unwrap() {
                    let (client, _clock): (u64, u32) =
                        (cursor.read_var().unwrap(), cursor.read_var().unwrap());
                    self.presences
                        .push((client, serde_json::from_str(cursor.read_string().unwrap()).unwrap()));
                }
            }
            _ => self.echoes.push(message.clone()),
        }
        message
    }

    /// Makes an edit without sending it.
    pub fn write(&self, map: &str, key: &str, value: impl Into<Any>) -> Vec<u8> {
        let map = self.doc.get_or_insert_map(map);
        let mut transaction = self.doc.transact_mut();
        map.insert(&mut transaction, key, value.into());
        transaction.encode_update_v1()
    }

    pub async fn send_update(&mut self, update: &[u8]) {
        self.socket.send(framed(&[0, 2], update)).await;
    }

    pub async fn set(&mut self, map: &str, key: &str, value: impl Into<Any>) {
        let update = self.write(map, key, value);
        self.send_update(&update).await;
    }

    pub fn get(&self, map: &str, key: &str) -> Option<String> {
        let map = self.doc.get_or_insert_map(map);
        let transaction = self.doc.transact();
        map.get(&transaction, key).map(|value| value.to_string(&transaction))
    }

    pub async fn ask_if_saved(&mut self) {
        self.socket.send(vec![102, 7]).await;
    }

    pub async fn saved(&mut self) {
        self.ask_if_saved().await;
        self.echo().await;
    }

    pub async fn echo(&mut self) {
        while self.echoes.is_empty() {
            self.step().await;
        }
        assert_eq!(self.echoes.remove(0), [102, 7]);
    }

    pub async fn announce(&mut self, client: u64, clock: u32, state: Value) {
        let mut states = vec![1];
        states.write_var(client);
        states.write_var(clock);
        states.write_string(&state.to_string());
        self.socket.send(framed(&[1], &states)).await;
    }
}

//! One simulated person: a real document on a real socket.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use futures_util::{SinkExt, StreamExt};
use tokio::sync::{mpsc, oneshot};
use tokio_tungstenite::tungstenite::Message;
use yrs::encoding::read::{Cursor, Read};
use yrs::encoding::write::Write;
use yrs::updates::decoder::Decode;
use yrs::updates::encoder::Encode;
use yrs::{Doc, Map, ReadTxn, StateVector, Transact, TransactionMut, Update, WriteTxn};

use crate::{Load, connect};

const SAVE_MARK: u8 = 102;
const SENTENCES: usize = 30;
pub const BLOCKS: usize = 300;

pub struct Stopwatch {
    pub zero: Instant,
    /// How long each edit took to reach each other person.
    pub delays: Mutex<Vec<Duration>>,
    /// How long each took to be called saved.
    pub saves: Mutex<Vec<Duration>>,
}

impl Stopwatch {
    /// Edits carry their time and their author in their text, so that this works whatever a server does to them.
    fn stamp(&self, person: usize) -> String {
        format!("@t{:012}{person:05}", self.zero.elapsed().as_micros())
    }

    fn read_stamps(&self, update: &[u8], reader: usize) {
        for stamp in update.windows(19).filter(|part| part.starts_with(b"@t")) {
            let number = |digits: &[u8]| str::from_utf8(digits).ok()?.parse::<u64>().ok();
            if let Some(sent) = number(&stamp[2..14]).filter(|_| number(&stamp[14..]) != Some(reader as u64))
            {
                self.delays.lock().unwrap().push(self.zero.elapsed() - Duration::from_micros(sent));
            }
        }
    }
}

#[derive(Clone)]
pub struct Person {
    pub doc: Doc,
    number: usize,
    /// Hocuspocus wants the room's name before each message.
    prefix: Vec<u8>,
    outgoing: mpsc::UnboundedSender<Vec<u8>>,
    stopwatch: Arc<Stopwatch>,
}

impl Person {
    /// Returns once the document has arrived.
    pub async fn join(
        load: &Load,
        room: &str,
        number: usize,
        stopwatch: Arc<Stopwatch>,
    ) -> anyhow::Result<Self> {
        let url = format!("{}/{room}", load.urls[number % load.urls.len()]);
        let (mut sink, mut stream) = connect(load, &url).await?.split();
        let (outgoing, mut queue) = mpsc::unbounded_channel();
        let mut person = Self { doc: Doc::new(), number, prefix: Vec::new(), outgoing, stopwatch };
        if load.hocuspocus {
            person.prefix.write_string(room);
            person.send(&[2, 0], load.token.as_bytes());
        }
        person.send(&[0, 0], &StateVector::default().encode_v1());

        tokio::spawn(async move {
            while let Some(message) = queue.recv().await {
                sink.send(Message::binary(message)).await.expect("the server stays up");
            }
        });
        let (synced, is_synced) = oneshot::channel();
        let (reader, mut synced) = (person.clone(), Some(synced));
        tokio::spawn(async move {
            while let Some(Ok(message)) = stream.next().await {
                match message {
                    Message::Binary(message) if reader.receive(&message) => {
                        _ = synced.take().map(|it| it.send(()))
                    }
                    Message::Close(frame) => eprintln!("closed: {frame:?}"),
                    _ => {}
                }
            }
        });
        is_synced.await?;
        Ok(person)
    }

    /// Whether this was the answer to our SyncStep1.
    fn receive(&self, message: &[u8]) -> bool {
        const SYNC: u8 = 0;
        const HOCUSPOCUS_SYNC_REPLY: u8 = 4;
        if let [SAVE_MARK, 8, asked @ ..] = message {
            let asked = Duration::from_micros(u64::from_le_bytes(asked.try_into().unwrap()));
            self.stopwatch.saves.lock().unwrap().push(self.stopwatch.zero.elapsed() - asked);
        }
        let Some([SYNC | HOCUSPOCUS_SYNC_REPLY, step, rest @ ..]) = message.strip_prefix(&self.prefix[..])
        else {
            return false;
        };
        let mut cursor = Cursor::new(rest);
        let payload = cursor.read_buf().unwrap();
        if *step == 0 {
            self.send(
                &[0, 1],
                &self.doc.transact().encode_diff_v1(&StateVector::decode_v1(payload).unwrap()),
            );
        } else {
            self.stopwatch.read_stamps(payload, self.number);
            self.doc.transact_mut().apply_update(Update::decode_v1(payload).unwrap()).unwrap();
        }
        *step == 1
    }

    fn send(&self, header: &[u8], payload: &[u8]) {
        let mut message = [&self.prefix, header].concat();
        message.write_buf(payload);
        let _ = self.outgoing.send(message);
    }

    fn change(&self, edit: impl FnOnce(&mut TransactionMut)) {
        let mut transaction = self.doc.transact_mut();
        edit(&mut transaction);
        self.send(&[0, 2], &transaction.encode_update_v1());
    }

    pub fn write_script(&self) {
        self.change(|transaction| {
            for sentence in 0..SENTENCES {
                set(transaction, "kinds", format!("s{sentence}"), "sentence".into());
                set(transaction, "places", format!("s{sentence}"), format!("root|sub|a{sentence:02}"));
            }
            for block in 0..BLOCKS {
                set(transaction, "kinds", format!("b{block}"), "text.say".into());
                set(
                    transaction,
                    "places",
                    format!("b{block}"),
                    format!("s{}|then|a{block:03}", block % SENTENCES),
                );
                set(transaction, "values", format!("b{block}|1"), format!("line {block}"));
            }
        });
    }

    /// Types into a block, and one time in four also moves it.
    pub fn edit(&self, asks_if_saved: bool) {
        let block = rand::random_range(0..BLOCKS);
        self.change(|transaction| {
            set(transaction, "values", format!("b{block}|1"), self.stopwatch.stamp(self.number));
            if rand::random_ratio(1, 4) {
                let place =
                    format!("s{}|then|a{:03}", rand::random_range(0..SENTENCES), rand::random_range(0..999));
                set(transaction, "places", format!("b{block}"), place);
            }
        });
        if asks_if_saved {
            self.send(&[SAVE_MARK], &(self.stopwatch.zero.elapsed().as_micros() as u64).to_le_bytes());
        }
    }

    pub fn show_presence(&self, clock: usize) {
        let mut states = vec![1];
        states.write_var(self.doc.client_id().get());
        states.write_var(clock + 1);
        states.write_string(&format!(r#"{{"selection":["b{}"]}}"#, rand::random_range(0..BLOCKS)));
        self.send(&[1], &states);
    }

    /// What each block says, in the order of their numbers.
    pub fn texts(&self) -> Vec<String> {
        let (values, transaction) = (self.doc.get_or_insert_map("values"), self.doc.transact());
        let text =
            |block| values.get(&transaction, &format!("b{block}|1")).map(|it| it.to_string(&transaction));
        (0..BLOCKS).filter_map(text).collect()
    }
}

fn set(transaction: &mut TransactionMut, map: &str, key: String, value: String) {
    transaction.get_or_insert_map(map).insert(transaction, key, value);
}

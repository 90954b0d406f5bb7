//! Reads a `Load` as JSON on stdin, puts it on a server over loopback, and prints what that cost the server.

mod page;
mod person;

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::ensure;
use futures_util::future::{join_all, try_join_all};
use futures_util::{StreamExt, TryStreamExt, stream};
use person::{BLOCKS, Person, Stopwatch};
use serde::Deserialize;
use tokio::net::TcpStream;
use tokio::time::{sleep, sleep_until};
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream};
use yrs::{ReadTxn, Transact};

/// Long enough for each server's delayed work, such as storing and compiling, to be counted.
const SETTLING_TIME: Duration = Duration::from_secs(3);

const WARM_UP_EDITS: usize = 8;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Load {
    /// People take these in turn.
    urls: Vec<String>,
    token: String,
    hocuspocus: bool,
    /// The server's processes.
    pids: Vec<u32>,
    rooms: Vec<String>,
    /// In each room.
    people: usize,
    /// By each person, evenly over `seconds`; with no seconds, as fast as they can.
    edits: usize,
    presences: usize,
    seconds: f64,
    /// For each room, its project's address. With these, each person behaves like the editor's page.
    projects: Vec<String>,
}

async fn connect(load: &Load, url: &str) -> anyhow::Result<WebSocketStream<MaybeTlsStream<TcpStream>>> {
    ensure!(url.starts_with("ws://127.0.0.1:"), "load goes to loopback only");
    let mut request = url.into_client_request()?;
    request.headers_mut().insert("authorization", format!("Bearer {}", load.token).parse()?);
    let config = WebSocketConfig::default().read_buffer_size(4096);
    Ok(tokio_tungstenite::connect_async_with_config(request, Some(config), true).await?.0)
}

/// The 99th percentile and the greatest, in milliseconds.
fn worst(delays: &Mutex<Vec<Duration>>) -> [Option<f64>; 2] {
    let mut delays = delays.lock().unwrap();
    delays.sort();
    [delays.get(delays.len() * 99 / 100), delays.last()].map(|delay| Some(delay?.as_secs_f64() * 1000.0))
}

impl Load {
    fn cpu_ms(&self) -> f64 {
        let ticks = |pid: &u32| -> f64 {
            let stat = std::fs::read_to_string(format!("/proc/{pid}/stat")).unwrap();
            stat.rsplit(") ")
                .next()
                .unwrap()
                .split(' ')
                .skip(11)
                .take(2)
                .map(|it| it.parse::<f64>().unwrap())
                .sum()
        };
        10.0 * self.pids.iter().map(ticks).sum::<f64>()
    }

    fn memory_mib(&self) -> f64 {
        let kib = |pid: &u32| -> f64 {
            let status = std::fs::read_to_string(format!("/proc/{pid}/status")).unwrap();
            status.split("VmRSS:").nth(1).unwrap().split_whitespace().next().unwrap().parse().unwrap()
        };
        self.pids.iter().map(kib).sum::<f64>() / 1024.0
    }

    async fn pace(&self, count: usize, act: impl Fn(usize)) {
        let (start, phase) = (tokio::time::Instant::now(), rand::random::<f64>());
        for step in 0..count {
            match self.seconds > 0.0 {
                true => {
                    sleep_until(
                        start + Duration::from_secs_f64(self.seconds * (step as f64 + phase) / count as f64),
                    )
                    .await
                }
                false => tokio::task::yield_now().await,
            }
            act(step);
        }
    }
}

async fn converge(room: &[Person]) -> anyhow::Result<()> {
    let started = Instant::now();
    let state = |person: &Person| person.doc.transact().state_vector();
    while room.iter().any(|person| state(person) != state(&room[0])) {
        ensure!(started.elapsed() < Duration::from_secs(120), "a room did not converge");
        sleep(Duration::from_millis(50)).await;
    }
    let texts = room[0].texts();
    ensure!(
        texts.len() == BLOCKS && room.iter().all(|person| person.texts() == texts),
        "a room's copies differ"
    );
    Ok(())
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> anyhow::Result<()> {
    let load: Load = serde_json::from_reader(std::io::stdin())?;
    let asks_if_saved = !load.projects.is_empty();
    let stopwatch =
        Arc::new(Stopwatch { zero: Instant::now(), delays: Default::default(), saves: Default::default() });
    let fill = async |(index, name): (usize, &String)| {
        let mut room = Vec::new();
        for seat in 0..load.people {
            room.push(Person::join(&load, name, index * load.people + seat, stopwatch.clone()).await?);
            if let Some(project) = load.projects.get(index) {
                page::open(&load, project).await?;
            }
        }
        room[0].write_script();
        converge(&room).await.map(|()| room)
    };
    let rooms: Vec<Vec<Person>> =
        stream::iter(load.rooms.iter().enumerate()).map(fill).buffered(32).try_collect().await?;
    // What is measured is a server in its stride, with its JIT warm and its first compiles behind it.
    for _ in 0..load.edits.min(WARM_UP_EDITS) {
        rooms.iter().flatten().for_each(|person| person.edit(asks_if_saved));
        sleep(Duration::from_millis(200) + Duration::from_micros(100) * (rooms.len() * load.people) as u32)
            .await;
    }
    sleep(SETTLING_TIME).await;
    stopwatch.delays.lock().unwrap().clear();
    stopwatch.saves.lock().unwrap().clear();

    let cpu_before = load.cpu_ms();
    let work = async |person: &Person| {
        let editing = load.pace(load.edits, |_| person.edit(asks_if_saved));
        tokio::join!(editing, load.pace(load.presences, |step| person.show_presence(step)));
    };
    join_all(rooms.iter().flatten().map(work)).await;
    let memory_mib = load.memory_mib();
    sleep(SETTLING_TIME).await;
    try_join_all(rooms.iter().map(|room| converge(room))).await?;

    let edits = rooms.len() * load.people * load.edits;
    let cpu_ms_for_1000 = (load.cpu_ms() - cpu_before) * 1000.0 / edits.max(1) as f64;
    let result = serde_json::json!({
        "cpuMsFor1000": cpu_ms_for_1000,
        "memoryMib": memory_mib,
        "delayMs": worst(&stopwatch.delays),
        "savedMs": worst(&stopwatch.saves),
        "texts": rooms.iter().take(20).map(|room| room[0].texts()).collect::<Vec<_>>(),
    });
    println!("{result}");
    Ok(())
}

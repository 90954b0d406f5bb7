//! The runtime beside Lua, on the same workloads. Run it with `bench/runtime/run [WORKLOAD]`.

use std::process::Command;

use cpu_time::ThreadTime;
use prose_runtime::{Board, Call, Host, NewObject, Runtime, Source, Value};

/// A workload, its objects and its ticks.
const RUNS: &[(&str, u64, u64)] = &[
    ("polling", 1, 200_000),
    ("polling", 4, 50_000),
    ("polling", 10, 20_000),
    ("polling", 1_000, 1_000),
    ("polling", 100_000, 40),
    ("messages", 1_000, 300),
    ("messages", 100_000, 5),
    ("host", 1_000, 500),
    ("host", 100_000, 5),
    ("waits", 1_000, 1_000),
    ("loops", 1, 10),
    ("functions", 1, 10),
    ("keys", 1, 30),
    ("text", 1, 100),
    ("append", 1, 100),
    ("index", 1, 200),
    ("each", 1, 200),
    ("sort", 1, 30),
    ("grid", 1, 30),
    ("inventory", 1, 100),
];
const PEERS: [&[&str]; 3] = [&["lua5.4"], &["luajit", "-joff"], &["luajit"]];
const ROUNDS: usize = 3;
/// The timed ticks come after these, so that LuaJIT has compiled its traces. harness.lua does the same.
const WARM_TICKS: u64 = 3;

/// The same game as host.c.
struct Game(Vec<[f64; 2]>);

impl Host for Game {
    fn function(&mut self, name: &str) -> Option<u32> {
        ["x_of", "y_of", "push", "distance"]
            .iter()
            .position(|known| *known == name)
            .map(|number| number as u32)
    }

    fn call(&mut self, function: u32, call: &mut Call) -> Result<Value<'_>, String> {
        let id = |index| call.object(index).map(|id| id.unwrap_or(0) as usize);
        let (me, places) = (id(0)?, &mut self.0);
        let [x, y] = places[me];
        Ok(Value::Number(match function {
            0 => x,
            1 => y,
            2 => {
                places[me] = [x + call.number(1)?, y + call.number(2)?];
                0.0
            }
            _ => {
                let [other_x, other_y] = places[id(1)?];
                (x - other_x).abs() + (y - other_y).abs()
            }
        }))
    }
}

/// CPU seconds, and the answer: the sum of every number on every whiteboard.
fn ours(workload: &str, objects: u64, ticks: u64) -> (f64, f64) {
    let prose = std::fs::read_to_string(format!("workloads/{workload}.prose")).unwrap();
    let (mut runtime, mut game) = (Runtime::new(0), Game(vec![[0.0; 2]; objects as usize + 1]));
    runtime.load(&mut game, &[Source::new(workload, &prose)]).unwrap();
    (1..=objects)
        .for_each(|id| runtime.add(NewObject { id, scripts: &[workload], ..NewObject::default() }).unwrap());
    for id in 1..=objects {
        runtime.set(id, "seed", (((id * id * 7919 + id) % 1009) as f64).into()).unwrap();
        runtime.set(id, "friend", Value::Object(id * 7919 % objects + 1)).unwrap();
    }
    let mut play = |ticks| (0..ticks).for_each(|_| assert_eq!(runtime.tick(&mut game, 1.0 / 64.0), []));
    play(WARM_TICKS);
    let start = ThreadTime::now();
    play(ticks);
    let seconds = start.elapsed().as_secs_f64();
    let values = runtime
        .objects()
        .map(Board::Object)
        .chain([Board::World])
        .flat_map(|board| runtime.whiteboard(board));
    (seconds, values.map(|(_, value)| if let Value::Number(number) = value { number } else { 0.0 }).sum())
}

fn theirs(peer: &[&str], workload: &str, objects: u64, ticks: u64) -> (f64, f64) {
    let mut command = Command::new(peer[0]);
    command.args(&peer[1..]).args(["harness.lua", workload, &objects.to_string(), &ticks.to_string()]);
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let (seconds, answer) = str::from_utf8(&output.stdout).unwrap().trim().split_once(' ').unwrap();
    (seconds.parse().unwrap(), answer.parse().unwrap())
}

fn main() {
    let wanted: Vec<_> = std::env::args().skip(1).collect();
    println!("| Workload | Objects | Prose | Lua 5.4 | `luajit -joff` | LuaJIT |\n|---|--:|--:|--:|--:|--:|");
    for &(workload, objects, ticks) in
        RUNS.iter().filter(|run| wanted.is_empty() || wanted.contains(&run.0.into()))
    {
        // Each round times all four, so that a busy moment cannot favour one.
        let mut best = [f64::MAX; 4];
        for _ in 0..ROUNDS {
            let us = ours(workload, objects, ticks);
            let all = [us].into_iter().chain(PEERS.map(|peer| theirs(peer, workload, objects, ticks)));
            for (best, (seconds, answer)) in best.iter_mut().zip(all) {
                assert_eq!(answer, us.1, "{workload} has different answers");
                *best = best.min(seconds * 1e9 / (objects * ticks) as f64);
            }
        }
        let beside: String =
            best[1..].iter().map(|peer| format!(" {peer:.0} ({:.2}×) |", peer / best[0])).collect();
        println!("| {workload} | {objects} | {:.1} |{beside}", best[0]);
    }
}

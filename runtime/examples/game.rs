//! A game loop that gives each of a project's scripts an object, and picks up each new bundle as it runs.
//!
//! ```text
//! PROSE_TOKEN=... cargo run -p prose-runtime --example game -- SERVER PROJECT [CHANNEL] [--stand-in]
//! ```

use std::collections::HashSet;
use std::error::Error;
use std::io::{BufRead, BufReader};
use std::sync::mpsc::{Sender, channel};
use std::time::Duration;
use std::{env, thread};

use prose_runtime::{Call, Host, NewObject, ObjectId, Runtime, Value};

const SAY: u32 = u32::MAX;
const TICK: Duration = Duration::from_nanos(1_000_000_000 / 60);

#[derive(Default)]
struct Game {
    stands_in: bool,
    last_id: ObjectId,
    said: String,
    scripts: HashSet<String>,
    /// The functions that it only stands in for, and whether each has been called.
    stand_ins: Vec<(String, bool)>,
}

impl Host for Game {
    fn function(&mut self, name: &str) -> Option<u32> {
        if name == "say" || !self.stands_in {
            return (name == "say").then_some(SAY);
        }
        let known = self.stand_ins.iter().position(|(known, _)| known == name).unwrap_or_else(|| {
            self.stand_ins.push((name.into(), false));
            self.stand_ins.len() - 1
        });
        Some(known as u32)
    }

    fn has_event(&mut self, _name: &str) -> bool {
        self.stands_in
    }

    fn spawn(&mut self, _prefab: &str, _creator: Option<ObjectId>) -> Result<ObjectId, String> {
        self.last_id += 1;
        Ok(self.last_id)
    }

    /// `say(object, words)` prints the words when they change.
    fn call(&mut self, function: u32, call: &mut Call) -> Result<Value<'_>, String> {
        if let Some((name, was_called)) = self.stand_ins.get_mut(function as usize) {
            if !std::mem::replace(was_called, true) {
                println!("skips: {name}");
            }
            return Ok(Value::ZERO);
        }
        let words = call.text(1)?;
        if words != self.said {
            println!("says: {words}");
            self.said = words.into_owned();
        }
        Ok(Value::ZERO)
    }
}

/// Fetches once the stream of events is open, so that no bundle can slip between the two, and again for each event.
fn follow(project: &str, name: &str, token: &str, bundles: &Sender<Vec<u8>>) -> Result<(), Box<dyn Error>> {
    let get = |path| {
        let request = ureq::get(format!("{project}/{path}")).query("channel", name);
        request.header("authorization", format!("Bearer {token}")).call().map(|response| response.into_body())
    };
    let fetch = || -> Result<_, Box<dyn Error>> {
        Ok(bundles.send(get("bundle")?.into_with_config().read_to_vec()?)?)
    };
    let events = BufReader::new(get("events")?.into_reader());
    fetch()?;
    events.lines().try_for_each(|line| if line?.starts_with("data:") { fetch() } else { Ok(()) })
}

fn load(runtime: &mut Runtime, game: &mut Game, bundle: &[u8]) -> Result<(), prose_runtime::Error> {
    runtime.load_bundle(game, bundle)?;
    let new: Vec<_> =
        runtime.scripts().map(String::from).filter(|it| game.scripts.insert(it.clone())).collect();
    // In this game, a prefab runs the script of the same name.
    for script in new {
        game.last_id += 1;
        runtime.define_prefab(&script, &[&script], &[])?;
        let name = Some(script.as_str());
        runtime.add(NewObject { id: game.last_id, prefab: name, name, ..NewObject::default() })?;
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let (flags, arguments): (Vec<_>, Vec<_>) = env::args().skip(1).partition(|it| it == "--stand-in");
    let mut arguments = arguments.into_iter();
    let (Some(server), Some(project), Ok(token)) =
        (arguments.next(), arguments.next(), env::var("PROSE_TOKEN"))
    else {
        return Err("usage: PROSE_TOKEN=... game SERVER PROJECT [CHANNEL] [--stand-in]".into());
    };
    let (project, name) =
        (format!("{server}/api/v1/projects/{project}"), arguments.next().unwrap_or("live".into()));
    let (sender, bundles) = channel();
    // The network has a thread of its own, so that the game never waits for it.
    thread::spawn(move || {
        loop {
            follow(&project, &name, &token, &sender).unwrap_or_else(|error| eprintln!("{error}"));
            thread::sleep(Duration::from_secs(1));
        }
    });

    let mut game = Game { stands_in: !flags.is_empty(), ..Game::default() };
    let (mut runtime, mut reported) = (Runtime::new(1), HashSet::new());
    loop {
        match bundles.try_iter().last().map(|bundle| load(&mut runtime, &mut game, &bundle)) {
            Some(Ok(())) => println!("loaded"),
            Some(Err(error)) => println!("refused: {error}"),
            None => {}
        }
        for fault in runtime.tick(&mut game, TICK.as_secs_f64()) {
            if reported.insert(fault.to_string()) {
                println!("fault: {fault}");
            }
        }
        thread::sleep(TICK);
    }
}

//! A game loop with one object, which runs all of a project's scripts and picks up each new bundle as it runs.
//!
//! ```text
//! PROSE_TOKEN=... cargo run -p prose-runtime --example game -- SERVER PROJECT [CHANNEL]
//! ```

use std::collections::HashSet;
use std::error::Error;
use std::io::{BufRead, BufReader};
use std::sync::mpsc::{Sender, channel};
use std::time::Duration;
use std::{env, thread};

use prose_runtime::{Call, Host, NewObject, ObjectId, Runtime, Value};

const HERO: ObjectId = 1;
const TICK: Duration = Duration::from_nanos(1_000_000_000 / 60);

#[derive(Default)]
struct Game {
    said: String,
}

impl Host for Game {
    fn function(&mut self, name: &str) -> Option<u32> {
        (name == "say").then_some(0)
    }

    /// `say(object, words)` prints the words when they change.
    fn call(&mut self, _say: u32, call: &mut Call) -> Result<Value<'_>, String> {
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
    let scripts: Vec<_> = runtime.scripts().map(String::from).collect();
    runtime.set_scripts(HERO, &scripts.iter().map(String::as_str).collect::<Vec<_>>())
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = env::args().skip(1);
    let (Some(server), Some(project), Ok(token)) =
        (arguments.next(), arguments.next(), env::var("PROSE_TOKEN"))
    else {
        return Err("usage: PROSE_TOKEN=... game SERVER PROJECT [CHANNEL]".into());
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

    let (mut runtime, mut game, mut reported) = (Runtime::new(1), Game::default(), HashSet::new());
    runtime.add(NewObject { id: HERO, name: Some("hero"), ..NewObject::default() })?;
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

use prose_runtime::*;

/// The game that conformance/README.md describes.
#[derive(Default)]
pub struct Game {
    pub tick: u64,
    pub last_id: ObjectId,
    pub trace: Vec<String>,
    pub littered: u64,
}

impl Host for Game {
    fn function(&mut self, name: &str) -> Option<u32> {
        ["log", "finds", "refuse", "litter"].iter().position(|known| *known == name).map(|at| at as u32)
    }

    fn call(&mut self, function: u32, call: &mut Call) -> Result<Value<'_>, String> {
        match function {
            0 => {
                let values: String =
                    (0..call.count()).map(|at| format!(" {}", call.text(at).unwrap())).collect();
                self.trace.push(format!("{} {}:{values}", self.tick, call.caller().unwrap_or(0)));
                Ok(Value::ZERO)
            }
            1 => {
                let id = call.number(0)?;
                if id > 0.0 {
                    call.bind_it(id as u64);
                }
                Ok((id > 0.0).into())
            }
            2 => Err("No.".into()),
            // Not in the cases: enough garbage to bring on a collection.
            _ => {
                self.littered += 1;
                Ok(format!("{}{}", self.littered, " ".repeat(200_000)).into())
            }
        }
    }

    fn has_event(&mut self, name: &str) -> bool {
        name != "unheard_of"
    }

    fn spawn(&mut self, _: &str, _: Option<ObjectId>) -> Result<ObjectId, String> {
        self.last_id += 1;
        Ok(self.last_id)
    }
}

pub struct Run {
    pub runtime: Runtime,
    pub game: Game,
}

impl Run {
    /// One script, `main`, on so many objects.
    pub fn new(prose: &str, objects: u64) -> Self {
        let mut run = Self { runtime: Runtime::new(0), game: Game { last_id: objects, ..Game::default() } };
        run.runtime.load(&mut run.game, &[Source::new("main", prose)]).unwrap();
        for id in 1..=objects {
            run.runtime.add(NewObject { id, scripts: &["main"], ..NewObject::default() }).unwrap();
        }
        run
    }

    pub fn tick(&mut self) -> Vec<FaultKind> {
        self.game.tick += 1;
        self.runtime.tick(&mut self.game, 0.25).iter().map(|fault| fault.kind).collect()
    }

    pub fn trace(&mut self) -> Vec<String> {
        std::mem::take(&mut self.game.trace)
    }
}

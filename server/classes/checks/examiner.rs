//! The host of a check: it answers the check's calls from a student's project and game.

use std::collections::HashMap;

use prose_runtime::{Board, Call, FaultKind, Host, Runtime, Source, Target, Value};
use prose_stage::{Ending, Game, Object};

use super::Subject;
use super::calls::{CALLS, OF_THE_GAME};
use super::trial::Trial;
use crate::platform::limits::MAX_CHECK_STEPS;

const MAX_MEMORY_BYTES: usize = 4 << 20;
const MAX_MESSAGE_CHARS: usize = 500;

type Answer = Result<Value<'static>, String>;

/// The error is what the student is told.
pub fn run(program: &str, subject: &Subject) -> Result<(), String> {
    let (mut runtime, mut examiner) =
        (Runtime::new(1), Examiner { subject, trial: None, notes: HashMap::new() });
    let budgets = runtime.budgets_mut();
    (budgets.steps, budgets.memory, budgets.text) =
        (MAX_CHECK_STEPS, MAX_MEMORY_BYTES, MAX_MESSAGE_CHARS * 8);
    runtime.load(&mut examiner, &[Source::new("check", program)]).map_err(|error| error.to_string())?;
    match runtime.check(&mut examiner, "check").map_err(|error| error.to_string())? {
        None => Ok(()),
        Some(fault) if matches!(fault.kind, FaultKind::Failed | FaultKind::Host) => {
            Err(fault.message.chars().take(MAX_MESSAGE_CHARS).collect())
        }
        Some(fault) => Err(format!("The check stopped on its line {}. {}", fault.line, fault.message)),
    }
}

struct Examiner<'a> {
    subject: &'a Subject,
    /// Started by the first call that needs the game.
    trial: Option<Trial>,
    /// The check's own whiteboard, which is how one made of blocks remembers a value.
    notes: HashMap<String, Value<'static>>,
}

impl Host for Examiner<'_> {
    fn function(&mut self, name: &str) -> Option<u32> {
        let name = name.strip_prefix(OF_THE_GAME)?;
        CALLS.iter().position(|call| call.0 == name).map(|at| at as u32)
    }

    fn call(&mut self, function: u32, call: &mut Call) -> Result<Value<'_>, String> {
        let (name, subject) = (CALLS[function as usize].0, self.subject);
        // Most answers walk a list, which a check in a loop must not get for nothing.
        call.spend(
            100 + self
                .trial
                .as_ref()
                .map_or(0, |trial| trial.words.len() + trial.run.game().objects().count())
                as u32,
        );
        let count_of = |kind: &str| subject.blocks.get(kind).copied().unwrap_or(0);
        Ok(match name {
            "errors" => count(subject.errors),
            "uses" => (count_of(&call.text(0)?) > 0).into(),
            "count_blocks" if call.count() == 0 => count(subject.blocks.values().sum()),
            "count_blocks" => count(count_of(&call.text(0)?)),
            "count_sentences" => count(subject.sentences),
            "has_script" => subject.scripts.contains(&call.text(0)?.to_lowercase()).into(),
            "wbget" | "wbset" | "wbadd" if call.value(0)? == Value::Nothing => {
                let note = self.notes.entry(call.text(1)?.into_owned()).or_insert(Value::ZERO);
                *note = written(name, note, call)?;
                if name == "wbget" { note.clone() } else { Value::ZERO }
            }
            _ => match &mut self.trial {
                Some(trial) => play(trial, name, call)?,
                empty => play(empty.insert(Trial::start(subject)?), name, call)?,
            },
        })
    }
}

fn count(number: usize) -> Value<'static> {
    Value::Number(number as f64)
}

/// What a whiteboard's value is after the call.
fn written(name: &str, old: &Value, call: &Call) -> Answer {
    match (name, old) {
        ("wbset", _) => Ok(call.value(2)?.into_owned()),
        ("wbadd", Value::Number(old)) => Ok((old + call.number(2)?).into()),
        ("wbadd", _) => Err(format!("“{}” is not a number.", call.text(1)?)),
        _ => Ok(old.clone().into_owned()),
    }
}

/// The calls that change the game.
fn play(trial: &mut Trial, name: &str, call: &Call) -> Answer {
    match name {
        "run" => trial.run(call.number(0)? as u64)?,
        "hold" | "release" => trial.key(&call.text(0)?, name == "hold"),
        "press" => {
            trial.key(&call.text(0)?, true);
            trial.key(&call.text(0)?, false);
            trial.run(1)?;
        }
        "click" => {
            let Object { x, y, .. } = object(trial.run.game(), call, 0)?;
            trial.click(x, y);
            trial.run(1)?;
        }
        "place" => {
            let id = object(trial.run.game(), call, 0)?.id;
            trial.run.game_mut().place(id, call.number(1)?, call.number(2)?);
        }
        "tell" | "tell_every" | "tell_all" => {
            let first = call.text(0)?;
            let (to, message) = match name {
                "tell" => (Target::Object(object(trial.run.game(), call, 0)?.id), 1),
                "tell_every" => (Target::Prefab(&first), 1),
                _ => (Target::All, 0),
            };
            let value = call.value(message + 1).unwrap_or(Value::ZERO);
            trial
                .run
                .game_mut()
                .runtime
                .tell(to, &call.text(message)?, value)
                .map_err(|error| error.to_string())?;
        }
        "wbset" | "wbadd" => {
            let (board, key) = (board(trial.run.game(), call)?, call.text(1)?);
            let value = written(name, &trial.run.game().runtime.get(board, &key), call)?;
            trial.run.game_mut().runtime.set(board, &key, value).map_err(|error| error.to_string())?;
        }
        _ => return look(trial, name, call),
    }
    Ok(Value::ZERO)
}

/// The calls that only read the game.
fn look(Trial { run, words, sounds, .. }: &Trial, name: &str, call: &Call) -> Answer {
    let game = run.game();
    Ok(match name {
        "wbget" => match game.runtime.get(board(game, call)?, &call.text(1)?) {
            Value::Object(id) => reference("An object", Some(id)),
            value => value.into_owned(),
        },
        "object" | "first" => {
            let (id, data) = (call.text(0)?, &game.plan().data);
            let is_meant = |it: &Object| Some(&*id) == if name == "object" { it.name } else { it.prefab };
            let entries = if name == "object" { &data.objects } else { &data.prefabs };
            let title = entries.iter().find(|entry| entry.id == id).map_or(&*id, |entry| &entry.name);
            reference(&format!("“{title}”"), game.objects().find(is_meant).map(|found| found.id))
        }
        "exists" => object(game, call, 0).is_ok().into(),
        "count_of" => {
            let prefab = call.text(0)?;
            count(game.objects().filter(|it| it.prefab == Some(&prefab)).count())
        }
        "x_of" => object(game, call, 0)?.x.into(),
        "y_of" => object(game, call, 0)?.y.into(),
        "heading" => object(game, call, 0)?.heading.into(),
        "distance" => {
            let (one, other) = (object(game, call, 0)?, object(game, call, 1)?);
            (one.x - other.x).hypot(one.y - other.y).into()
        }
        "time" => game.runtime.time().into(),
        "said" => {
            let part = call.text(0)?.to_lowercase();
            words.iter().any(|words| words.contains(&part)).into()
        }
        "played" => sounds.contains(&*call.text(0)?).into(),
        "scene" => game.screen().scene.clone().into(),
        "result" => match game.screen().ending {
            Some(Ending::Win) => "win".into(),
            Some(Ending::Loss) => "loss".into(),
            _ => "".into(),
        },
        "faults" => count(game.faults().len()),
        _ => unreachable!("every call of the list is answered"),
    })
}

/// The game's objects are not the check's runtime's, so a check holds one as text: what to call it, and its id.
fn reference(title: &str, id: Option<u64>) -> Value<'static> {
    format!("{title}#{}", id.unwrap_or(0)).into()
}

fn object<'a>(game: &'a Game, call: &Call, index: usize) -> Result<Object<'a>, String> {
    let reference = call.text(index)?;
    let (title, id) = reference
        .rsplit_once('#')
        .ok_or("This check must say which object it means: a named one, or the first of a prefab.")?;
    let id = id.parse().ok();
    game.objects().find(|object| Some(object.id) == id).ok_or_else(|| format!("{title} is not in the scene."))
}

fn board(game: &Game, call: &Call) -> Result<Board, String> {
    if call.value(0)? == Value::World { Ok(Board::World) } else { Ok(object(game, call, 0)?.id.into()) }
}

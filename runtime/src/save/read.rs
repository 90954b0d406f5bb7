//! Restoring a saved game.

use foldhash::HashSet;
use serde::Deserialize;

use super::{FORMAT, Held, Letter, Save, Sentence, Whiteboard};
use crate::math::Random;
use crate::reload::{Identity, pair};
use crate::state::{self, Clock, Progress, State, Traits};
use crate::vm::Task;
use crate::word::Word;
use crate::{Error, Runtime, program};

impl Runtime {
    /// Replaces the run with a saved one, under the scripts that are loaded now. If it fails, nothing changes.
    ///
    /// A sentence that has changed since the save does not start again, and its waits carry on if it still has as
    /// many. One that is new starts afresh, so its `started()` can set up what the old scripts did not have.
    pub fn restore(&mut self, save: &[u8]) -> Result<(), Error> {
        let save = parse(save).map_err(Error::Save)?;
        let state = &mut self.state;
        state.objects.clear();
        state.boards.clear();
        state.sent.clear();
        state.clock = Clock { time: save.time, carry: save.carry, delta: 0.0 };
        (state.random, state.next_gone) = (Random(save.random), save.next_gone);
        for object in &save.objects {
            let [prefab, name, page] =
                [&object.prefab, &object.name, &object.page].map(|text| state.texts.intern(text));
            let row = state
                .objects
                .add(object.id, Traits { prefab, name, creator: Word::NOTHING, page, next_page: page });
            object.scripts.iter().for_each(|script| state.objects.give_script(row, script));
        }
        // Values can refer to any object, so they come after all of them.
        fill(state, 0, &save.world);
        for (row, object) in (1..).zip(&save.objects) {
            state.objects.traits[row].creator = word(state, &object.creator);
            fill(state, row, &object.whiteboard);
        }
        save.letters.iter().for_each(|letter| post(state, letter));
        let saved = save.sentences.iter().map(|Sentence { script, uid, name, fingerprint, .. }| Identity {
            script,
            uid: uid.as_deref(),
            name,
            fingerprint: *fingerprint,
        });
        let pairs = pair(&saved.collect::<Vec<_>>(), &self.program.identities());
        let restored = pairs.into_iter().zip(&self.program.sentences).map(|(pair, sentence)| {
            pair.map(|index| progress(state, &save.sentences[index], sentence)).unwrap_or_default()
        });
        state.progress = restored.collect();
        state.recount();
        Ok(())
    }
}

fn parse(bytes: &[u8]) -> Result<Save, String> {
    #[derive(Deserialize)]
    struct Head {
        format: u32,
    }
    let Head { format } = serde_json::from_slice(bytes).map_err(|error| error.to_string())?;
    if format != FORMAT {
        return Err(format!("it has the format {format}, and this game reads only {FORMAT}"));
    }
    let save: Save = serde_json::from_slice(bytes).map_err(|error| error.to_string())?;
    let mut ids = HashSet::default();
    if let Some(twice) = save.objects.iter().find(|object| !ids.insert(object.id)) {
        return Err(format!("it has the object {} twice", twice.id));
    }
    let is_sound = save.time >= 0.0 && save.carry.abs() < 1.0 && save.next_gone < 1 << 48;
    if is_sound { Ok(save) } else { Err("its counters are out of range".into()) }
}

fn word(state: &mut State, held: &Held) -> Word {
    match held {
        Held::Number(number) => Word::number(*number).plain(),
        Held::Bool(truth) => Word::bool(*truth),
        Held::Text(text) => state.texts.intern(text),
        Held::Object { object } => state.objects.reference(*object),
        Held::Gone { gone } => Word::gone(*gone),
        Held::World { .. } => Word::WORLD,
    }
}

fn fill(state: &mut State, row: usize, whiteboard: &Whiteboard) {
    for (key, value) in whiteboard {
        let (key, value) = (state.key_named(key), word(state, value));
        state.boards.set(row, key, value);
    }
}

fn post(state: &mut State, letter: &Letter) {
    let rest: Vec<_> = letter.rest.iter().map(|held| word(state, held)).collect();
    let [first, to, it, value] =
        [&letter.first, &letter.to, &letter.it, &letter.value].map(|held| word(state, held));
    let (name, rest) = (state.texts.intern(&letter.name), state.sent.keep(rest));
    state.sent.letters.push(state::Letter { name, first, rest, to, it, value });
}

fn progress(state: &mut State, saved: &Sentence, sentence: &program::Sentence) -> Progress {
    let mut progress = Progress::default();
    saved.started.iter().filter_map(|id| state.objects.row(*id)).for_each(|row| progress.started.insert(row));
    saved.holds.iter().filter_map(|id| state.objects.row(*id)).for_each(|row| progress.holds.insert(row));
    for timer in saved
        .timers
        .iter()
        .take(sentence.listeners.len())
        .filter(|_| saved.fingerprint == sentence.fingerprint)
    {
        let mut dues = vec![f64::NAN; state.objects.rows()];
        timer
            .iter()
            .filter_map(|(id, due)| Some((state.objects.row(*id)?, due)))
            .for_each(|(row, due)| dues[row] = *due);
        progress.timers.push(dues);
    }
    for wait in saved.waits.iter().filter(|_| saved.points == sentence.waits.len()) {
        let Some((row, point)) = state.objects.row(wait.object).zip(sentence.waits.get(wait.point)) else {
            continue;
        };
        // Inner variables may share a name with outer ones, so each saved one is used once, in order.
        let mut left: Vec<_> = wait.variables.iter().collect();
        let variables = point.names().map(|name| {
            let found = left.iter().position(|(own, _)| own == name);
            found.map_or(Word::ZERO, |at| word(state, &left.remove(at).1))
        });
        let variables = variables.collect();
        let task = Task {
            it: word(state, &wait.it),
            value: word(state, &wait.value),
            phase: wait.phase,
            ..Task::new(row)
        };
        progress.waiting.insert(row);
        progress.waits.push(state::Wait { task, due: wait.due, point: wait.point, variables });
    }
    progress
}

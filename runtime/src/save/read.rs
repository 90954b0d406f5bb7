//! Restoring a saved game.

use foldhash::{HashMap, HashSet};
use prose_lang::limits::MAX_VALUE_DEPTH;
use serde::Deserialize;

use super::waits::find_again;
use super::{Collection, FORMAT, Held, Letter, Save, Sentence, Wait, Whiteboard};
use crate::math::Random;
use crate::reload::{Identity, pair};
use crate::state::{self, Clock, Items, Progress, State, Traits};
use crate::vm::Task;
use crate::word::Word;
use crate::{Error, Fault, FaultKind, Runtime, program};

impl Runtime {
    /// Replaces the run with a saved one, under the scripts that are loaded now. If it fails, nothing changes.
    ///
    /// A sentence that has changed since the save does not start again, and each of its waits goes on from the same
    /// block. Where that is gone, the next tick has a fault of the kind [`Missing`](FaultKind::Missing). A sentence
    /// that is new starts afresh, so its `started()` can set up what the old scripts did not have.
    pub fn restore(&mut self, save: &[u8]) -> Result<(), Error> {
        let save = parse(save).map_err(Error::Save)?;
        let mut state = self.state.clone();
        let mut reader = Reader { state: &mut state, departed: HashMap::default(), collections: Vec::new() };
        reader.world(&save).map_err(|error| Error::Save(error.to_string().trim_end_matches('.').into()))?;
        let saved = save.sentences.iter().map(|Sentence { script, uid, name, fingerprint, .. }| Identity {
            script,
            uid: uid.as_deref(),
            name,
            fingerprint: *fingerprint,
        });
        let pairs = pair(&saved.collect::<Vec<_>>(), &self.program.identities());
        let mut lost: Vec<Vec<_>> = save.sentences.iter().map(|it| it.waits.iter().collect()).collect();
        let restored = pairs.into_iter().zip(&self.program.sentences).map(|(pair, sentence)| {
            pair.map(|at| reader.progress(&save.sentences[at], sentence, &mut lost[at])).unwrap_or_default()
        });
        state.progress = restored.collect();
        state.recount();
        self.lost_waits =
            save.sentences.iter().zip(lost).filter_map(|(it, lost)| lost_waits(it, &lost)).collect();
        self.state = state;
        Ok(())
    }
}

fn parse(bytes: &[u8]) -> Result<Save, String> {
    #[derive(Deserialize)]
    struct Head {
        format: u32,
    }
    let Head { format } = serde_json::from_slice(bytes).map_err(|error| error.to_string())?;
    if !(1..=FORMAT).contains(&format) {
        return Err(format!("it has the format {format}, and this game reads only 1 to {FORMAT}"));
    }
    let save: Save = serde_json::from_slice(bytes).map_err(|error| error.to_string())?;
    let mut ids = HashSet::default();
    if let Some(twice) = save.objects.iter().find(|object| !ids.insert(object.id)) {
        return Err(format!("it has the object {} twice", twice.id));
    }
    let is_sound = save.time >= 0.0 && save.carry.abs() < 1.0 && save.next_gone < 1 << 48;
    if is_sound { Ok(save) } else { Err("its counters are out of range".into()) }
}

fn lost_waits(sentence: &Sentence, waits: &[&Wait]) -> Option<Fault> {
    let first = waits.first()?;
    Some(Fault {
        kind: FaultKind::Missing,
        message:
            "The game was saved at a wait that cannot be found now, so what came after it does not happen."
                .into(),
        script: sentence.script.clone(),
        sentence: Some(sentence.name.clone()),
        sentence_uid: sentence.uid.clone(),
        line: 0,
        block: sentence.landmarks.get(first.point).and_then(|wait| wait.block.clone()),
        object: Some(first.object),
        count: waits.len() as u64,
    })
}

struct Reader<'a> {
    state: &'a mut State,
    /// The rows of the removed objects that can still be read, by their numbers.
    departed: HashMap<u64, usize>,
    collections: Vec<Word>,
}

impl Reader<'_> {
    /// All but the sentences.
    fn world(&mut self, save: &Save) -> Result<(), Error> {
        let state = &mut *self.state;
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
                .add(object.id, Traits { page, next_page: page, ..Traits::new(prefab, name, Word::NOTHING) });
            object.scripts.iter().for_each(|script| state.objects.give_script(row, script));
        }
        for object in &save.departed {
            let traits = Traits::new(state.texts.intern(&object.prefab), Word::EMPTY, Word::NOTHING);
            self.departed.insert(object.gone, state.objects.add_row(object.id, traits));
        }
        // Values can refer to any object, so they come after all of them.
        save.collections.iter().try_for_each(|collection| self.collection(collection))?;
        self.fill(0, &save.world);
        for (row, object) in (1..).zip(&save.objects) {
            self.state.objects.traits[row].creator = self.word(&object.creator);
            self.fill(row, &object.whiteboard);
        }
        for (row, object) in (1 + save.objects.len()..).zip(&save.departed) {
            self.fill(row, &object.whiteboard);
            self.state.boards.depart(row);
        }
        save.letters.iter().for_each(|letter| self.post(letter));
        Ok(())
    }

    fn collection(&mut self, Collection { keys, values }: &Collection) -> Result<(), Error> {
        let mut items = Items::list(values.iter().map(|held| self.word(held)).collect());
        if let Some(keys) = keys {
            items.keys = keys.iter().take(values.len()).map(|key| self.state.key_named(key)).collect();
            items.values.truncate(keys.len());
        }
        let word = self.state.adopt(keys.is_some(), items)?;
        self.collections.push(word);
        // The values of an event stand in one more list.
        if usize::from(self.state.size(word).depth) > MAX_VALUE_DEPTH + 1 {
            Err(Error::TooDeep)
        } else {
            Ok(())
        }
    }

    fn word(&mut self, held: &Held) -> Word {
        match held {
            Held::Number(number) => Word::number(*number).plain(),
            Held::Bool(truth) => Word::bool(*truth),
            Held::Text(text) => self.state.texts.intern(text),
            Held::Object { object } => self.state.objects.reference(*object),
            Held::Gone { gone } => {
                self.departed.get(gone).map_or(Word::gone(*gone), |row| Word::object(*row))
            }
            Held::World { .. } => Word::WORLD,
            Held::Collection { collection } => {
                self.collections.get(*collection).copied().unwrap_or(Word::ZERO)
            }
        }
    }

    fn fill(&mut self, row: usize, whiteboard: &Whiteboard) {
        for (key, value) in whiteboard {
            let (key, value) = (self.state.key_named(key), self.word(value));
            self.state.boards.set(row, key, value);
        }
    }

    fn post(&mut self, letter: &Letter) {
        let rest: Vec<_> = letter.rest.iter().map(|held| self.word(held)).collect();
        let [first, to, it, value] =
            [&letter.first, &letter.to, &letter.it, &letter.value].map(|held| self.word(held));
        let (name, rest) = (self.state.texts.intern(&letter.name), self.state.sent.keep(rest));
        self.state.sent.letters.push(state::Letter { name, first, rest, to, it, value });
    }

    /// Takes the waits that carry on out of `waits`.
    fn progress(
        &mut self,
        saved: &Sentence,
        sentence: &program::Sentence,
        waits: &mut Vec<&Wait>,
    ) -> Progress {
        let (mut progress, objects) = (Progress::default(), &self.state.objects);
        saved.started.iter().filter_map(|id| objects.row(*id)).for_each(|row| progress.started.insert(row));
        saved.holds.iter().filter_map(|id| objects.row(*id)).for_each(|row| progress.holds.insert(row));
        let is_unchanged = saved.fingerprint == sentence.fingerprint;
        for timer in saved.timers.iter().take(sentence.listeners.len()).filter(|_| is_unchanged) {
            let mut dues = vec![f64::NAN; objects.rows()];
            timer
                .iter()
                .filter_map(|(id, due)| Some((objects.row(*id)?, due)))
                .for_each(|(row, due)| dues[row] = *due);
            progress.timers.push(dues);
        }
        let mut points = HashMap::default();
        waits.retain(|wait| {
            let point = *points.entry(wait.point).or_insert_with(|| find_again(saved, wait.point, sentence));
            let Some((row, point)) = self.state.objects.row(wait.object).zip(point) else { return true };
            progress.waiting.insert(row);
            progress.waits.push(self.wait(wait, row, point, sentence));
            false
        });
        progress
    }

    fn wait(&mut self, wait: &Wait, row: usize, point: usize, sentence: &program::Sentence) -> state::Wait {
        // Inner variables may share a name with outer ones, so each saved one is used once, in order.
        let mut left: Vec<_> = wait.variables.iter().collect();
        let variables = sentence.waits[point].names().map(|name| {
            let found = left.iter().position(|(own, _)| own == name);
            found.map_or(Word::ZERO, |at| self.word(&left.remove(at).1))
        });
        let variables = variables.collect();
        let task = Task {
            it: self.word(&wait.it),
            value: self.word(&wait.value),
            named: wait.named.as_ref().map_or(Word::NOTHING, |held| self.word(held)),
            event: wait.event.as_ref().map_or(Word::ZERO, |held| self.word(held)),
            phase: wait.phase,
            ..Task::new(row)
        };
        state::Wait { task, due: wait.due, point, variables }
    }
}

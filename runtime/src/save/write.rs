//! Saving a game.

use std::cell::RefCell;
use std::collections::BTreeMap;

use foldhash::HashMap;

use super::{Collection, Departed, FORMAT, Held, Letter, Object, Save, Sentence, Wait, Whiteboard};
use crate::state::{Bits, Progress, State};
use crate::word::{Kind, Word};
use crate::{ObjectId, Runtime, program};

impl Runtime {
    /// The whole run as JSON: objects, whiteboards, pages, messages and events on their way, waits, timing, the time
    /// and the randomness. It holds neither the scripts, the prefabs nor the budgets.
    pub fn save(&self) -> String {
        let (state, sent) = (&self.state, &self.state.sent);
        let writer = &Writer { state, collections: RefCell::default(), written: RefCell::default() };
        let board = |row| -> Whiteboard {
            // In the order of the keys, so that the same run numbers its lists and tables the same.
            let entries: BTreeMap<_, _> =
                state.boards.entries(row).map(|(key, value)| (state.text(key), value)).collect();
            entries.into_iter().map(|(key, value)| (key.into(), writer.held(value))).collect()
        };
        let departed = state.departed();
        let departed = departed.iter().map(|row| Departed {
            gone: state.next_gone + row as u64,
            id: state.objects.ids[row],
            prefab: state.text(state.objects.traits[row].prefab).into(),
            whiteboard: board(row),
        });
        let mut casts: Vec<_> = state.objects.cast_of.iter().collect();
        casts.sort();

        let objects = state.objects.alive.iter().skip(1).map(|row| {
            let traits = state.objects.traits[row];
            let scripts = casts.iter().filter(|(_, cast)| state.objects.casts[**cast].has(row));
            Object {
                id: state.objects.ids[row],
                prefab: state.text(traits.prefab).into(),
                name: state.text(traits.name).into(),
                page: state.text(traits.page).into(),
                creator: writer.held(traits.creator),
                scripts: scripts.map(|(name, _)| (*name).clone()).collect(),
                whiteboard: board(row),
            }
        });
        let letters = sent.letters.iter().map(|letter| Letter {
            name: state.text(letter.name).into(),
            first: writer.held(letter.first),
            rest: sent.arguments(letter).skip(1).map(|word| writer.held(word)).collect(),
            to: writer.held(letter.to),
            it: writer.held(letter.it),
            value: writer.held(letter.value),
        });
        let sentences = self.program.sentences.iter().zip(&state.progress);
        let mut save = Save {
            format: 1,
            time: state.clock.time,
            carry: state.clock.carry,
            random: state.random.0,
            next_gone: state.next_gone + state.objects.rows() as u64,
            world: board(0),
            objects: objects.collect(),
            departed: departed.collect(),
            letters: letters.collect(),
            sentences: sentences
                .map(|(sentence, progress)| self.saved_sentence(writer, sentence, progress))
                .collect(),
            collections: writer.collections.take(),
        };
        if !save.collections.is_empty() {
            save.format = FORMAT;
        }
        serde_json::to_string(&save).expect("a save has only text as keys")
    }

    fn saved_sentence(&self, writer: &Writer, sentence: &program::Sentence, progress: &Progress) -> Sentence {
        let state = &self.state;
        let id = |row: usize| state.objects.alive.has(row).then(|| state.objects.ids[row]);
        let ids = |rows: &Bits| rows.iter().filter_map(id).collect();
        let timer = |dues: &Vec<f64>| -> Vec<(ObjectId, f64)> {
            let set = dues.iter().enumerate().filter(|(_, due)| due.is_finite());
            set.filter_map(|(row, due)| Some((id(row)?, *due))).collect()
        };
        let waits = progress.waits.iter().filter_map(|wait| {
            let names = sentence.waits[wait.point].names().cloned();
            Some(Wait {
                object: id(wait.task.row)?,
                due: wait.due,
                point: wait.point,
                phase: wait.task.phase,
                it: writer.held(wait.task.it),
                value: writer.held(wait.task.value),
                named: Some(writer.held(wait.task.named)),
                event: Some(writer.held(wait.task.event)),
                variables: names.zip(wait.variables.iter().map(|word| writer.held(*word))).collect(),
            })
        });
        Sentence {
            script: self.program.scripts[sentence.script].name.clone(),
            uid: sentence.uid.clone(),
            name: sentence.name.clone(),
            fingerprint: sentence.fingerprint,
            started: ids(&progress.started),
            holds: ids(&progress.holds),
            timers: progress.timers.iter().map(timer).collect(),
            points: sentence.waits.len(),
            landmarks: sentence
                .waits
                .iter()
                .filter(|_| !progress.waits.is_empty())
                .map(|it| it.landmarks.clone())
                .collect(),
            waits: waits.collect(),
        }
    }
}

struct Writer<'a> {
    state: &'a State,
    collections: RefCell<Vec<Collection>>,
    /// Where each is among those.
    written: RefCell<HashMap<Word, u32>>,
}

impl Writer<'_> {
    fn held(&self, word: Word) -> Held {
        let state = self.state;
        match word.plain().kind() {
            Kind::Number(number) => Held::Number(number),
            Kind::Bool(truth) => Held::Bool(truth),
            Kind::Text(index) => Held::Text(state.texts.get(index).into()),
            Kind::Object(0) => Held::World { world: () },
            Kind::Object(row) if state.objects.alive.has(row) => {
                Held::Object { object: state.objects.ids[row] }
            }
            Kind::Object(row) => Held::Gone { gone: state.next_gone + row as u64 },
            Kind::Gone(gone) => Held::Gone { gone },
            Kind::List | Kind::Table => {
                let known = self.written.borrow().get(&word).copied();
                Held::Collection { collection: known.unwrap_or_else(|| self.write(word)) as usize }
            }
        }
    }

    fn write(&self, word: Word) -> u32 {
        let items = self.state.collections.items(word);
        let collection = match word.is_table() {
            true => {
                let (keys, values) =
                    items.entries().map(|(key, it)| (self.state.text(key).into(), self.held(it))).unzip();
                Collection { keys: Some(keys), values }
            }
            false => {
                Collection { keys: None, values: items.values.iter().map(|item| self.held(*item)).collect() }
            }
        };
        let mut collections = self.collections.borrow_mut();
        collections.push(collection);
        *self.written.borrow_mut().entry(word).or_insert(collections.len() as u32 - 1)
    }
}

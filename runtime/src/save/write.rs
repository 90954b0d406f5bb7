//! Saving a game.

use super::{FORMAT, Held, Letter, Object, Save, Sentence, Wait, Whiteboard};
use crate::state::{Bits, Progress, State};
use crate::word::{Kind, Word};
use crate::{ObjectId, Runtime, program};

impl Runtime {
    /// The whole run as JSON: objects, whiteboards, pages, messages and events on their way, waits, timing, the time
    /// and the randomness. It holds neither the scripts, the prefabs nor the budgets.
    pub fn save(&self) -> String {
        let (state, sent) = (&self.state, &self.state.sent);
        let board = |row| -> Whiteboard {
            state
                .boards
                .entries(row)
                .map(|(key, value)| (state.text(key).into(), held(state, value)))
                .collect()
        };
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
                creator: held(state, traits.creator),
                scripts: scripts.map(|(name, _)| (*name).clone()).collect(),
                whiteboard: board(row),
            }
        });
        let letters = sent.letters.iter().map(|letter| Letter {
            name: state.text(letter.name).into(),
            first: held(state, letter.first),
            rest: sent.arguments(letter).skip(1).map(|word| held(state, word)).collect(),
            to: held(state, letter.to),
            it: held(state, letter.it),
            value: held(state, letter.value),
        });
        let sentences = self.program.sentences.iter().zip(&state.progress);
        let save = Save {
            format: FORMAT,
            time: state.clock.time,
            carry: state.clock.carry,
            random: state.random.0,
            next_gone: state.next_gone + state.objects.rows() as u64,
            world: board(0),
            objects: objects.collect(),
            letters: letters.collect(),
            sentences: sentences
                .map(|(sentence, progress)| self.saved_sentence(sentence, progress))
                .collect(),
        };
        serde_json::to_string(&save).expect("a save has only text as keys")
    }

    fn saved_sentence(&self, sentence: &program::Sentence, progress: &Progress) -> Sentence {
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
                it: held(state, wait.task.it),
                value: held(state, wait.task.value),
                variables: names.zip(wait.variables.iter().map(|word| held(state, *word))).collect(),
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
            waits: waits.collect(),
        }
    }
}

fn held(state: &State, word: Word) -> Held {
    match word.plain().kind() {
        Kind::Number(number) => Held::Number(number),
        Kind::Bool(truth) => Held::Bool(truth),
        Kind::Text(index) => Held::Text(state.texts.get(index).into()),
        Kind::Object(0) => Held::World { world: () },
        Kind::Object(row) if state.objects.alive.has(row) => Held::Object { object: state.objects.ids[row] },
        Kind::Object(row) => Held::Gone { gone: state.next_gone + row as u64 },
        Kind::Gone(gone) => Held::Gone { gone },
    }
}

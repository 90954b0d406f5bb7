//! For debuggers: why an object's sentences did or did not fire, and pausing when a sentence fires.

use foldhash::HashMap;
use serde::Serialize;

use crate::program::{Operand, Program, Sentence};
use crate::state::{Bits, State};
use crate::word::Word;
use crate::{ObjectId, Runtime, Value};

/// What became of one sentence in the last tick.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Observation {
    pub script: String,
    pub sentence: String,
    pub uid: Option<String>,
    #[serde(flatten)]
    pub outcome: Outcome,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(tag = "outcome", rename_all = "kebab-case")]
pub enum Outcome {
    /// Its WHEN was true, at least once.
    Fired,
    /// This condition was false. The values are the two sides of a comparison, the arguments of a call such as
    /// `touching`, or else the one value that was tested. An `or` has none.
    False {
        block: Option<String>,
        line: usize,
        values: Vec<Value<'static>>,
    },
    Waiting,
    /// None of its events happened, or nothing called it.
    NoEvent,
    OtherPage,
    /// It is an `otherwise`, and a sentence above it fired.
    Otherwise,
    /// The sentence that it stands under did not get as far as its sub-sentences.
    ParentFalse,
    /// Its WHEN had a fault, or the object was removed before its turn.
    Stopped,
}

/// A sentence that the debugger asked to pause at has fired.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Pause {
    pub script: String,
    /// Its uid, or else its name.
    pub sentence: String,
    pub object: ObjectId,
}

#[derive(Default)]
pub(crate) struct Watcher {
    /// The one thing that the machine looks at while nobody is debugging.
    pub is_on: bool,
    watched: Vec<ObjectId>,
    /// Theirs, in this tick.
    pub rows: Bits,
    /// Scripts and sentences, by name so that they outlast a reload.
    breakpoints: Vec<(String, String)>,
    /// By row and sentence.
    outcomes: HashMap<(usize, usize), Outcome>,
    observations: HashMap<ObjectId, Vec<Observation>>,
    pause: Option<Pause>,
}

impl Runtime {
    /// Records, from the next tick on, what becomes of each sentence of these objects and no others.
    pub fn watch(&mut self, objects: &[ObjectId]) {
        objects.clone_into(&mut self.watcher.watched);
    }

    /// Each sentence of a watched object's scripts, in order, with what became of it in the last tick.
    pub fn observations(&self, object: ObjectId) -> &[Observation] {
        self.watcher.observations.get(&object).map_or(&[], Vec::as_slice)
    }

    /// Replaces the breakpoints. Each is a script's name, and a sentence's uid or, if it has none, its name.
    pub fn set_breakpoints(&mut self, breakpoints: Vec<(String, String)>) {
        self.watcher.breakpoints = breakpoints;
    }

    /// The first breakpoint that fired in the last tick, for any object. A tick always runs to its end, so pausing
    /// is not asking for the next.
    pub fn pause(&self) -> Option<&Pause> {
        self.watcher.pause.as_ref()
    }
}

impl Watcher {
    pub fn begin(&mut self, state: &State) {
        self.rows.clear();
        self.watched.iter().filter_map(|id| state.objects.row(*id)).for_each(|row| self.rows.insert(row));
        self.is_on = !self.watched.is_empty() || !self.breakpoints.is_empty();
        self.pause = None;
        self.observations.clear();
        self.outcomes.clear();
    }

    fn note(&mut self, row: usize, sentence: usize, outcome: Outcome) {
        if self.rows.has(row) {
            self.outcomes.insert((row, sentence), outcome);
        }
    }

    fn has_fired(&self, row: usize, sentence: usize) -> bool {
        self.outcomes.get(&(row, sentence)) == Some(&Outcome::Fired)
    }

    pub fn breaks_at(&self, program: &Program, sentence: &Sentence) -> Option<&(String, String)> {
        let (script, key) =
            (&program.scripts[sentence.script].name, sentence.uid.as_ref().unwrap_or(&sentence.name));
        self.breakpoints.iter().find(|breakpoint| (&breakpoint.0, &breakpoint.1) == (script, key))
    }

    #[cold]
    pub fn fired(&mut self, program: &Program, state: &State, sentence: usize, row: usize) {
        self.note(row, sentence, Outcome::Fired);
        if self.pause.is_none()
            && let Some((script, sentence)) = self.breaks_at(program, &program.sentences[sentence]).cloned()
        {
            self.pause = Some(Pause { script, sentence, object: state.objects.ids[row] });
        }
    }

    #[cold]
    pub fn missed(
        &mut self,
        program: &Program,
        state: &State,
        condition: usize,
        row: usize,
        registers: &[Word],
    ) {
        let condition = &program.conditions[condition];
        if !self.rows.has(row) || self.has_fired(row, condition.sentence) {
            return;
        }
        let values = condition.operands.iter().map(|operand| match *operand {
            Operand::Register(register) => registers[usize::from(register)],
            Operand::Constant(word) => word,
        });
        let places = &program.scripts[program.sentences[condition.sentence].script].places;
        self.note(
            row,
            condition.sentence,
            Outcome::False {
                block: places.uid(condition.span),
                line: places.line(condition.span),
                values: values.map(|word| state.value(word).into_owned()).collect(),
            },
        );
    }

    /// Must come before pages turn and rows move.
    pub fn end(&mut self, program: &Program, state: &State) {
        self.is_on = false;
        for row in self.rows.iter() {
            let own = program.sentences.iter().filter(|sentence| state.objects.casts[sentence.cast].has(row));
            let observations = own.map(|sentence| Observation {
                script: program.scripts[sentence.script].name.clone(),
                sentence: sentence.name.clone(),
                uid: sentence.uid.clone(),
                outcome: match self.outcomes.get(&(row, sentence.index)) {
                    Some(outcome) => outcome.clone(),
                    None => self.why_not_tried(state, sentence, row),
                },
            });
            let observations = observations.collect();
            self.observations.insert(state.objects.ids[row], observations);
        }
    }

    /// A THEN that carries on after a wait counts as firing.
    pub fn resumed(&mut self, sentence: usize, row: usize) {
        self.note(row, sentence, Outcome::Fired);
    }

    fn why_not_tried(&self, state: &State, sentence: &Sentence, row: usize) -> Outcome {
        let progress = &state.progress[sentence.index];
        let fell_short =
            |parent: usize| !self.has_fired(row, parent) || state.progress[parent].waiting.has(row);
        if progress.waiting.has(row) {
            Outcome::Waiting
        } else if sentence.page.is_some_and(|page| page != state.objects.traits[row].page) {
            Outcome::OtherPage
        } else if sentence.parent.is_some_and(fell_short) {
            Outcome::ParentFalse
        } else if sentence.in_function && sentence.parent.is_none()
            || !sentence.listeners.is_empty() && progress.inbox_of(row).is_empty()
        {
            Outcome::NoEvent
        } else if sentence.otherwise && state.objects.running.has(row) {
            Outcome::Otherwise
        } else {
            Outcome::Stopped
        }
    }
}

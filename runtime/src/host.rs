//! The game, as the runtime sees it.

use std::borrow::Cow;
use std::cell::Cell;

use crate::fault::Trouble;
use crate::state::State;
use crate::vm::Task;
use crate::word::Word;
use crate::{Board, ObjectId, Value};

/// Everything that is not the language. An `Err` becomes a fault, with that message, in the sentence that asked.
pub trait Host {
    /// The game's own number for a function, or `None` if it has no such function. Asked when scripts load, also
    /// about the calls of the language's library, which give way to the game's. So a game that takes every name should
    /// leave out those for which [`is_library_call`](crate::is_library_call) holds.
    fn function(&mut self, name: &str) -> Option<u32>;

    /// Runs a function. One without a result gives [`Value::ZERO`].
    fn call(&mut self, function: u32, call: &mut Call) -> Result<Value<'_>, String>;

    /// Whether the game ever [raises](crate::Runtime::raise) this event. Asked when scripts load.
    fn has_event(&mut self, _name: &str) -> bool {
        false
    }

    /// What a dotted name such as `Pawns.Red` stands for; by default, that name as text. Asked when scripts load.
    fn constant<'a>(&'a mut self, name: &'a str) -> Option<Value<'a>> {
        Some(name.into())
    }

    /// Makes the game's side of a new object, and gives it an id that no other has. The runtime gives it the scripts
    /// and the whiteboard of its [prefab](crate::Runtime::define_prefab).
    fn spawn(&mut self, _prefab: &str, _creator: Option<ObjectId>) -> Result<ObjectId, String> {
        Err("This game cannot make new objects.".into())
    }

    /// A script removed this object. If it removed itself its THEN still finishes, so until the tick ends it may
    /// yet be the [caller](Call::caller) of a function or the creator of an object.
    fn remove(&mut self, _object: ObjectId) {}
}

const BYTES_IN_A_STEP: u32 = 64;

/// One call from a script to the game. Arguments count from 0.
pub struct Call<'a> {
    pub(crate) state: &'a mut State,
    pub(crate) arguments: &'a [Word],
    pub(crate) task: &'a mut Task,
    pub(crate) steps: Cell<u32>,
}

impl Call<'_> {
    /// The object whose sentence is running. A check has none.
    #[inline]
    pub fn caller(&self) -> Option<ObjectId> {
        self.state.objects.ids.get(self.task.row).copied()
    }

    /// How many arguments there are.
    #[inline]
    pub fn count(&self) -> usize {
        self.arguments.len()
    }

    /// A list or a table costs a step for each item.
    #[inline]
    pub fn value(&self, index: usize) -> Result<Value<'_>, String> {
        Ok(self.state.value(self.whole(index)?))
    }

    #[inline]
    pub fn number(&self, index: usize) -> Result<f64, String> {
        let word = self.word(index)?;
        if word.is_number() { Ok(word.plain().float()) } else { Err(self.state.mismatch("a number", word)) }
    }

    /// Any value counts as the text that it prints as. A long one costs steps.
    #[inline]
    pub fn text(&self, index: usize) -> Result<Cow<'_, str>, String> {
        let text = self.state.text(self.whole(index)?);
        self.spend(text.len() as u32 / BYTES_IN_A_STEP);
        Ok(text)
    }

    /// `None` for an object that is not there, for `world`, and for the 0 of a key that was never set.
    #[inline]
    pub fn object(&self, index: usize) -> Result<Option<ObjectId>, String> {
        let row = self.state.row(self.word(index)?).map_err(|trouble| trouble.0.1)?;
        Ok(row.filter(|row| *row != 0).map(|row| self.state.objects.ids[row]))
    }

    /// Like [`object`](Self::object), but also a removed one that the event being handled names, such as the shot
    /// that has just hit. It is for functions that only read, in a game that remembers such objects.
    #[inline]
    pub fn readable_object(&self, index: usize) -> Result<Option<ObjectId>, String> {
        let row = self.state.readable_row(self.word(index)?, self.task).map_err(|trouble| trouble.0.1)?;
        Ok(row.filter(|row| *row != 0).map(|row| self.state.objects.ids[row]))
    }

    /// Makes this object `it` for the rest of the sentence and its sub-sentences.
    #[inline]
    pub fn bind_it(&mut self, object: ObjectId) {
        self.task.it = self.state.objects.reference(object);
    }

    /// Reads a whiteboard.
    pub fn get(&self, board: impl Into<Board>, key: &str) -> Value<'_> {
        self.state.read(board.into(), key)
    }

    /// The duration of this tick, in seconds.
    #[inline]
    pub fn delta_time(&self) -> f64 {
        self.state.clock.delta
    }

    /// The run's next random number, from 0 up to but not including 1.
    pub fn random(&mut self) -> f64 {
        self.state.random.fraction()
    }

    /// Counts costly work, such as a search, against the script's steps.
    #[inline]
    pub fn spend(&self, steps: u32) {
        self.steps.update(|spent| spent.saturating_add(steps));
    }

    /// An argument that is about to be gone through.
    #[inline]
    fn whole(&self, index: usize) -> Result<Word, String> {
        let word = self.word(index)?;
        if word.is_collection() {
            self.spend(self.state.extent(word) as u32);
            if i64::from(self.steps.get()) > self.state.allowance() {
                return Err(Trouble::steps().0.1);
            }
        }
        Ok(word)
    }

    #[inline]
    fn word(&self, index: usize) -> Result<Word, String> {
        self.arguments.get(index).copied().ok_or_else(|| too_few(index + 1, self.count()))
    }
}

#[cold]
fn too_few(wanted: usize, given: usize) -> String {
    format!("This needs {wanted} or more values, but gets {given}.")
}

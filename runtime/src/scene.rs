//! What the game does between ticks: adding and removing objects, whiteboards, messages and events.

use std::borrow::Cow;
use std::collections::BTreeMap;

use crate::state::{Letter, Prefab, Traits};
use crate::word::Word;
use crate::{Error, ObjectId, Runtime, Value};

/// An object to add. It has the scripts and the whiteboard of its prefab, and those given here as well.
#[derive(Debug, Clone, Copy, Default)]
pub struct NewObject<'a> {
    pub id: ObjectId,
    pub prefab: Option<&'a str>,
    /// What `object(name)` finds it by.
    pub name: Option<&'a str>,
    /// A script that is not loaded does nothing until it is.
    pub scripts: &'a [&'a str],
    pub creator: Option<ObjectId>,
}

/// Whose whiteboard.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Board {
    World,
    Object(ObjectId),
}

impl From<ObjectId> for Board {
    fn from(id: ObjectId) -> Self {
        Self::Object(id)
    }
}

/// Who gets a message or an event.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Target<'a> {
    #[default]
    All,
    Object(ObjectId),
    Prefab(&'a str),
}

/// Something that happened in the game. A sentence's event matches if it has this name, and its values are the
/// first of these `arguments`: `bumped("coin")` and `bumped()` both match a bump with the argument `"coin"`.
#[derive(Debug, Clone, Copy, Default)]
pub struct Event<'a> {
    pub name: &'a str,
    pub arguments: &'a [Value<'a>],
    pub to: Target<'a>,
    /// The object that becomes `it`.
    pub it: Option<ObjectId>,
}

impl Runtime {
    /// Says what objects of a prefab start with from now on, whether the game adds them or a script spawns them.
    pub fn define_prefab(
        &mut self,
        prefab: &str,
        scripts: &[&str],
        whiteboard: &[(&str, Value)],
    ) -> Result<(), Error> {
        let state = &mut self.state;
        let whiteboard = whiteboard.iter().map(|(key, value)| Ok((state.key_named(key), state.word(value)?)));
        let whiteboard: Vec<_> = whiteboard.collect::<Result<_, Error>>()?;
        // So that spawning allocates nothing.
        whiteboard.iter().for_each(|(key, _)| _ = state.boards.column(*key));
        state.boards.settle();
        let casts = scripts.iter().map(|script| state.objects.cast(script)).collect();
        state.prefabs.insert(state.texts.intern(prefab), Prefab { casts, whiteboard });
        Ok(())
    }

    /// Adds an object, which is now the youngest. Its first tick is the next.
    pub fn add(&mut self, object: NewObject) -> Result<(), Error> {
        let state = &mut self.state;
        if state.objects.row(object.id).is_some() {
            return Err(Error::IdTaken(object.id));
        }
        let [prefab, name] = [object.prefab, object.name].map(|text| state.texts.intern(text.unwrap_or("")));
        let creator = object.creator.map_or(Word::NOTHING, |id| state.objects.reference(id));
        let row = state.create(object.id, Traits::new(prefab, name, creator));
        object.scripts.iter().for_each(|script| state.objects.give_script(row, script));
        Ok(())
    }

    /// Replaces an object's scripts. Those that are new to it start on the next tick.
    pub fn set_scripts(&mut self, id: ObjectId, scripts: &[&str]) -> Result<(), Error> {
        let row = self.state.board_row(id.into())?;
        self.state.objects.casts.iter_mut().for_each(|cast| cast.remove(row));
        scripts.iter().for_each(|script| self.state.objects.give_script(row, script));
        for (sentence, progress) in self.program.sentences.iter().zip(&mut self.state.progress) {
            if !self.state.objects.casts[sentence.cast].has(row) {
                self.state.remembered -= progress.forget(row);
            }
        }
        Ok(())
    }

    /// Removes an object, and says whether it was there. [`Host::remove`](crate::Host::remove) is not called.
    pub fn remove(&mut self, id: ObjectId) -> bool {
        self.state.objects.row(id).map(|row| self.state.remove(row)).is_some()
    }

    /// For a change of scene: removes every object, and the messages and events on their way. `world`, the time,
    /// the randomness and the prefabs stay.
    pub fn clear_scene(&mut self) {
        self.state.expect_garbage();
        for id in self.objects().collect::<Vec<_>>() {
            self.remove(id);
        }
        self.state.sent.clear();
        self.state.compact();
    }

    /// Oldest first.
    pub fn objects(&self) -> impl Iterator<Item = ObjectId> {
        self.state.objects.alive.iter().skip(1).map(|row| self.state.objects.ids[row])
    }

    /// The page that an object is on. At first that is none, which is empty text.
    pub fn page(&self, id: ObjectId) -> Option<Cow<'_, str>> {
        self.state.objects.row(id).map(|row| self.state.text(self.state.objects.traits[row].page))
    }

    /// A key that was never set, or of an object that is not there, reads as 0.
    pub fn get(&self, board: impl Into<Board>, key: &str) -> Value<'_> {
        self.state.read(board.into(), key)
    }

    pub fn set(&mut self, board: impl Into<Board>, key: &str, value: Value) -> Result<(), Error> {
        let state = &mut self.state;
        let (row, key, value) = (state.board_row(board.into())?, state.key_named(key), state.word(&value)?);
        state.boards.set(row, key, value);
        Ok(())
    }

    /// Every key that has been set.
    pub fn whiteboard(&self, board: impl Into<Board>) -> BTreeMap<Cow<'_, str>, Value<'_>> {
        let entries =
            self.state.board_row(board.into()).into_iter().flat_map(|row| self.state.boards.entries(row));
        entries.map(|(key, value)| (self.state.text(key), self.state.value(value))).collect()
    }

    /// Sends a message from nobody, which arrives on the next tick.
    pub fn tell(&mut self, to: Target, message: &str, value: Value) -> Result<(), Error> {
        let (value, to, state) = (self.state.word(&value)?, self.address(to), &mut self.state);
        let first = state.texts.intern(message);
        state.sent.letters.push(Letter { name: state.told, first, rest: 0..0, to, it: Word::NOTHING, value });
        Ok(())
    }

    /// Makes an event happen on the next tick. One for an object that is not there is dropped.
    pub fn raise(&mut self, event: Event) -> Result<(), Error> {
        let (to, state) = (self.address(event.to), &mut self.state);
        let first = event.arguments.first().map_or(Ok(Word::NOTHING), |first| state.word(first))?;
        let rest = event.arguments.iter().skip(1).map(|value| state.word(value)).collect::<Result<_, _>>()?;
        let (name, rest) = (state.texts.intern(event.name), state.sent.keep(rest));
        let it = event.it.map_or(Word::NOTHING, |id| state.objects.reference(id));
        state.sent.letters.push(Letter { name, first, rest, to, it, value: Word::ZERO });
        Ok(())
    }

    fn address(&mut self, target: Target) -> Word {
        match target {
            Target::All => Letter::EVERYONE,
            Target::Object(id) => self.state.objects.reference(id),
            Target::Prefab(prefab) => self.state.texts.intern(prefab),
        }
    }
}
